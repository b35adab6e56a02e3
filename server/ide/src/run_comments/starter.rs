//! The action that writes the `;!` comments that a module needs to run.

use spvasm_grammar::Op;
use spvasm_semantics::{Encoding, Module, Snapshot, TextSize};
use spvasm_tree::Edit;

use super::comment::comment_at;

/// Whether the action is offered at an offset: in a `;!` comment or on an entry point's line, if it
/// would write.
pub fn invites_starter(snapshot: &Snapshot, offset: TextSize) -> bool {
    let line = snapshot.line_range(snapshot.position(offset, Encoding::Utf8).line);
    let is_on_entry_point = snapshot.inst_before(line.end()).is_some_and(|(inst, ..)| {
        inst.op() == Op::EntryPoint && line.contains_range(snapshot.range(inst))
    });
    let is_here = is_on_entry_point || comment_at(snapshot, line.end()).is_some();
    is_here && starter(snapshot.piece_at(offset).module()).is_some()
}

/// Inserts, above the first instruction, the statements that a module's comments lack.
pub fn starter(module: Module) -> Option<Edit> {
    spvasm_script::starter(module, None)
}
