//! A definition dominates its uses, and `OpPhi` has one input for each predecessor.

use std::ops::Range;

use smallvec::SmallVec;
use spvasm_semantics::{Branches, FunctionPart, Key};

use super::demands::globals_end;
use super::flow::Flow;
use crate::rules::prelude::*;

/// The uses of values in one function.
struct Uses<'c, 'a> {
    flow: Flow<'c, 'a>,
    keys: &'c Range<Key>,
    globals_end: Key,
}

/// Checks the part of a function that lies in a chunk.
pub(crate) fn check_dominance(
    cx: &Cx<'_>,
    code: &[Inst],
    part: &FunctionPart,
    branches: &Branches,
) {
    let flow = Flow { cx, function: part.function, branches };
    let uses = Uses { flow, keys: &part.keys, globals_end: globals_end(cx.db(), cx.id()) };
    for inst in code {
        let Some(block) = branches.labels.block_at(inst.key()) else { continue };
        if !inst.is_whole() {
            continue;
        }
        if inst.op() == Op::Phi {
            uses.phi(inst, block).keep_going();
            continue;
        }
        for arg in inst.args_from(0) {
            uses.available(arg, block, None).keep_going();
        }
    }
}

impl<'a> Uses<'_, 'a> {
    /// Checks that an operand is available in `block`, which for an input of `OpPhi` is the
    /// `parent` that it comes from.
    fn available(&self, arg: Arg<'a>, block: u32, parent: Option<Arg<'a>>) -> Checked {
        let Flow { cx, branches, .. } = self.flow;
        let def = cx.definition(arg)?;
        if def.key() <= self.globals_end || matches!(def.op(), Op::Label | Op::Function) {
            return Ok(());
        }
        if !self.keys.contains(&def.key()) {
            return self.belongs_elsewhere(arg, def, block);
        }
        // Only an input of `OpPhi` may be defined later. Any other such use has its own finding.
        let is_defined_before_block = def.key() < branches.labels.key(block);
        if !is_defined_before_block && parent.is_none() {
            return Ok(());
        }
        // A parameter is in no block, and dominates them all.
        let Some(home) = branches.labels.block_at(def.key()) else { return Ok(()) };
        let is_checked = branches.is_sound && branches.dominators.reaches(block);
        if !is_checked || branches.dominators.dominates(home, block) {
            return Ok(());
        }
        let message = format!(
            "{} is defined in {}, but {} can be reached without passing there",
            cx.show_arg(arg),
            self.flow.name(home),
            self.flow.name(block)
        );
        let using_block = parent.map_or_else(|| self.flow.label(block), Place::from);
        cx.error(code::DOMINANCE, arg, message)
            .defined(arg)
            .related(using_block, "this block")
            .help("define it in a block that every path passes, or choose a value with `OpPhi`")
            .emit_and_stop()
    }

    /// Reports an operand that another function defines.
    fn belongs_elsewhere(&self, arg: Arg<'a>, def: &Inst, block: u32) -> Checked {
        let cx = self.flow.cx;
        let owner = cx.function_at(def.key()).or_missing()?.header(cx.db());
        let message =
            format!("{} belongs to the function {}", cx.show_arg(arg), cx.show(owner.result_id()?));
        cx.error(code::DOMINANCE, arg, message)
            .defined(arg)
            .related(owner, "in this function")
            .related(self.flow.label(block), "used in this block")
            .help("pass it as an argument")
            .emit_and_stop()
    }

    fn phi(&self, inst: &'a Inst, block: u32) -> Checked {
        let Flow { cx, branches, .. } = self.flow;
        if block == 0 {
            let message =
                "`OpPhi` cannot stand in a function's first block, which has no predecessors";
            return cx.error(code::PHI_PREDECESSORS, inst, message).emit_and_stop();
        }
        if !branches.is_sound {
            return Ok(());
        }
        let predecessors = branches.predecessors.from(block);
        let mut inputs = SmallVec::<[Option<Arg<'a>>; 4]>::from_elem(None, predecessors.len());
        let values = inst.args_from(0).step_by(2);
        let parents = inst.args_from(1).step_by(2);
        for (value, parent) in values.zip(parents) {
            let from = branches.labels.block(parent.required_id()?).or_poisoned()?;
            let Ok(at) = predecessors.binary_search(&from) else {
                let message =
                    format!("{} does not branch to {}", cx.show_arg(parent), self.flow.name(block));
                let branch = self.flow.block(from).terminator.or_missing()?;
                let error = cx.error(code::PHI_PREDECESSORS, parent, message);
                return error.related(branch, "it ends here").emit_and_stop();
            };
            if let Some(first) = inputs[at] {
                let message = format!("{} has two inputs", cx.show_arg(parent));
                let error = cx.error(code::PHI_PREDECESSORS, parent, message);
                return error.related(first, "the first").emit_and_stop();
            }
            inputs[at] = Some(parent);
            if branches.dominators.reaches(block) {
                self.available(value, from, Some(parent)).keep_going();
            }
        }
        let Some(without_input) = inputs.iter().position(Option::is_none) else { return Ok(()) };
        let missing = predecessors[without_input];
        let message = format!(
            "`OpPhi` has no value for the branch from {} to {}",
            self.flow.name(missing),
            self.flow.name(block)
        );
        cx.error(code::PHI_PREDECESSORS, inst, message)
            .related(self.flow.edge(missing, block), "this branch")
            .emit_and_stop()
    }
}
