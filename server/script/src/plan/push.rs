//! The push constants of each dispatch.

use super::resources::{Holder, Pending};
use super::state::{Block, NOWHERE, Plan, Settings, Unset, setting};
use super::steps::Step;
use crate::data::encode::{Encoded, Encoder};
use crate::interface::Role;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Place, Root, Value, ValueKind};

/// Far more than any device takes. It bounds what each of many dispatches copies.
const MOST_BYTES: usize = 64 << 10;

/// The variable that holds some push constants, their value, and the flag that gave it.
#[derive(Clone, Copy)]
struct Push<'a> {
    variable: usize,
    value: Option<&'a Value>,
    flag: Option<&'a str>,
}

/// The push constants that are encoded, in the order of [`Plan::pushes`]. Dispatches that share a
/// statement's value share the buffers that it points to.
#[derive(Default)]
pub struct Pushes<'a> {
    encoded: Vec<(Push<'a>, Vec<u8>)>,
}

impl Pushes<'_> {
    pub fn bytes(&self, index: usize) -> Vec<u8> {
        let (_, bytes) = &self.encoded[index];
        bytes.clone()
    }

    fn position(&self, push: Push) -> Option<usize> {
        let identity = |push: Push| (push.variable, push.value.map(std::ptr::from_ref));
        self.encoded.iter().position(|(other, _)| identity(*other) == identity(push))
    }
}

impl Plan {
    /// The index of a step's push constants, if it has some.
    pub(super) fn push_for<'a>(
        &mut self,
        step: &Step<'a>,
        settings: Settings<'a>,
        pushes: &mut Pushes<'a>,
        pending: &mut Pending,
    ) -> Option<usize> {
        let chosen = self.choose_push(step, settings);
        let push = self.keep(chosen, None)??;
        if let Some(index) = pushes.position(push) {
            return Some(index);
        }
        let encoded = self.encode_push(push, settings);
        let mut encoded = self.keep(encoded, push.flag)?;
        encoded.bytes.resize(encoded.bytes.len().next_multiple_of(4), 0);
        self.notes.append(&mut encoded.notes);
        if push.value.is_none() {
            self.unset.push(Unset { variable: push.variable, element: 0 });
        }
        let index = self.pushes.len();
        pending.add(Holder::Push(index), encoded.pointers, push.flag);
        let declared = &self.interface.variables[push.variable];
        self.pushes.push(Block {
            name: declared.name.clone(),
            variable: Some(push.variable),
            layout: declared.role.layout().cloned(),
            ..Block::default()
        });
        pushes.encoded.push((push, encoded.bytes));
        Some(index)
    }

    /// A flag outranks the `dispatch` statement, and that outranks any other statement.
    fn choose_push<'a>(&self, step: &Step<'a>, settings: Settings<'a>) -> Result<Option<Push<'a>>> {
        let entry = &self.interface.entries[step.entry];
        let is_push =
            |variable: usize| matches!(self.interface.variables[variable].role, Role::Push(_));
        let used = entry.uses.iter().copied().find(|&variable| is_push(variable));
        let shared = setting(settings, |directive| {
            let Directive::Input(place, value) = directive else { return None };
            let variable = self.interface.locate(place, |it| Some(it) == used).ok()?.variable;
            let is_meant = place.root == Root::Push || used.is_none_or(|used| used == variable);
            if is_push(variable) && is_meant { Some((variable, value)) } else { None }
        });
        let own = step.dispatch.and_then(|dispatch| dispatch.push.as_ref());
        if let Some(((variable, value), statement)) = shared
            && (own.is_none() || statement.flag.is_some())
        {
            let flag = statement.flag.as_deref();
            return Ok(Some(Push { variable, value: Some(value), flag }));
        }
        match (used, own) {
            (Some(variable), value) => Ok(Some(Push { variable, value, flag: None })),
            (None, Some(value)) => {
                Err(Problem::at(&value.span, format!("`{}` uses no push constants", entry.name)))
            }
            (None, None) => Ok(None),
        }
    }

    fn encode_push(&self, push: Push, settings: Settings) -> Result<Encoded> {
        let declared = &self.interface.variables[push.variable];
        let layout = declared.role.layout().expect("push constants have a layout");
        if layout.size > MOST_BYTES {
            return Err(Problem::new(format!(
                "`{}` has {} bytes, more than any device can push; use a buffer",
                declared.name, layout.size
            )));
        }
        let zeros = Value::zeros(&NOWHERE);
        let value = push.value.unwrap_or(&zeros);
        if let ValueKind::Packed(scalar, _) = &value.kind {
            let message = format!("`{scalar}(...)` can only stand for a buffer");
            return Err(Problem::at(&value.span, message));
        }
        Encoder::new(settings.files, MOST_BYTES).buffer(value, layout)
    }

    /// Push constants are encoded for each dispatch, but a check may have none, as when a flag is
    /// to choose the entry point.
    pub(super) fn check_push(&mut self, place: &Place, value: &Value, flag: Option<&str>) {
        if self.entries.is_empty()
            && let Some(variable) = self.interface.variable_at(place)
            && let Role::Push(layout) = &variable.role
        {
            let checked = Encoder::new(None, self.room).buffer(value, layout);
            self.keep(checked, flag);
        }
    }

    /// Hands each dispatch the addresses among its push constants, once they are known.
    pub(super) fn link_pushes(&mut self) {
        for (dispatch, push) in self.job.dispatches.iter_mut().zip(&self.pushed) {
            if let Some(index) = *push {
                dispatch.addresses = self.pushes[index].addresses.clone();
            }
        }
    }
}
