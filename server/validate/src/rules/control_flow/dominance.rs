//! A definition dominates its uses, and `OpPhi` has one input for each predecessor.

use smallvec::SmallVec;
use spvasm_semantics::{Cfg, Chunk, Key};

use super::graph::{block_name, edge_place};
use crate::rules::prelude::*;

/// A function being checked.
struct Flow<'c, 'a> {
    cx: &'c Cx<'a>,
    cfg: &'a Cfg,
    keys: &'a std::ops::Range<Key>,
    /// Where the module's first function begins. Whatever is defined before is global.
    globals_end: Key,
}

/// Checks the part of a function that lies in a chunk.
pub(crate) fn check_dominance(cx: &Cx<'_>, chunk: Chunk, function: Function) {
    let db = cx.db();
    let code = function.code_in(cx.db(), chunk);
    let globals_end = cx.functions().first().map_or(Key::default(), |first| first.header(db).key());
    let flow = Flow { cx, cfg: function.cfg(db), keys: function.keys(db), globals_end };
    let mut block = code.first().and_then(|first| flow.cfg.block_at(first.key()));
    for (at, inst) in code.iter().enumerate() {
        if inst.op() == Op::Label && at > 0 {
            block = Some(block.map_or(0, |last| last + 1));
        }
        let Some(block) = block else { continue };
        if !inst.is_whole() {
            continue;
        }
        if inst.op() == Op::Phi {
            flow.phi(inst, block).keep_going();
            continue;
        }
        for arg in inst.args_from(0) {
            flow.reaches(arg, block, None).keep_going();
        }
    }
}

impl<'a> Flow<'_, 'a> {
    /// Checks that an operand is available in `block`, which for an input of `OpPhi` is the
    /// `parent` that it comes from.
    #[inline]
    fn reaches(&self, arg: Arg<'a>, block: u32, parent: Option<Arg<'a>>) -> Checked {
        let Flow { cx, cfg, .. } = *self;
        let def = cx.definition(arg)?;
        if def.key() <= self.globals_end || matches!(def.op(), Op::Label | Op::Function) {
            return Ok(());
        }
        if !self.keys.contains(&def.key()) {
            let owner = cx.function_at(def.key()).or_missing()?.header(cx.db());
            let message = format!(
                "{} belongs to the function {}",
                cx.show_arg(arg),
                cx.show(owner.result_id()?)
            );
            let error = cx
                .error(code::DOMINANCE, arg, message)
                .defined(arg)
                .related(owner, "in this function");
            let error =
                error.related(cfg.blocks[block as usize].label.name_place(), "used in this block");
            return error.help("pass it as an argument").emit_and_stop();
        }
        // Most values are used in their own block, which takes no search. A use above its
        // definition has its own finding.
        let is_above = def.key() < cfg.blocks[block as usize].label.key();
        if !is_above && parent.is_none() {
            return Ok(());
        }
        // A parameter is in no block, and dominates them all.
        let Some(home) = cfg.block_at(def.key()) else { return Ok(()) };
        let is_checked = cfg.is_sound && cfg.dominators.reaches(block);
        if !is_checked || cfg.dominators.dominates(home, block) {
            return Ok(());
        }
        let value = cx.show_arg(arg);
        let from = block_name(cx, cfg, home);
        let to = block_name(cx, cfg, block);
        let error = cx.error(
            code::DOMINANCE,
            arg,
            format!("{value} is defined in {from}, but {to} can be reached without passing there"),
        );
        let error = error.defined(arg).related(
            parent.map_or(cfg.blocks[block as usize].label.name_place(), Place::from),
            "this block",
        );
        error
            .help("define it in a block that every path passes, or choose a value with `OpPhi`")
            .emit_and_stop()
    }

    fn phi(&self, inst: &'a Inst, block: u32) -> Checked {
        let Flow { cx, cfg, .. } = *self;
        if block == 0 {
            let message =
                "`OpPhi` cannot stand in a function's first block, which has no predecessors";
            return cx.error(code::PHI_PREDECESSORS, inst, message).emit_and_stop();
        }
        // The graph lists predecessors in ascending order.
        if !cfg.is_sound {
            return Ok(());
        }
        let predecessors = cfg.predecessors.from(block);
        let mut inputs = SmallVec::<[Option<Arg<'a>>; 4]>::from_elem(None, predecessors.len());
        for (value, parent) in inst.args_from(0).step_by(2).zip(inst.args_from(1).step_by(2)) {
            let from = cfg.block(parent.required_id()?).or_poisoned()?;
            let Ok(at) = predecessors.binary_search(&from) else {
                let message = format!(
                    "{} does not branch to {}",
                    cx.show_arg(parent),
                    block_name(cx, cfg, block)
                );
                let branch = cfg.blocks[from as usize].terminator.as_ref().or_missing()?;
                return cx
                    .error(code::PHI_PREDECESSORS, parent, message)
                    .related(branch, "it ends here")
                    .emit_and_stop();
            };
            if let Some(first) = inputs[at].replace(parent) {
                return cx
                    .error(
                        code::PHI_PREDECESSORS,
                        parent,
                        format!("{} has two inputs", cx.show_arg(parent)),
                    )
                    .related(first, "the first")
                    .emit_and_stop();
            }
            if cfg.dominators.reaches(block) {
                self.reaches(value, from, Some(parent)).keep_going();
            }
        }
        let missing = predecessors[inputs.iter().position(Option::is_none).or_missing()?];
        let message = format!(
            "`OpPhi` has no value for the branch from {} to {}",
            block_name(cx, cfg, missing),
            block_name(cx, cfg, block)
        );
        cx.error(code::PHI_PREDECESSORS, inst, message)
            .related(edge_place(cfg, missing, block), "this branch")
            .emit_and_stop()
    }
}
