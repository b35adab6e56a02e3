//! Which entry points run, and in which order.

use spvasm_grammar::ExecutionModel;

use super::stage::RUNNABLE;
use super::state::{NOWHERE, Plan, Settings, setting};
use crate::interface::Entry;
use crate::problem::{Problem, Result, Span, choices};
use crate::syntax::statement::{Directive, Dispatch};

pub const NO_ENTRY_POINT: &str = "the module has no entry point; add an `OpEntryPoint GLCompute`";

/// An entry point to run.
pub struct Step<'a> {
    pub entry: usize,
    /// The `dispatch` statement that asks for it, if there is one.
    pub dispatch: Option<&'a Dispatch>,
    pub span: Span,
}

impl Plan {
    /// Chooses the entry points. A flag outranks `dispatch` statements, and those outrank `entry`.
    pub(super) fn steps<'a>(&mut self, settings: Settings<'a>) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        if settings.entry.is_none() {
            steps = self.dispatched(settings);
        }
        let has_dispatches = !steps.is_empty() || !self.problems.is_empty();
        if let Some(single) = self.single_entry(settings, has_dispatches)
            && let Some(entry) = self.keep(single, None)
            && steps.is_empty()
        {
            steps.push(Step { entry, dispatch: None, span: NOWHERE });
        }
        self.entries = steps.iter().map(|step| step.entry).collect();
        self.entries.sort_unstable();
        self.entries.dedup();
        steps
    }

    fn dispatched<'a>(&mut self, settings: Settings<'a>) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        for statement in settings.statements {
            let Directive::Dispatch(dispatch) = &statement.directive else { continue };
            let entry = self.entry_named(&dispatch.entry.text, &dispatch.entry.span);
            if let Some(entry) = self.keep(entry, None) {
                steps.push(Step { entry, dispatch: Some(dispatch), span: statement.span.clone() });
            }
        }
        steps
    }

    /// The entry point that is named or implied, unless none needs to be.
    fn single_entry(&self, settings: Settings, has_dispatches: bool) -> Option<Result<usize>> {
        if let Some(name) = settings.entry {
            return Some(self.entry_named(name, &NOWHERE));
        }
        let named = setting(settings, |directive| match directive {
            Directive::Entry(name) => Some(name),
            _ => None,
        });
        if let Some((name, _)) = named {
            return Some(self.entry_named(&name.text, &name.span));
        }
        if has_dispatches {
            return None;
        }
        match self.only_entry() {
            Err(_) if settings.only_checks() => None,
            entry => Some(entry),
        }
    }

    fn entry_named(&self, name: &str, span: &Span) -> Result<usize> {
        let entries = &self.interface.entries;
        let found = (0..entries.len()).filter(|&index| entries[index].is_called(name));
        match found.min_by_key(|&index| entries[index].rank()) {
            Some(index) if entries[index].can_run() => Ok(index),
            Some(index) => Err(Problem::at(span, why_it_cannot_run(name, entries[index].model))),
            None => {
                let known: Vec<_> = self.interface.runnable().map(|(_, name)| name).collect();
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
            self.interface.runnable().filter(|(index, _)| Some(entries[*index].rank()) == best);
        let (indexes, names): (Vec<_>, Vec<_>) = candidates.unzip();
        let message = match (&names[..], entries.first()) {
            ([_], _) => return Ok(indexes[0]),
            ([], None) => NO_ENTRY_POINT.into(),
            ([], Some(other)) => why_it_cannot_run(&other.name, other.model),
            ([first, ..], _) => format!(
                "the module has several entry points (`{}`); choose one with `;! entry {first}` or \
                 `--entry {first}`",
                names.join("`, `")
            ),
        };
        Err(Problem::new(message))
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
