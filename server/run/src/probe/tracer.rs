//! Writes the probes of a trace.
//!
//! One call records many results: those of blocks that can only follow each other, up to a function
//! call. A driver's compile time grows with each call and each word.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::{Arg, Function, Id, Inst, Module, Specialized, Ty, is_terminator};

use super::code::Code;
use super::locals::Locals;
use super::record::FULL_ENTRY;
use super::recorder::Recorder;
use super::replay::{BlockStart, Replay, Site, Source, Step};
use super::words::Words;
use crate::trace::layout::{layout, scalars_before};

const FIXED_CONSTANTS: &[Op] =
    &[Op::Constant, Op::ConstantTrue, Op::ConstantFalse, Op::ConstantNull, Op::ConstantComposite];

/// The instructions that the probes so far must precede: a block's end, and those that may keep the
/// rest of a block from being recorded.
fn ends_entry(op: Op) -> bool {
    is_terminator(op)
        || matches!(
            op,
            Op::LoopMerge | Op::SelectionMerge | Op::FunctionCall | Op::DemoteToHelperInvocation
        )
}

fn label_of(block: &[&Inst]) -> Option<Id> {
    block.iter().find(|inst| inst.op() == Op::Label)?.result()
}

/// Whether a block always branches to a label.
fn leads_to(block: &[&Inst], label: Id) -> bool {
    block
        .last()
        .is_some_and(|last| last.op() == Op::Branch && last.uses().all(|(_, id)| id == label))
}

/// How many branches lead to each label.
fn entrances(code: &[&Inst]) -> FxHashMap<Id, usize> {
    let mut counts = FxHashMap::default();
    for branch in code.iter().filter(|inst| is_terminator(inst.op())) {
        for (_, target) in branch.uses() {
            *counts.entry(target).or_default() += 1;
        }
    }
    counts
}

fn scalar_count(ty: Ty) -> Option<usize> {
    Some(layout(ty)?.scalars)
}

pub struct Tracer<'a, 'c> {
    module: Module<'a>,
    code: &'c mut Code<'a>,
    recorder: &'c mut Recorder,
    replay: Replay,
    constants: Specialized<'a>,
    /// The first cell of each result, and of each variable of [`Locals`].
    cells: FxHashMap<Id, usize>,
    /// The site that is being gathered, and its words.
    site: Site,
    words: Words,
}

impl<'a, 'c> Tracer<'a, 'c> {
    /// Instruments some functions.
    pub fn add(
        code: &'c mut Code<'a>,
        recorder: &'c mut Recorder,
        functions: &[Function],
    ) -> Replay {
        let mut tracer = Tracer {
            module: code.writer.module,
            constants: Specialized::new(code.writer.module, []),
            code,
            recorder,
            replay: Replay::default(),
            cells: FxHashMap::default(),
            site: Site::default(),
            words: Words::default(),
        };
        for (index, &function) in functions.iter().enumerate() {
            tracer.function(index, function);
        }
        tracer.replay
    }

    fn function(&mut self, index: usize, function: Function) {
        let module = self.module;
        let locals = match self.recorder.keeps_all() {
            true => Locals::of(module, function),
            false => Locals::default(),
        };
        let code: Vec<&Inst> = function.code(module.db()).collect();
        let entrances = entrances(&code);
        // The first block's slice also holds the parameters.
        let blocks: Vec<_> = code.split_inclusive(|inst| is_terminator(inst.op())).collect();
        for (number, &block) in blocks.iter().enumerate() {
            let Some(label) = label_of(block) else { continue };
            let label = module.spell(label);
            self.site.blocks.push(BlockStart { label, function: index, is_first: number == 0 });
            let next = blocks.get(number + 1).and_then(|next| label_of(next));
            let goes_on =
                next.is_some_and(|next| leads_to(block, next) && entrances.get(&next) == Some(&1));
            for inst in block {
                let is_passed = goes_on && matches!(inst.op(), Op::LoopMerge | Op::Branch);
                if ends_entry(inst.op()) && !is_passed {
                    self.end_entry();
                    self.code.put_before(inst);
                } else if self.words.ids.len() >= FULL_ENTRY {
                    self.end_entry();
                }
                self.instruction(inst, &locals);
            }
        }
    }

    fn end_entry(&mut self) {
        if self.site.blocks.is_empty() && self.site.steps.is_empty() {
            return;
        }
        let words = std::mem::take(&mut self.words);
        let mut site = std::mem::take(&mut self.site);
        site.words = words.ids.len();
        self.recorder.add_entry(self.code, self.replay.sites.len(), words);
        self.replay.sites.push(site);
        if !self.recorder.keeps_all() {
            self.cells.clear();
        }
    }

    fn instruction(&mut self, inst: &Inst, locals: &Locals) {
        let step = match inst.op() {
            Op::Function | Op::Undef => None,
            Op::Variable => self.variable(inst, locals),
            Op::FunctionParameter => {
                self.pointee(inst, locals).or_else(|| self.result(inst, locals))
            }
            Op::Store => self.store(inst, locals),
            Op::LoopMerge => {
                forbid_unrolling(self.code, inst);
                None
            }
            _ => self.result(inst, locals),
        };
        self.site.steps.extend(step);
    }

    fn new_cells(&mut self, id: Id, count: usize) -> usize {
        let first = self.replay.cell_count;
        self.replay.cell_count += count;
        self.cells.insert(id, first);
        first
    }

