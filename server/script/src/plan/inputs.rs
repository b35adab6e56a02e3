//! Gives each descriptor its contents, and makes the buffers that addresses point to.

use std::collections::{BTreeMap, VecDeque};

use spvasm_grammar::counted;
use spvasm_job::{Address, Kind, Resource, Slot};

use super::{Block, Plan, Settings, image};
use crate::data::{Encoded, Encoder, Pointee, Shape};
use crate::interface::{Role, SpecConstant, Variable};
use crate::problem::Result;
use crate::syntax::{Directive, Place, Root, Value, ValueKind};
use crate::{MAX_RESOURCES, Problem, Span};

/// What holds an address.
#[derive(Clone, Copy)]
pub enum Holder {
    Resource(usize),
    Push(usize),
}

/// The addresses that have no buffer yet, with their offsets and the flags that gave them.
#[derive(Default)]
pub struct Pending(VecDeque<(Holder, usize, Pointee, Option<String>)>);

impl Pending {
    pub fn add(&mut self, holder: Holder, pointers: Vec<(usize, Pointee)>, flag: Option<&str>) {
        self.0.extend(
            pointers
                .into_iter()
                .map(|(offset, pointee)| (holder, offset, pointee, flag.map(Into::into))),
        );
    }
}

/// The variable whose type a descriptor takes, and its value if a statement gives one.
#[derive(Clone, Copy)]
struct Input<'a> {
    variable: usize,
    value: Option<&'a Value>,
    flag: Option<&'a str>,
}

impl Plan {
    pub(super) fn bind_inputs(&mut self, settings: Settings) -> Pending {
        let mut inputs = BTreeMap::new();
        for statement in settings.statements {
            if let Directive::Input(place, value) = &statement.directive
                && SpecConstant::find(&self.interface.constants, &place.root).is_none()
                && !matches!(place.root, Root::Spec(_))
            {
                let flag = statement.flag.as_deref();
                let given = self.inputs_of(place, value, flag);
                if settings.files.is_none() {
                    self.check_push(place, value, flag);
                }
                inputs.extend(self.keep(given, flag).into_iter().flatten());
            }
        }
        for (variable, declared) in self.interface.variables.iter().enumerate() {
            let Some((set, binding)) = declared.binding else { continue };
            let slot = |element| Slot { set, binding, element };
            let given = inputs
                .range(slot(0)..=slot(u32::MAX))
                .next_back()
                .map(|(last, _)| last.element + 1);
            if given.is_some() || self.uses(variable) {
                let count =
                    declared.array.flatten().or(given).unwrap_or(1).min(MAX_RESOURCES as u32 + 1);
                for element in (0..count).take((MAX_RESOURCES + 1).saturating_sub(inputs.len())) {
                    inputs.entry(slot(element)).or_insert(Input {
                        variable,
                        value: None,
                        flag: None,
                    });
                }
            }
        }
        let mut pending = Pending::default();
        for (slot, input) in inputs {
            let bound = self.bind(slot, input, settings, &mut pending);
            let unplaced = |problem: Problem| Problem {
                span: problem.span.filter(|it| !it.is_empty()),
                ..problem
            };
            self.keep(bound.map_err(unplaced), input.flag);
        }
        pending
    }

    /// Push constants are encoded for each dispatch, but a check may have none, as when a flag is to choose the entry.
    fn check_push(&mut self, place: &Place, value: &Value, flag: Option<&str>) {
        if let Some(Role::Push(layout)) =
            self.interface.variable_at(place).filter(|_| self.entries.is_empty()).map(|it| &it.role)
        {
            let checked = Encoder::new(None, self.room).buffer(value, layout);
            self.keep(checked, flag);
        }
    }

