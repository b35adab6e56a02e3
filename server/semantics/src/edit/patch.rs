//! Reads a chunk again after a small edit, and parses only the instructions around that.
//!
//! Parsing all of a chunk would be a third of a keystroke.

use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_tree::{SyntaxError, TextRange, TextSize};

use super::draft::{Draft, DraftError};
use super::split::Splitter;
use crate::db::imports::Imports;
use crate::db::inputs::count_before;
use crate::db::state::Summary;
use crate::inst::{Arg, Inst, Key};

/// How many instructions are parsed on each side of an edit. The first may be the one that is
/// edited, and the second can join it or part from it.
const MARGIN: usize = 2;

/// A chunk as it was before an edit.
pub(super) struct OldChunk<'a> {
    pub length: TextSize,
    pub code: &'a [Inst],
    pub errors: &'a [(Key, SyntaxError)],
    pub summary: &'a Summary,
}

/// A chunk's text after an edit.
pub(super) struct Edited<'t> {
    /// The chunk, and what follows it.
    pub text: &'t str,
    /// Where the chunk ends in that.
    pub length: TextSize,
    /// The part of the old chunk that was replaced.
    pub replaced: TextRange,
}

/// The draft of an edited chunk, or `None` if the edit may reach further than its neighbours.
pub(super) fn patch<'t>(
    splitter: Splitter,
    old: &OldChunk<'_>,
    edited: &Edited<'t>,
    imports: &Imports,
) -> Option<Draft<'t>> {
    let parsed = old.around(edited.replaced)?;
    let has_import = old.code[parsed.clone()].iter().any(|inst| inst.op() == Op::ExtInstImport);
    if has_import || old.summary.has_unclosed_string {
        return None;
    }
    let start = old.summary.spans[parsed.start].start();
    let old_end = old.summary.spans[parsed.end].start();
    let new_end = edited.length - (old.length - old_end);

    let run = splitter.split(edited.text, start.into()..new_end.into(), imports.clone());
    if run.end != usize::from(new_end) || run.ends_module {
        return None;
    }
    let [middle] = <[Draft<'_>; 1]>::try_from(run.drafts).ok()?;
    if middle.summary.has_unclosed_string || !middle.summary.imports.is_empty() {
        return None;
    }
    let count = old.code.len() - parsed.len() + middle.len();
    if count != old.code.len() && !splitter.is_good_size(count) {
        return None;
    }

    let mut draft = Draft { text: &edited.text[..edited.length.into()], ..Draft::default() };
    draft.code.reserve(count);
    draft.summary.spans.reserve(count);
    draft.summary.imports.clone_from(&old.summary.imports);
    draft.summary.sets.clone_from(&old.summary.sets);
    let before = Kept { instructions: 0..parsed.start, text: TextRange::up_to(start) };
    let after = Kept {
        instructions: parsed.end..old.code.len(),
        text: TextRange::new(old_end, old.length),
    };
    append_kept(&mut draft, old, before, TextSize::new(0));
    append_parsed(&mut draft, middle, start);
    append_kept(&mut draft, old, after, new_end);
    draft.measure();
    Some(draft)
}

impl OldChunk<'_> {
    /// The indexes of the instructions that an edit to a range can change. There is one after them.
    fn around(&self, range: TextRange) -> Option<Range<usize>> {
        let spans = &self.summary.spans;
        let before = spans.partition_point(|span| span.start() < range.start());
        let touched = spans.partition_point(|span| span.start() <= range.end());
        let indexes = before.checked_sub(MARGIN)?..touched + MARGIN - 1;
        if indexes.end < spans.len() { Some(indexes) } else { None }
    }
}

/// A part of the old chunk that stays as it is.
struct Kept {
    instructions: Range<usize>,
    text: TextRange,
}

/// `start` is where the part stands in the new text.
fn append_kept(draft: &mut Draft<'_>, old: &OldChunk<'_>, kept: Kept, start: TextSize) {
    let moved = |range: &TextRange| *range - kept.text.start() + start;
    let remarks = old.summary.remarks.iter().filter(|&&range| kept.text.contains_range(range));
    draft.summary.remarks.extend(remarks.map(moved));
    draft.summary.spans.extend(old.summary.spans[kept.instructions.clone()].iter().map(moved));
    for (key, error) in old.errors {
        let index = count_before(old.code, *key);
        if kept.instructions.contains(&index) {
            let instruction = draft.len() + index - kept.instructions.start;
            draft.errors.push(DraftError { instruction, error: error.clone() });
        }
    }
    for inst in &old.code[kept.instructions] {
        draft.code.push(inst.clone());
        for id in inst.operands().filter_map(Arg::id) {
            draft.summary.mentioned.insert(id);
        }
    }
}

/// `start` is where the text of `parsed` stands in that of `draft`.
fn append_parsed(draft: &mut Draft<'_>, parsed: Draft<'_>, start: TextSize) {
    let first_instruction = draft.len();
    let moved = |range: &TextRange| *range + start;
    draft.summary.remarks.extend(parsed.summary.remarks.iter().map(moved));
    draft.summary.spans.extend(parsed.summary.spans.iter().map(moved));
    for set in parsed.summary.sets {
        if !draft.summary.sets.contains(&set) {
            draft.summary.sets.push(set);
        }
    }
    draft.code.extend(parsed.code);
    draft.unnumbered = first_instruction..draft.len();
    draft.names = parsed.names;
    draft.definitions = parsed.definitions;
    for DraftError { instruction, error } in parsed.errors {
        draft.errors.push(DraftError { instruction: first_instruction + instruction, error });
    }
}
