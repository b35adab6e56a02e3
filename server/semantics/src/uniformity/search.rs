//! One search from some sinks of one kind, and what it finds.

use super::needs::{Group, Need};
use super::sinks::Sink;
use super::tracer::{Input, Tracer};
use super::trail::{Reason, Step, trail};
use crate::db::inputs::Function;
use crate::inst::Inst;
use crate::module::Module;
use crate::variables::span::Span;

/// How many violations of one kind, and how many requirements of its callers, a function gives.
pub(super) const MOST_RESULTS: usize = 100;

/// Something that must be uniform and is known not to be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// What must be uniform. It may be in a function that is called.
    pub sink: Sink,
    /// The chain from there to the source of divergence, which is its last step.
    pub steps: Vec<Step>,
}

/// An input that must be uniform, for the sake of a sink.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Requirement {
    pub input: Input,
    pub sink: Sink,
    /// From the sink to the input.
    steps: Vec<Step>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Requirements {
    pub violated: Vec<Violation>,
    pub of_callers: Vec<Requirement>,
}

/// A sink of the function itself, or a callee's requirement at one call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Start {
    Own(Sink),
    Call(Inst, Requirement),
}

impl Start {
    fn sink(&self) -> &Sink {
        match self {
            Start::Own(sink) => sink,
            Start::Call(_, requirement) => &requirement.sink,
        }
    }

    pub fn kind(&self) -> (Need, Group) {
        (self.sink().need, self.sink().group)
    }

    /// Adds it to a search, unless it never runs.
    fn begin(&self, tracer: &mut Tracer<'_>) -> Option<u32> {
        let inst = match self {
            Start::Own(sink) => &sink.inst,
            Start::Call(call, _) => call,
        };
        let block = tracer.cfg.block_at(inst.key())?;
        if !tracer.cfg.dominators.reaches(block) {
            return None;
        }
        let root = tracer.begin_root();
        match self {
            Start::Own(Sink { value: None, .. }) => tracer.depend_on_reaching(block, inst),
            Start::Own(Sink { value: Some(id), .. }) => {
                tracer.depend_on_operand(*id, Span::ALL, block)
            }
            Start::Call(call, required) => tracer.depend_on_argument(call, required.input, block),
        }
        Some(root)
    }

    /// The steps from the sink to here, and then some more.
    fn continued_by(&self, more: Vec<Step>) -> Vec<Step> {
        let Start::Call(call, requirement) = self else { return more };
        let mut steps = requirement.steps.clone();
        if let Some(callee) = call.arg(0)
            && let Some(id) = callee.id()
        {
            steps.push(Step { place: callee.into(), reason: Reason::Call(id) });
        }
        trail(steps.into_iter().chain(more))
    }
}

/// The starts of one search.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Batch {
    pub group: Group,
    pub starts: Vec<Start>,
    /// How many dependences it may follow.
    pub budget: usize,
}

impl Batch {
    pub fn search(&self, module: Module<'_>, function: Function) -> Requirements {
        let mut found = Requirements::default();
        let Some(mut tracer) = Tracer::new(module, function, self.group) else { return found };
        tracer.budget = self.budget;
        let mut roots = Vec::new();
        for start in &self.starts {
            roots.extend(start.begin(&mut tracer).map(|root| (root, start)));
        }
        tracer.run();
        for &(root, start) in &roots {
            if let Some(steps) = tracer.steps_to_source(root) {
                let steps = start.continued_by(steps);
                found.violated.push(Violation { sink: start.sink().clone(), steps });
            }
        }
        for (input, node) in tracer.inputs().take(MOST_RESULTS) {
            let (root, steps) = tracer.steps_from_root(node);
            let (_, start) = roots[roots.partition_point(|&(other, _)| other < root)];
            let steps = start.continued_by(steps);
            found.of_callers.push(Requirement { input, sink: start.sink().clone(), steps });
        }
        found
    }
}