    /// The descriptors that one statement fills.
    fn inputs_of<'a>(
        &self,
        place: &Place,
        value: &'a Value,
        flag: Option<&'a str>,
    ) -> Result<Vec<(Slot, Input<'a>)>> {
        let located = self.interface.locate(place, |it| self.uses(it))?;
        let Variable { name, binding, array, .. } = &self.interface.variables[located.variable];
        if let Some((_, span)) = located.steps.first() {
            return Err(Problem::at(
                span,
                format!("an input is given whole, as in `{name} = {{ member: value }}`"),
            ));
        }
        let Some((set, binding)) = *binding else { return Ok(Vec::new()) };
        let len = array.flatten().map(|len| len as usize);
        let values = match (located.element, &value.kind) {
            (Some(_), _) => vec![value],
            (None, ValueKind::List(values)) if len.is_none_or(|len| len == values.len()) => {
                values.iter().collect()
            }
            (None, ValueKind::Fill(each, count))
                if !matches!(each.kind, ValueKind::Atom(_))
                    && (count.is_none() || len.is_none() || *count == len) =>
            {
                vec![&**each; count.or(len).unwrap_or(1).min(MAX_RESOURCES + 1)]
            }
            (None, _) => {
                let len = len.map_or("descriptors".into(), |len| counted(len, "descriptor"));
                let message = format!(
                    "`{name}` is an array of {len}; give a list with a value for each, or write `{name}[0] = ...`"
                );
                return Err(Problem::at(&value.span, message));
            }
        };
        let input = |(element, value)| {
            (
                Slot { set, binding, element },
                Input { variable: located.variable, value: Some(value), flag },
            )
        };
        Ok((located.element.unwrap_or(0)..).zip(values).map(input).collect())
    }

    fn bind(
        &mut self,
        slot: Slot,
        input: Input,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<()> {
        let declared = &self.interface.variables[input.variable];
        let name = declared.element_name(slot.element);
        let mut sharers = self
            .interface
            .variables
            .iter()
            .enumerate()
            .filter(|it| it.1.binding == declared.binding);
        if let Some((_, other)) =
            sharers.find(|(at, it)| !it.role.is_like(&declared.role) && self.uses(*at))
        {
            let both = format!("`{}` and `{}` are both at {slot}", declared.name, other.name);
            return Err(Problem::new(format!(
                "{both}, but are different kinds of resource; give each its own binding"
            )));
        }
        let zeros = Value::zeros(&(0..0));
        let value = input.value.unwrap_or(&zeros);
        let is_sized = declared
            .role
            .layout()
            .map_or(!matches!(declared.role, Role::Image(_)), |it| it.tail().is_none());
        let encoder = Encoder::new(settings.files, self.room);
        let (kind, encoded) = match &declared.role {
            // A flag may yet give it, so its type is all that is known.
            role if input.value.is_none()
                && settings.files.is_none()
                && (!is_sized || matches!(role, Role::Unsupported(_))) =>
            {
                (Kind::Storage, role.layout().map(Encoded::unknown))
            }
            Role::Unsupported(why) => {
                return Err(Problem::at(&value.span, format!("`{name}` {why}")));
            }
            _ if input.value.is_none() && !is_sized => {
                let example = declared.example(64).unwrap_or_default();
                return Err(Problem::new(format!(
                    "`{name}` has no fixed size, so it needs a value; add a line such as `;! {name} = {example}`"
                )));
            }
            Role::Sampler(ty) => (Kind::Sampler(ty.alone(input.value)?), None),
            Role::Image(declared) => image::image(declared, value, settings.files, self.room)
                .map(|(kind, it)| (kind, Some(it)))?,
            Role::Uniform(layout) => (Kind::Uniform, Some(encoder.buffer(value, layout)?)),
            Role::Storage(layout) => (Kind::Storage, Some(encoder.buffer(value, layout)?)),
            _ => unreachable!("only a descriptor has a slot"),
        };
        if encoded.as_ref().is_some_and(|it| {
            it.layout.size == 0 && it.layout.tail().is_none() && it.bytes.is_empty()
        }) {
            return Err(Problem::at(
                &value.span,
                format!("`{name}` would be empty, and Vulkan cannot bind an empty buffer"),
            ));
        }
        let block = Block {
            name,
            variable: Some(input.variable),
            slot: Some(slot),
            port: None,
            layout: None,
            addresses: Vec::new(),
        };
        self.add(block, kind, encoded, &value.span, input.flag, pending).map(drop)
    }

    pub(super) fn add(
        &mut self,
        block: Block,
        kind: Kind,
        encoded: Option<Encoded>,
        span: &Span,
        flag: Option<&str>,
        pending: &mut Pending,
    ) -> Result<usize> {
        let index = self.blocks.len();
        if index >= MAX_RESOURCES || pending.0.len() > MAX_RESOURCES {
            pending.0.clear();
            return Err(Problem::at(
                span,
                format!("a run can have {MAX_RESOURCES} buffers and images"),
            ));
        }
        let mut bytes = Vec::new();
        let mut layout = None;
        if let Some(mut encoded) = encoded {
            self.room = self.room.saturating_sub(encoded.layout.size.max(encoded.bytes.len()));
            self.notes.append(&mut encoded.notes);
            pending.add(Holder::Resource(index), encoded.pointers, flag);
            (bytes, layout) = (encoded.bytes, Some(encoded.layout));
        }
        self.job.resources.push(Resource {
            name: block.name.clone(),
            slot: block.slot,
            kind,
            bytes,
            addresses: Vec::new(),
        });
        self.blocks.push(Block { layout, ..block });
        Ok(index)
    }

    pub(super) fn follow_pointers(&mut self, mut pending: Pending, settings: Settings) {
        while let Some((holder, offset, pointee, flag)) = pending.0.pop_front() {
            let target = match pointee {
                Pointee::Bound(place) => self.addressed(&place),
                Pointee::New(value, pointee) => {
                    let name = self.holder(holder).path_to(offset);
                    self.new_buffer(name, &value, pointee, flag.as_deref(), settings, &mut pending)
                }
            };
            if let Some(of) = self.keep(target, flag.as_deref()) {
                self.holder(holder).addresses.push(Address { offset, of });
            }
        }
        for (resource, block) in self.job.resources.iter_mut().zip(&self.blocks) {
            resource.addresses = block.addresses.clone();
        }
    }

    fn holder(&mut self, holder: Holder) -> &mut Block {
        match holder {
            Holder::Resource(at) => &mut self.blocks[at],
            Holder::Push(at) => &mut self.pushes[at],
        }
    }

    pub(super) fn addressed(&self, place: &Place) -> Result<usize> {
        let selection = self.select(place)?;
        let is_buffer =
            |&at: &usize| matches!(self.job.resources[at].kind, Kind::Storage | Kind::Uniform);
        let whole = selection.filter(|it| it.offset == 0).map(|it| it.resource).filter(is_buffer);
        whole.ok_or_else(|| {
            Problem::at(&place.span, "only the start of a buffer that has a value has an address")
        })
    }

    fn new_buffer(
        &mut self,
        name: String,
        value: &Value,
        pointee: Option<usize>,
        flag: Option<&str>,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<usize> {
        let words = crate::reflect::words();
        let layout = pointee.map_or(&words, |at| &self.interface.pointees[at]);
        let encoder = || Encoder::new(settings.files, self.room);
        // A pointer that has an `ArrayStride` may point to one element or to many.
        let encoded = match (&value.kind, layout.tail()) {
            (ValueKind::Record(_) | ValueKind::Atom(_), Some((list, 0)))
                if matches!(layout.shape, Shape::List(_)) =>
            {
                encoder().buffer(value, &list.element)
            }
            _ => encoder().buffer(value, layout),
        };
        let block = Block {
            name,
            variable: None,
            slot: None,
            port: None,
            layout: None,
            addresses: Vec::new(),
        };
        self.add(block, Kind::Storage, Some(encoded?), &value.span, flag, pending)
    }
}
