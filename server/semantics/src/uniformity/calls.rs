//! What a call gives, in terms of its arguments.

use spvasm_grammar::Op;

use super::needs::Group;
use super::tracer::{Input, Node, Tracer};
use super::trail::Step;
use crate::db::Db;
use crate::db::inputs::Function;
use crate::flow::functions::{called_by, callee, parameters};
use crate::inst::Inst;
use crate::module::Module;
use crate::names::Id;
use crate::variables::span::Span;
use crate::variables::versions::versions;
use crate::variables::writers;

/// How many of the functions that write a `Private` variable are asked what they leave in it.
const MOST_WRITERS: usize = 16;

/// What a function gives to its callers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Output {
    Result(Span),
    /// What it leaves where the parameter at a position points.
    Pointee(usize, Span),
    /// What it leaves in a `Private` variable.
    Private(Id, Span),
    /// Whether it ends the invocation.
    Kills,
}

/// What an output depends on.
#[derive(Debug, PartialEq, Eq)]
struct Outcome {
    /// The steps to a source, if it differs whatever the arguments are.
    source: Option<Vec<Step>>,
    is_unknown: bool,
    inputs: Vec<Input>,
}

/// It is asked only of a [`callee`], so these queries nest to a bounded depth and in no cycle.
#[salsa::tracked(returns(as_ref))]
fn outcome(db: &dyn Db, function: Function, output: Output, group: Group) -> Option<Outcome> {
    let mut tracer = Tracer::new(Module::new(db, function.module(db)), function, group)?;
    let root = tracer.begin_root();
    match output {
        Output::Kills => tracer.depend_on_kills(),
        _ => tracer.depend_on_returns(output)?,
    }
    tracer.run();
    Some(Outcome {
        source: tracer.steps_to_source(root),
        is_unknown: tracer.is_unknown,
        inputs: tracer.inputs().map(|(input, _)| input).collect(),
    })
}

impl Tracer<'_> {
    fn depend_on_returns(&mut self, output: Output) -> Option<()> {
        let mut returns = Vec::new();
        for &block in self.cfg.dominators.order() {
            let terminator = self.cfg.blocks[block as usize].terminator.as_ref()?;
            if matches!(terminator.op(), Op::Return | Op::ReturnValue) {
                returns.push((block, terminator));
            }
        }
        for &(block, terminator) in &returns {
            if returns.len() > 1 {
                self.depend_on(Node::Control { block, within: 0 });
            }
            // The caller uses it outside every loop, as the first block is.
            match output {
                Output::Kills => {}
                Output::Result(span) => self.depend_on_part(terminator.arg(0)?, span, 0)?,
                Output::Pointee(position, span) => {
                    let id = (*parameters(self.module.db, self.function).get(position)?)?;
                    let unchanged = Input::Pointee(position, span);
                    self.depend_on_variable_at(id, span, unchanged, terminator, 0)?;
                }
                Output::Private(id, span) => {
                    self.depend_on_variable_at(id, span, Input::Private(id, span), terminator, 0)?;
                }
            }
        }
        Some(())
    }

    /// Depends on what a variable holds before an instruction, which is an input if nothing here
    /// accesses it.
    fn depend_on_variable_at(
        &mut self,
        id: Id,
        span: Span,
        unchanged: Input,
        inst: &Inst,
        used_in: u32,
    ) -> Option<()> {
        let versions = versions(self.module.db, self.function)?;
        let Some(variable) = versions.index_of(id) else {
            self.depend_on(Node::Input(unchanged));
            return Some(());
        };
        let version =
            versions.at(self.cfg, variable, self.cfg.block_at(inst.key())?, inst.key())?;
        self.depend_on_version(variable, version, span, used_in)
    }

    pub(super) fn depend_on_result(&mut self, call: &Inst, span: Span, block: u32) -> Option<()> {
        self.depend_on_output(call, Output::Result(span), block)
    }

    pub(super) fn depend_on_output(
        &mut self,
        call: &Inst,
        output: Output,
        block: u32,
    ) -> Option<()> {
        let outcome = outcome(self.module.db, called_by(self.module, call)?, output, self.group)?;
        self.is_unknown |= outcome.is_unknown;
        if let Some(steps) = &outcome.source {
            self.differ_by(steps.clone());
        }
        for &input in &outcome.inputs {
            self.depend_on_argument(call, input, block);
        }
        Some(())
    }

    /// Depends on what a call in a block gives to its callee for an input.
    pub(super) fn depend_on_argument(&mut self, call: &Inst, input: Input, block: u32) {
        let known = match input {
            Input::Control => return self.depend_on_reaching(block, call),
            Input::Parameter(position, span) => {
                call.arg(position + 1).and_then(|value| self.depend_on_part(value, span, block))
            }
            Input::Pointee(position, span) => {
                let pointer = call.arg(position + 1);
                pointer.and_then(|pointer| self.depend_on_memory(call, pointer, span, block))
            }
            Input::Private(id, span) => self.depend_on_variable_at(id, span, input, call, block),
        };
        self.is_unknown |= known.is_none();
    }

    /// Besides its callers, the functions below this one may have written a `Private` variable.
    pub(super) fn expand_private(&mut self, id: Id, span: Span) -> Option<()> {
        let Some(writers) = writers(self.module, id) else { return Some(()) };
        let db = self.module.db;
        let height = |function: Function| {
            let found = callee(db, self.module.id(), function.header(db).result()?)?;
            if found.function == function { Some(found.height) } else { None }
        };
        let own_height = height(self.function).unwrap_or(u32::MAX);
        let is_below = |&writer: &Function| height(writer).is_some_and(|it| it < own_height);
        let below: Vec<Function> = writers.functions.iter().copied().filter(is_below).collect();
        self.is_unknown |= writers.escapes || !below.is_empty();
        for &writer in below.iter().take(MOST_WRITERS) {
            let outcome = outcome(db, writer, Output::Private(id, span), self.group);
            if let Some(steps) = outcome.and_then(|outcome| outcome.source.clone()) {
                self.differ_by(steps);
            }
        }
        Some(())
    }
}
