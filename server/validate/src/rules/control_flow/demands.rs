//! What a chunk's code demands of its functions' graphs.
//!
//! An edit to a branch changes the graph for every chunk of its function. The demands stay as they
//! were, and testing them reads no instruction, so only a chunk that fails the test is checked
//! again.

use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_semantics::{
    Arg, Branches, Chunk, Db, FunctionPart, Inst, Key, Labels, Module, ModuleId,
};

/// A value of one block is needed in another.
#[derive(PartialEq, Eq)]
struct Dominance {
    defining: u32,
    using: u32,
}

/// The blocks that an `OpPhi` takes its inputs from.
#[derive(PartialEq, Eq)]
struct Parents {
    block: u32,
    /// A part of [`Demands::parent_blocks`], in ascending order.
    range: Range<usize>,
}

/// The demands of the part of one function that lies in a chunk.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Demands {
    dominance: Vec<Dominance>,
    parents: Vec<Parents>,
    parent_blocks: Vec<u32>,
    /// Whether something may be wrong whatever the graph is.
    is_doubtful: bool,
}

impl Demands {
    pub fn of(module: Module<'_>, code: &[Inst], part: &FunctionPart, labels: &Labels) -> Demands {
        let globals_end = globals_end(module.db(), module.id());
        let demands = Demands::default();
        Gatherer { module, labels, keys: &part.keys, globals_end, demands }.gather(code)
    }

    /// If so, the code breaks no rule of dominance or of `OpPhi`.
    pub fn are_met_by(&self, branches: &Branches) -> bool {
        if self.is_doubtful {
            return false;
        }
        let dominates = |demand: &Dominance| {
            !branches.dominators.reaches(demand.using)
                || branches.dominators.dominates(demand.defining, demand.using)
        };
        let are_predecessors = |parents: &Parents| {
            *branches.predecessors.from(parents.block) == self.parent_blocks[parents.range.clone()]
        };
        self.dominance.iter().all(dominates) && self.parents.iter().all(are_predecessors)
    }
}

struct Gatherer<'a> {
    module: Module<'a>,
    labels: &'a Labels,
    keys: &'a Range<Key>,
    globals_end: Key,
    demands: Demands,
}

impl Gatherer<'_> {
    fn gather(mut self, code: &[Inst]) -> Demands {
        let mut block = None;
        for (index, inst) in code.iter().enumerate() {
            if index == 0 {
                block = self.labels.block_at(inst.key());
            } else if inst.op() == Op::Label {
                block = Some(block.map_or(0, |previous| previous + 1));
            }
            match block {
                Some(block) if inst.op() == Op::Phi => self.phi(inst, block),
                Some(block) => {
                    for arg in inst.args_from(0) {
                        self.value(arg, block);
                    }
                }
                None => {}
            }
        }
        self.demands
    }

    /// Demands that an operand is available in a block.
    #[inline]
    fn value(&mut self, arg: Arg<'_>, using: u32) {
        let Some(def) = self.module.def_of(arg) else { return };
        if def.key() <= self.globals_end || matches!(def.op(), Op::Label | Op::Function) {
            return;
        }
        if !self.keys.contains(&def.key()) {
            self.demands.is_doubtful = true;
        } else if !self.labels.holds(using, def.key())
            && let Some(defining) = self.labels.block_at(def.key())
        {
            self.demands.dominance.push(Dominance { defining, using });
        }
    }

    fn phi(&mut self, inst: &Inst, block: u32) {
        self.demands.is_doubtful |= block == 0;
        let start = self.demands.parent_blocks.len();
        let values = inst.args_from(0).step_by(2);
        let parents = inst.args_from(1).step_by(2);
        for (value, parent) in values.zip(parents) {
            let Some(from) = parent.id().and_then(|label| self.labels.block(label)) else {
                self.demands.is_doubtful = true;
                continue;
            };
            self.demands.parent_blocks.push(from);
            self.value(value, from);
        }
        let range = start..self.demands.parent_blocks.len();
        self.demands.parent_blocks[range.clone()].sort_unstable();
        self.demands.parents.push(Parents { block, range });
    }
}

/// Where the module's first function begins. Whatever is defined before is global.
///
/// It is a query so that adding another function runs no chunk's rules again.
#[salsa::tracked(returns(copy))]
pub(super) fn globals_end(db: &dyn Db, module: ModuleId) -> Key {
    let first = module.functions(db).first();
    first.map_or(Key::default(), |first| first.keys(db).start)
}

/// One for each long function of the chunk.
#[salsa::tracked(returns(deref))]
pub(crate) fn demands(db: &dyn Db, chunk: Chunk) -> Vec<Demands> {
    let module = Module::new(db, chunk.module(db));
    let mut all = Vec::new();
    for part in chunk.long_parts(db) {
        let code = part.among(chunk.code(db));
        all.push(Demands::of(module, code, part, part.function.labels(db)));
    }
    all
}
