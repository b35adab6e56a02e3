//! The last trace's values, as inlay hints and hovers.

use std::sync::Arc;

use lsp_types::{InlayHint, InlayHintLabel};
use spvasm_grammar::{Op, counted};
use spvasm_ide::run_comments::range;
use spvasm_run::{Trace, TracedValue};
use spvasm_script::Span;
use spvasm_semantics::{TextRange, TextSize};

use crate::lsp::file::File;
use crate::lsp::threads::lock;

/// How many of a loop's first iterations a hover lists, and how many of its last.
const FIRST_LISTED: usize = 48;
const LAST_LISTED: usize = 4;

fn last_trace(file: &File) -> Option<Arc<Trace>> {
    lock(&file.revision.marks).shown_trace()
}

fn chosen_turn(file: &File) -> Option<usize> {
    lock(&file.revision.marks).turn.map(usize::from)
}

/// The traced values within a range, each after its instruction.
pub fn hints(file: &File, within: TextRange) -> Vec<InlayHint> {
    if file.session.preferences.inlay_hints.trace == Some(false) {
        return Vec::new();
    }
    let Some(trace) = last_trace(file) else { return Vec::new() };
    let mut convert = file.lsp_ranges();
    let turn = chosen_turn(file);
    let mut hints = Vec::new();
    for value in &trace.values {
        let end = range(&value.span).end();
        if !within.contains_inclusive(end) {
            continue;
        }
        let values = match turn {
            Some(turn) => trace.at_turn(value, turn),
            None => trace.summary(value),
        };
        let label = match &value.source_name {
            Some(name) => format!("{name} = {values}"),
            None => format!("= {values}"),
        };
        hints.push(InlayHint {
            position: convert(TextRange::empty(end)).end,
            label: InlayHintLabel::String(label),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        });
    }
    hints
}

/// Markdown on what the last trace recorded of the id at an offset.
pub fn hover(file: &File, offset: TextSize) -> Option<String> {
    let trace = last_trace(file)?;
    let hit = file.hit(offset)?;
    let id = hit.arg?.id()?;
    let definition = hit.module.def(id)?;
    let is_label = definition.op() == Op::Label;
    let place = file.range(definition);
    let holds_definition = |span: &Span| range(span).contains_range(place);

    let [x, y, z] = trace.invocation;
    let mut subject = format!("Invocation {x},{y},{z}");
    if trace.cut {
        subject += ", until the record was cut,";
    }
    if let Some(value) = trace.values.iter().find(|value| holds_definition(&value.span)) {
        let count = counted(value.times, "value");
        return Some(format!(
            "{subject} computed {count}:\n\n{}",
            value_list(&trace, value, chosen_turn(file))
        ));
    }
    let block = trace.blocks.iter().find(|block| holds_definition(&block.span))?;
    if block.count == 0 {
        Some(format!("{subject} did not enter this block."))
    } else if is_label {
        Some(format!("{subject} entered this block {}.", counted(block.count, "time")))
    } else {
        None
    }
}

/// An indented code block. A member's name could close a fenced one.
fn value_list(trace: &Trace, value: &TracedValue, turn: Option<usize>) -> String {
    if let Some(turn) = trace.turn {
        return format!("    {}\n", trace.at_turn(value, turn));
    }
    let count = value.count();
    if count == 1 {
        return format!("    {}\n", trace.nth(value, 0));
    }
    let width = count.to_string().len();
    let rows = |iterations: std::ops::Range<usize>| -> String {
        iterations.map(|n| format!("    {:>width$}: {}\n", n + 1, trace.nth(value, n))).collect()
    };
    if count <= FIRST_LISTED + LAST_LISTED {
        return rows(0..count);
    }
    if let Some(turn) = turn {
        let start = turn.saturating_sub(FIRST_LISTED / 2).min(count - FIRST_LISTED);
        return rows(start..start + FIRST_LISTED);
    }
    format!("{}    ...\n{}", rows(0..FIRST_LISTED), rows(count - LAST_LISTED..count))
}
