//! Reads a whole text on every core, and lexes it once.
//!
//! Only a parse from the start can tell where instructions begin, since a string may span lines.
//! So the text is cut into segments at guessed starts, and each is parsed by itself. A guess is
//! confirmed when the segment before it ends exactly there; otherwise that part is parsed again.

use std::ops::Range;

use spvasm_tree::{Instructions, starts_module};

use super::draft::Draft;
use super::split::Splitter;
use crate::db::imports::Imports;
use crate::parallel;

/// The chunks of a text, module by module. There is at least one module, and one chunk in each.
pub(super) fn read_modules<'t>(splitter: Splitter, text: &'t str) -> Vec<Vec<Draft<'t>>> {
    let mut segments = guess_segments(text, splitter.most_bytes());
    // Imports stand at the top, so the first segment's are most likely those that the others need.
    let first = splitter.split(text, segments.remove(0), Imports::default());
    let guessed = parallel::map(segments.clone(), |segment| {
        splitter.split(text, segment, first.imports.clone())
    });

    let mut modules = vec![Vec::new()];
    add_drafts(&mut modules, first.drafts);
    let mut reached = first.end;
    let mut ends_module = first.ends_module;
    for (segment, mut run) in segments.into_iter().zip(guessed) {
        if reached >= segment.end {
            continue;
        }
        if reached != segment.start {
            run = splitter.split(text, reached..segment.end, first.imports.clone());
        }
        run.drafts[0].starts_module = ends_module;
        add_drafts(&mut modules, run.drafts);
        reached = run.end;
        ends_module = run.ends_module;
    }
    modules
}

fn add_drafts<'t>(modules: &mut Vec<Vec<Draft<'t>>>, drafts: Vec<Draft<'t>>) {
    for draft in drafts {
        match modules.last_mut() {
            Some(module) if !draft.starts_module => module.push(draft),
            _ => modules.push(vec![draft]),
        }
    }
}

/// Cuts a text into at least one segment of about `size` bytes.
fn guess_segments(text: &str, size: usize) -> Vec<Range<usize>> {
    let mut segments = Vec::new();
    let mut start = 0;
    // The other cores wait for the first segment, so it is short.
    let mut length = size / 8;
    while let Some(next) = guess_start(text, start + length, size) {
        segments.push(start..next);
        start = next;
        length = size;
    }
    segments.push(start..text.len());
    segments
}

/// Where a chunk can probably start, after the offset `from`.
fn guess_start(text: &str, from: usize, reach: usize) -> Option<usize> {
    let rest = text.as_bytes().get(from..)?;
    // The best place is after a function. Else it is after a line, since no comment is open there.
    // A text may be one long line, though.
    let near = &rest[..rest.len().min(reach)];
    let gap = memchr::memmem::find(&near[..near.len() / 4], b"OpFunctionEnd")
        .or_else(|| memchr::memchr2(b'\n', b'\r', near))
        .or_else(|| memchr::memchr(b' ', rest))?;
    let mut instructions = Instructions::new(&text[from + gap..]);
    // What comes first may be the rest of an instruction that began earlier.
    instructions.advance();
    let (trivia, tokens) = instructions.advance();
    let first_token = tokens.first()?.offset;
    Some(from + gap + starts_module(trivia).unwrap_or(first_token) as usize)
}
