//! Which entry points run, over how many workgroups, and with which push constants.

use spvasm_grammar::ExecutionModel;

use super::inputs::{Holder, Pending};
use super::{Block, Plan, RUNNABLE, Settings};
use crate::data::Encoder;
use crate::interface::{Entry, Role};
use crate::problem::{Result, choices};
use crate::syntax::{Directive, Dispatch, Root, Statement, Value, ValueKind};
use crate::{MAX_DISPATCHES, Problem, Span};

/// An entry point to run, and the `dispatch` statement that asks for it.
pub struct Step<'a> {
    entry: usize,
    statement: Option<(&'a Dispatch, &'a Span)>,
}

fn last<'a, T>(
    settings: Settings<'a>,
    pick: impl Fn(&'a Directive) -> Option<T>,
) -> Option<(T, &'a Statement)> {
    settings.statements.iter().rev().find_map(|it| Some((pick(&it.directive)?, it)))
}

impl Plan {
    pub(super) fn steps<'a>(&mut self, settings: Settings<'a>) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        for statement in settings.statements.iter().filter(|_| settings.entry.is_none()) {
            if let Directive::Dispatch(dispatch) = &statement.directive {
                let entry = self.entry_named(&dispatch.entry.text, &dispatch.entry.span);
                steps.extend(
                    self.keep(entry, None)
                        .map(|entry| Step { entry, statement: Some((dispatch, &statement.span)) }),
                );
            }
        }
        let named =
            last(settings, |it| if let Directive::Entry(name) = it { Some(name) } else { None });
        let single = match (settings.entry, named) {
            (Some(name), _) => {
                Some(self.entry_named(name, &(0..0)).map_err(|it| Problem { span: None, ..it }))
            }
            (None, Some((name, _))) => Some(self.entry_named(&name.text, &name.span)),
            (None, None) if !steps.is_empty() || !self.problems.is_empty() => None,
            (None, None) => {
                Some(self.only_entry()).filter(|it| it.is_ok() || settings.files.is_some())
            }
        };
        if let Some(entry) =
            single.and_then(|entry| self.keep(entry, None)).filter(|_| steps.is_empty())
        {
            steps.push(Step { entry, statement: None });
        }
        self.entries = steps.iter().map(|it| it.entry).collect();
        self.entries.sort_unstable();
        self.entries.dedup();
        steps
    }

    fn entry_named(&self, name: &str, span: &Span) -> Result<usize> {
        let entries = &self.interface.entries;
        let found = (0..entries.len()).filter(|&at| entries[at].is_called(name));
        match found.min_by_key(|&at| entries[at].rank()) {
            Some(at) if entries[at].can_run() => Ok(at),
            Some(at) => Err(Problem::at(span, why_it_cannot_run(name, entries[at].model))),
            None => {
                let known: Vec<_> = self.interface.runnable().map(|it| it.1).collect();
                let message = format!("there is no entry point `{name}`{}", choices(name, &known));
                Err(Problem::at(span, message))
            }
        }
    }

    /// The only compute entry point or, if there is none, the only other one that can run.
    fn only_entry(&self) -> Result<usize> {
        let entries = &self.interface.entries;
        let best = entries.iter().map(Entry::rank).min();
        let candidates =
            self.interface.runnable().filter(|(at, _)| Some(entries[*at].rank()) == best);
        let (indexes, names): (Vec<_>, Vec<_>) = candidates.unzip();
        match (&names[..], entries.first()) {
            ([_], _) => Ok(indexes[0]),
            ([], None) => {
                Err(Problem::new("the module has no entry point; add an `OpEntryPoint GLCompute`"))
            }
            ([], Some(other)) => Err(Problem::new(why_it_cannot_run(&other.name, other.model))),
            ([first, ..], _) => Err(Problem::new(format!(
                "the module has several entry points (`{}`); choose one with `;! entry {first}` or `--entry {first}`",
                names.join("`, `")
            ))),
        }
    }

    pub(super) fn add_dispatches(
        &mut self,
        steps: &[Step],
        settings: Settings,
        pending: &mut Pending,
    ) {
        let groups =
            last(
                settings,
                |it| if let Directive::Groups(groups) = it { Some(*groups) } else { None },
            );
        let subgroup =
            last(
                settings,
                |it| if let Directive::Subgroup(size) = it { Some(*size) } else { None },
            );
        self.job.subgroup_size = subgroup.map(|it| it.0);
        // Dispatches that share a value share the buffers that it points to.
        let mut encoded: Vec<(usize, Option<&Value>, Vec<u8>)> = Vec::new();
        for step in steps {
            let own = step.statement.map(|it| it.0);
            let push = self.push_of(step, settings).and_then(|(variable, value, flag)| {
                let same = |it: &(usize, Option<&Value>, _)| {
                    it.0 == variable
                        && it.1.map(std::ptr::from_ref) == value.map(std::ptr::from_ref)
                };
                encoded.iter().position(same).or_else(|| {
                    let bytes = self.add_push(variable, value, flag, settings, pending)?;
                    encoded.push((variable, value, bytes));
                    Some(encoded.len() - 1)
                })
            });
            let flagged = groups.filter(|it| it.1.flag.is_some()).map(|it| it.0);
            let entry = &self.interface.entries[step.entry];
            if entry.workgroup_size.contains(&0) {
                return self.problems.push(Problem::new(format!(
                    "`{}` has a workgroup of {:?}; no side can be 0",
                    entry.name, entry.workgroup_size
                )));
            }
            let mut dispatch = spvasm_job::Dispatch {
                entry: entry.name.clone(),
                stage: spvasm_job::Stage::Compute,
                groups: flagged
                    .or(own.and_then(|it| it.groups))
                    .or(groups.map(|it| it.0))
                    .unwrap_or([1; 3]),
                workgroup_size: entry.workgroup_size,
                workgroup_memory: entry.workgroup_memory,
                push: push.map(|at| encoded[at].2.clone()).unwrap_or_default(),
                addresses: Vec::new(),
            };
            self.add_stage(step.entry, &mut dispatch, settings, pending);
            let times = own.map_or(1, |it| it.times as usize);
            if let Some((_, span)) =
                step.statement.filter(|_| self.job.dispatches.len() + times > MAX_DISPATCHES)
            {
                return self.problems.push(Problem::at(
                    span,
                    format!("a run can have {MAX_DISPATCHES} dispatches"),
                ));
            }
            self.job.dispatches.extend(std::iter::repeat_n(dispatch, times));
            self.pushed.extend(std::iter::repeat_n(push, times));
        }
    }

    /// The variable that holds a step's push constants, with their value and the flag that gave it.
    fn push_of<'a>(
        &mut self,
        step: &Step<'a>,
        settings: Settings<'a>,
    ) -> Option<(usize, Option<&'a Value>, Option<&'a str>)> {
        let uses = &self.interface.entries[step.entry].uses;
        let is_push =
            |variable: usize| matches!(self.interface.variables[variable].role, Role::Push(_));
        let used = uses.iter().copied().find(|&it| is_push(it));
        let shared = last(settings, |directive| {
            let Directive::Input(place, value) = directive else { return None };
            let variable = self.interface.locate(place, |it| Some(it) == used).ok()?.variable;
            (is_push(variable)
                && (place.root == Root::Push || used.is_none_or(|it| it == variable)))
            .then_some((variable, value))
        });
        let own = step.statement.and_then(|it| it.0.push.as_ref());
        match (shared, own, used) {
            (Some(((variable, value), statement)), ..)
                if own.is_none() || statement.flag.is_some() =>
            {
                Some((variable, Some(value), statement.flag.as_deref()))
            }
            (_, Some(own), None) => {
                let entry = &self.interface.entries[step.entry].name;
                self.problems
                    .push(Problem::at(&own.span, format!("`{entry}` uses no push constants")));
                None
            }
            (_, own, used) => Some((used?, own, None)),
        }
    }

    fn add_push(
        &mut self,
        variable: usize,
        value: Option<&Value>,
        flag: Option<&str>,
        settings: Settings,
        pending: &mut Pending,
    ) -> Option<Vec<u8>> {
        /// Far more than any device takes. It bounds what each of many dispatches copies.
        const ROOM: usize = 64 << 10;
        let declared = &self.interface.variables[variable];
        let name = declared.name.clone();
        let layout = declared.role.layout()?.clone();
        let zeros = Value::zeros(&(0..0));
        if layout.size > ROOM {
            self.problems.push(Problem::new(format!(
                "`{name}` has {} bytes, more than any device can push; use a buffer",
                layout.size
            )));
            return None;
        }
        let value = value.unwrap_or(&zeros);
        if let ValueKind::Packed(scalar, _) = &value.kind {
            self.problems.push(
                Problem::at(&value.span, format!("`{scalar}(...)` can only stand for a buffer"))
                    .of_flag(flag),
            );
            return None;
        }
        let mut encoded =
            self.keep(Encoder::new(settings.files, ROOM).buffer(value, &layout), flag)?;
        encoded.bytes.resize(encoded.bytes.len().next_multiple_of(4), 0);
        self.notes.append(&mut encoded.notes);
        pending.add(Holder::Push(self.pushes.len()), encoded.pointers, flag);
        self.pushes.push(Block {
            name,
            variable: Some(variable),
            slot: None,
            port: None,
            layout: Some(layout),
            addresses: Vec::new(),
        });
        Some(encoded.bytes)
    }

    /// Hands each dispatch the addresses among its push constants, once they are known.
    pub(super) fn link_pushes(&mut self) {
        for (dispatch, push) in self.job.dispatches.iter_mut().zip(&self.pushed) {
            dispatch.addresses =
                push.map(|at| self.pushes[at].addresses.clone()).unwrap_or_default();
        }
    }
}

/// Why an entry point of a stage that is not [`RUNNABLE`] is refused.
pub fn why_it_cannot_run(name: &str, model: ExecutionModel) -> String {
    let stages: Vec<_> = RUNNABLE.iter().map(ToString::to_string).collect();
    let stages = stages.join("`, `");
    format!(
        "`{name}` is a `{model}` entry point, and only these stages can run: `{stages}`; call its \
         code from one of them"
    )
}