    fn variable(&mut self, inst: &Inst, locals: &Locals) -> Option<Step> {
        let part = locals.part(inst.result_arg()?)?;
        let sources = match inst.arg(1) {
            Some(initializer) => self.operand(initializer)?,
            None => vec![Source::Undefined; scalar_count(part.ty)?],
        };
        let first_cell = self.new_cells(part.variable, sources.len());
        Some(Step { first_cell, sources, result: None })
    }

    /// Records once what a parameter of [`Locals`] points to.
    fn pointee(&mut self, inst: &Inst, locals: &Locals) -> Option<Step> {
        let part = locals.part(inst.result_arg()?)?;
        let ty = self.module.spell(part.ty.id());
        let pointer = self.module.spell(part.variable);
        let value = self.code.value(format_args!("OpLoad {ty} {pointer}"));
        let recorded = self.words.add(self.code, &value, part.ty);
        let sources: Vec<Source> = recorded.into_iter().map(Source::Recorded).collect();
        let first_cell = self.new_cells(part.variable, sources.len());
        Some(Step { first_cell, sources, result: None })
    }

    fn store(&mut self, inst: &Inst, locals: &Locals) -> Option<Step> {
        let part = locals.part(inst.arg(0)?)?;
        let first_cell = self.cells.get(&part.variable)? + part.first;
        Some(Step { first_cell, sources: self.operand(inst.arg(1)?)?, result: None })
    }

    fn result(&mut self, inst: &Inst, locals: &Locals) -> Option<Step> {
        let id = inst.result()?;
        let ty = self.module.result_type(inst)?;
        let count = scalar_count(ty)?;
        // A conversion with its own rounding mode may be used by stores alone.
        if self.module.has_decoration(id, Decoration::FPRoundingMode) {
            return None;
        }
        let sources = match self.moved(inst, count, locals) {
            Some(sources) if sources.len() == count => sources,
            _ => self.record(id, ty),
        };
        let first_cell = self.new_cells(id, count);
        Some(Step { first_cell, sources, result: Some(self.module.spell(id)) })
    }

    fn record(&mut self, id: Id, ty: Ty) -> Vec<Source> {
        let recorded = self.words.add(self.code, &self.module.spell(id), ty);
        recorded.into_iter().map(Source::Recorded).collect()
    }

    /// The scalars of an operand. A specialization constant is recorded, since the driver computes
    /// it.
    fn operand(&mut self, arg: Arg) -> Option<Vec<Source>> {
        let id = arg.id()?;
        let ty = self.module.type_of(id)?;
        let count = scalar_count(ty)?;
        if let Some(&first) = self.cells.get(&id) {
            return Some((first..first + count).map(Source::Cell).collect());
        }
        let op = self.module.def(id)?.op();
        if op == Op::Undef {
            return Some(vec![Source::Undefined; count]);
        }
        if FIXED_CONSTANTS.contains(&op)
            && let Some(scalars) = self.constants.bits(id)
        {
            let source = |bits: Option<u64>| bits.map_or(Source::Undefined, Source::Constant);
            return Some(scalars.into_iter().map(source).collect());
        }
        Some(self.record(id, ty))
    }

    /// The scalars of some operands, one after another.
    fn operands<'i>(&mut self, args: impl Iterator<Item = Arg<'i>>) -> Option<Vec<Source>> {
        let mut sources = Vec::new();
        for arg in args {
            sources.extend(self.operand(arg)?);
        }
        Some(sources)
    }

    /// The `count` scalars of a result, if its instruction only moves them.
    fn moved(&mut self, inst: &Inst, count: usize, locals: &Locals) -> Option<Vec<Source>> {
        match inst.op() {
            Op::Load => {
                let part = locals.part(inst.arg(0)?)?;
                let first = self.cells.get(&part.variable)? + part.first;
                Some((first..first + count).map(Source::Cell).collect())
            }
            Op::CopyObject | Op::CopyLogical | Op::CompositeConstruct => {
                self.operands(inst.args_from(0))
            }
            Op::CompositeExtract => {
                let composite = inst.arg(0)?;
                let first = self.first_scalar(composite)?;
                Some(self.operand(composite)?.get(first..first + count)?.to_vec())
            }
            Op::CompositeInsert => {
                let composite = inst.arg(1)?;
                let first = self.first_scalar(composite)?;
                let object = self.operand(inst.arg(0)?)?;
                let mut sources = self.operand(composite)?;
                sources.get_mut(first..first + object.len())?.copy_from_slice(&object);
                Some(sources)
            }
            Op::VectorShuffle => {
                let both = self.operands(inst.args_from(0).take(2))?;
                let components = inst.args_from(2).filter_map(Arg::word);
                let pick = |index| both.get(index as usize).copied().unwrap_or(Source::Undefined);
                Some(components.map(pick).collect())
            }
            _ => None,
        }
    }

    /// The index of the first scalar that the literals after a composite operand select.
    fn first_scalar(&self, composite: Arg) -> Option<usize> {
        let mut ty = self.module.type_at(composite)?;
        let mut first = 0;
        for index in composite.following() {
            let index = index.word()?.into();
            first += scalars_before(ty, index)?;
            ty = ty.child(index)?;
        }
        Some(first)
    }
}

/// A driver would compile the probes of an unrolled loop once for each turn.
fn forbid_unrolling(code: &mut Code, loop_merge: &Inst) {
    let module = code.writer.module;
    let labels = loop_merge.args_from(0).filter_map(Arg::id);
    let labels: Vec<String> = labels.map(|label| module.spell(label)).collect();
    code.line(format_args!("OpLoopMerge {} DontUnroll", labels.join(" ")));
    code.put_instead_of(loop_merge);
}
