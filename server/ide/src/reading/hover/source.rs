//! The part of a hover that shows the source line that an instruction was compiled from.

use spvasm_grammar::Kind;
use spvasm_semantics::Hit;
use spvasm_semantics::debug_info::SourcePosition;

use crate::navigating::origin::Origin;
use crate::navigating::source_files::SourceFiles;
use crate::support::markdown::{block, code};

/// The paragraphs for an instruction's opcode or result, or for any token of an `OpLine`.
///
/// The hover on an operand is about what that names, which may come from another line.
pub(super) fn paragraphs(hit: Hit<'_>, files: &SourceFiles) -> Option<Vec<String>> {
    let is_about_instruction = hit
        .arg
        .is_none_or(|arg| matches!(arg.kind(), Kind::IdResult | Kind::LiteralExtInstInteger));
    if !is_about_instruction && SourcePosition::stated_by(hit.module, hit.inst).is_none() {
        return None;
    }
    let origin = Origin::of(hit.module, hit.inst, files)?;
    let mut paragraphs = vec![format!("Line {} of {}", origin.line, code(&origin.file))];
    if let Some(text) = &origin.text {
        paragraphs.push(block("", text));
    }
    Some(paragraphs)
}
