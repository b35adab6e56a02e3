//! The snippets that split a block: an if/else, and a counted loop.

use spvasm_grammar::Op;
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Block, Id, Inst, Section, is_terminator};

use super::surroundings::Surroundings;
use crate::typing::completion::completer::Completer;
use crate::typing::cursor::Cursor;

/// How many instructions above the cursor are searched for a condition.
const CONDITION_REACH: usize = 64;

fn is_line(inst: &Inst) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine)
}

/// The block at the cursor, if it can be split there.
fn splittable_block<'a>(cursor: &Cursor<'a>) -> Option<&'a Block> {
    let module = cursor.module;
    let above = Surroundings::of(cursor).above?;
    if is_terminator(above.op()) || matches!(above.op(), Op::SelectionMerge | Op::FunctionEnd) {
        return None;
    }
    // Variables and `OpPhi`s must stay at the start of their block.
    let next = module.below(above.key()).find(|inst| inst.row().is_some() && !is_line(inst));
    if next.is_some_and(|next| next.is_variable() || next.op() == Op::Phi) {
        return None;
    }
    let cfg = module.function_at(above.key())?.cfg(module.db());
    let block = &cfg.blocks[cfg.block_at(above.key())? as usize];
    let is_past_end = block.terminator.as_ref().is_some_and(|end| end.key() < above.key());
    // A loop's header must stay one block.
    if is_past_end || block.is_loop() {
        return None;
    }
    Some(block)
}

/// Tells the `OpPhi`s after a block that they are now reached from another label.
fn redirect_phis(writer: &mut Writer<'_>, block: &Block, new_label: &str) {
    let module = writer.module;
    for successor in block.targets().filter_map(|target| module.def_of(target)) {
        let code = module.below(successor.key());
        for phi in code.take_while(|inst| inst.op() == Op::Phi || is_line(inst)) {
            for (parent, id) in phi.uses() {
                if Some(id) == block.label.result() {
                    writer.replace(parent, new_label);
                }
            }
        }
    }
}

/// The last Boolean that the block computes above the cursor.
fn latest_boolean(cursor: &Cursor<'_>) -> Option<Id> {
    let module = cursor.module;
    let above = Surroundings::of(cursor).above?;
    let recent = std::iter::once(above).chain(module.above(above.key())).take(CONDITION_REACH);
    let mut in_block = recent.take_while(|inst| inst.op() != Op::Label);
    in_block.find(|inst| module.result_type(inst).is_some_and(|ty| ty.is_bool()))?.result()
}

/// A placeholder whose text is an id.
fn placeholder(id: &str) -> String {
    format!("%${{1:{}}}", &id[1..])
}

pub(super) fn selection(completer: &mut Completer<'_>) -> Option<String> {
    let block = splittable_block(&completer.cursor)?;
    let writer = &mut completer.writer;
    let condition = match latest_boolean(&completer.cursor) {
        Some(id) => writer.module.spell(id),
        None => {
            let slot = writer.end_of(Section::Declarations);
            writer.true_constant(&slot)
        }
    };
    let condition = placeholder(&condition);
    let then = writer.fresh("then");
    let otherwise = writer.fresh("else");
    let merge = writer.fresh("end_if");
    redirect_phis(writer, block, &merge);
    Some(format!(
        "OpSelectionMerge {merge} None\n\
         OpBranchConditional {condition} {then} {otherwise}\n\
         {then} = OpLabel$0\n\
         OpBranch {merge}\n\
         {otherwise} = OpLabel\n\
         OpBranch {merge}\n\
         {merge} = OpLabel"
    ))
}

pub(super) fn counted_loop(completer: &mut Completer<'_>) -> Option<String> {
    let block = splittable_block(&completer.cursor)?;
    let writer = &mut completer.writer;
    let start = writer.module.spell(block.label.result()?);
    let slot = writer.end_of(Section::Declarations);
    let boolean = writer.bool_type(&slot);
    let uint = writer.uint_type(&slot);
    let zero = writer.integer(&slot, &uint, 0);
    let one = writer.integer(&slot, &uint, 1);
    let count = placeholder(&writer.integer(&slot, &uint, 4));
    let header = writer.fresh("loop");
    let body = writer.fresh("loop_body");
    let step = writer.fresh("loop_step");
    let merge = writer.fresh("end_loop");
    let index = writer.fresh("n");
    let more = writer.fresh("more");
    let next = writer.fresh("n_next");
    redirect_phis(writer, block, &merge);
    Some(format!(
        "OpBranch {header}\n\
         {header} = OpLabel\n\
         {index} = OpPhi {uint} {zero} {start} {next} {step}\n\
         {more} = OpULessThan {boolean} {index} {count}\n\
         OpLoopMerge {merge} {step} None\n\
         OpBranchConditional {more} {body} {merge}\n\
         {body} = OpLabel$0\n\
         OpBranch {step}\n\
         {step} = OpLabel\n\
         {next} = OpIAdd {uint} {index} {one}\n\
         OpBranch {header}\n\
         {merge} = OpLabel"
    ))
}
