//! Calls that end some invocations, so that the others go on without them.

use spvasm_grammar::{ExecutionModel, Op};

use super::calls::Output;
use super::sinks::summaries;
use super::tracer::{Node, Tracer};
use crate::db::Db;
use crate::db::inputs::Function;
use crate::flow::Cfg;
use crate::flow::functions::called_by;
use crate::inst::{Inst, Key};
use crate::module::Module;

/// How many such calls of one function are followed. Each costs a walk over the graph.
const MOST_CALLS: usize = 16;

#[derive(Debug, PartialEq, Eq)]
struct KillingCall {
    inst: Inst,
    block: u32,
    /// For each block, whether it can start after the call.
    is_later: Vec<bool>,
}

fn killing_blocks(cfg: &Cfg) -> impl Iterator<Item = u32> {
    cfg.dominators.order().iter().copied().filter(|&block| {
        let terminator = cfg.blocks[block as usize].terminator.as_ref();
        terminator.is_some_and(|inst| matches!(inst.op(), Op::Kill | Op::TerminateInvocation))
    })
}

/// It is asked only of a callee, so these queries nest to a bounded depth and in no cycle.
#[salsa::tracked(returns(copy))]
fn may_kill(db: &dyn Db, function: Function) -> bool {
    killing_blocks(function.cfg(db)).next().is_some() || !killing_calls(db, function).is_empty()
}

#[salsa::tracked(returns(deref))]
fn killing_calls(db: &dyn Db, function: Function) -> Vec<KillingCall> {
    let module = Module::new(db, function.module(db));
    let mut found = Vec::new();
    if !function.entry_points(db).any(|entry| entry.model == ExecutionModel::Fragment) {
        return found;
    }
    let calls = summaries(db, function).flat_map(|summary| &summary.calls);
    let kills = |call: &&Inst| called_by(module, call).is_some_and(|callee| may_kill(db, callee));
    for call in calls.filter(kills).take(MOST_CALLS) {
        let cfg = function.cfg(db);
        let Some(block) = cfg.block_at(call.key()) else { continue };
        let mut is_later = vec![false; cfg.blocks.len()];
        for &successor in cfg.successors.from(block) {
            cfg.successors.search(successor, &mut is_later, |_, _| (), |_| ());
        }
        if cfg.dominators.reaches(block) {
            found.push(KillingCall { inst: call.clone(), block, is_later });
        }
    }
    found
}

impl Tracer<'_> {
    /// Depends on who survives the calls that can come before an instruction of a block.
    pub(super) fn depend_on_surviving(&mut self, block: u32, key: Key) {
        for (call, index) in killing_calls(self.module.db, self.function).iter().zip(0..) {
            if call.is_later[block as usize] || (call.block == block && call.inst.key() < key) {
                self.depend_on(Node::Survival(index));
            }
        }
    }

    /// Depends on whether the function ends an invocation.
    pub(super) fn depend_on_kills(&mut self) {
        for block in killing_blocks(self.cfg) {
            self.depend_on(Node::Control { block, within: 0 });
        }
        for index in 0..killing_calls(self.module.db, self.function).len() as u32 {
            self.depend_on(Node::Survival(index));
        }
    }

    pub(super) fn expand_survival(&mut self, index: u32) -> Option<()> {
        let call = &killing_calls(self.module.db, self.function)[index as usize];
        self.depend_on(Node::Control { block: call.block, within: 0 });
        self.depend_on_output(&call.inst, Output::Kills, call.block)
    }
}
