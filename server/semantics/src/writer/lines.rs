//! The lines that an instruction stands on, and the comments that go with it.

use spvasm_tree::comments::STATEMENT_PREFIX;
use spvasm_tree::{TextRange, TextSize};

use super::style::LINE_BREAKS;
use crate::inst::Inst;
use crate::module::Module;

/// The spaces and comments on one side of an instruction.
struct Gap {
    text: String,
    /// Whether it reaches the start or the end of the module, and not another instruction.
    is_outermost: bool,
}

/// From an instruction's first token to its last.
pub(super) fn extent(module: Module<'_>, inst: &Inst) -> TextRange {
    module.db().range(inst.whole_place())
}

fn gap_before(module: Module<'_>, inst: &Inst) -> Gap {
    let previous = module.above(inst.key()).next();
    let start = match previous {
        Some(previous) => extent(module, previous).end(),
        None => module.range().start(),
    };
    let text = module.db().slice(TextRange::new(start, extent(module, inst).start()));
    Gap { text, is_outermost: previous.is_none() }
}

fn gap_after(module: Module<'_>, inst: &Inst) -> Gap {
    let next = module.below(inst.key()).next();
    let end = match next {
        Some(next) => extent(module, next).start(),
        None => module.range().end(),
    };
    let text = module.db().slice(TextRange::new(extent(module, inst).end(), end));
    Gap { text, is_outermost: next.is_none() }
}

/// Where the last line of the gap before an instruction starts, unless another instruction is on
/// it.
fn last_line_start(gap: &Gap) -> Option<usize> {
    match gap.text.rfind(LINE_BREAKS) {
        Some(line_break) => Some(line_break + 1),
        None if gap.is_outermost => Some(0),
        None => None,
    }
}

/// The spaces before an instruction, if it is the first on its line.
pub(super) fn indent(module: Module<'_>, inst: &Inst) -> Option<String> {
    let gap = gap_before(module, inst);
    let start = last_line_start(&gap)?;
    Some(gap.text[start..].to_owned())
}

/// Where the line above `line_start` starts, if it holds only a plain comment.
fn comment_line_above(text: &str, line_start: usize) -> Option<usize> {
    let before = &text[..line_start];
    let above = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(LINE_BREAKS))?;
    let start = above.rfind(LINE_BREAKS)? + 1;
    let line = above[start..].trim_ascii();
    if line.is_empty() || line.starts_with(STATEMENT_PREFIX) {
        return None;
    }
    Some(start)
}

/// Where an instruction's lines start, with the comments right above it.
///
/// The comments that head the module belong to no instruction.
pub(super) fn top(module: Module<'_>, inst: &Inst) -> Option<TextSize> {
    let gap = gap_before(module, inst);
    let mut top = last_line_start(&gap)?;
    if !gap.is_outermost {
        while let Some(start) = comment_line_above(&gap.text, top) {
            top = start;
        }
    }
    Some(extent(module, inst).start() - TextSize::of(&gap.text[top..]))
}

/// Where an instruction's last line ends, with its line break, unless another instruction shares
/// it.
pub(super) fn bottom(module: Module<'_>, inst: &Inst) -> Option<TextSize> {
    let gap = gap_after(module, inst);
    let length = match gap.text.find(LINE_BREAKS) {
        Some(at) if gap.text[at..].starts_with("\r\n") => at + 2,
        Some(at) => at + 1,
        None if gap.is_outermost => gap.text.len(),
        None => return None,
    };
    Some(extent(module, inst).end() + TextSize::of(&gap.text[..length]))
}

/// An instruction's whole lines and the comments above it, unless it shares a line with another.
pub(super) fn with_comments(module: Module<'_>, inst: &Inst) -> Option<TextRange> {
    Some(TextRange::new(top(module, inst)?, bottom(module, inst)?))
}

/// An instruction's whole lines if nothing else is on them, or else it and the spaces after it.
pub(super) fn range_to_remove(module: Module<'_>, inst: &Inst) -> TextRange {
    let extent = extent(module, inst);
    let gap = gap_after(module, inst);
    let after_spaces = gap.text.trim_start_matches([' ', '\t']);
    if !after_spaces.starts_with(';')
        && let Some(indent) = indent(module, inst)
        && let Some(bottom) = bottom(module, inst)
    {
        return TextRange::new(extent.start() - TextSize::of(&indent), bottom);
    }
    let spaces = TextSize::of(&gap.text) - TextSize::of(after_spaces);
    TextRange::new(extent.start(), extent.end() + spaces)
}
