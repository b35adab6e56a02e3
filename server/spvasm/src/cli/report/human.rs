//! Findings with source excerpts and carets.

use std::collections::BTreeMap;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::finding::Finding;
use super::lines::Lines;
use crate::cli::output::printable;

/// How many of a file's findings a person is shown.
const MOST_SHOWN: usize = 100;

/// Of a longer line only a part is shown, since a whole module may stand on one.
const LONGEST_LINE: usize = 2000;
/// The bytes of that part, and how many of them come before the place.
const PART_LENGTH: usize = 120;
const PART_LEAD: usize = 40;

pub fn render(name: &str, lines: &Lines<'_>, findings: &[Finding]) -> String {
    let mut out = String::new();
    for finding in shown(findings) {
        out += &Renderer::styled().render(&[group(name, lines, finding)]);
        out += "\n\n";
    }
    if findings.len() > MOST_SHOWN {
        let more = findings.len() - MOST_SHOWN;
        out += &format!(
            "{name}: {more} more findings are not shown; `spvasm check --format short` lists them\n\
             \n"
        );
    }
    out
}

/// The findings to show, in their order. Warnings get only the room that errors leave.
fn shown(findings: &[Finding]) -> Vec<&Finding> {
    let errors = findings.iter().filter(|finding| !finding.is_warning).count();
    let mut room_for_warnings = MOST_SHOWN.saturating_sub(errors);
    let mut shown = Vec::new();
    for finding in findings {
        if !finding.is_warning {
            shown.push(finding);
        } else if room_for_warnings > 0 {
            room_for_warnings -= 1;
            shown.push(finding);
        }
    }
    shown.truncate(MOST_SHOWN);
    shown
}

fn group<'a>(name: &'a str, lines: &Lines<'a>, finding: &'a Finding) -> Group<'a> {
    let level = if finding.is_warning { Level::WARNING } else { Level::ERROR };
    let title = level.primary_title(&finding.message).id(finding.code);
    let mut group = Group::with_title(title).elements(snippets(name, lines, finding));
    if let Some(source) = &finding.source {
        group = group.element(Level::NOTE.message(format!("from {source}")));
    }
    // The renderer passes notes through as they are.
    for note in finding.notes.iter().chain(&finding.vuid) {
        group = group.element(Level::NOTE.message(printable(note)));
    }
    if let Some(help) = &finding.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    group
}

/// A place to underline.
struct Mark<'a> {
    range: &'a Range<usize>,
    kind: AnnotationKind,
    label: Option<&'a str>,
}

/// The order of a finding's excerpts: its own line, and then the others as in the file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ExcerptOrder {
    is_on_other_line: bool,
    start: usize,
}

/// A snippet for each line, so that the cost does not grow with the distance between places.
fn snippets<'a>(
    name: &'a str,
    lines: &Lines<'a>,
    finding: &'a Finding,
) -> Vec<Snippet<'a, Annotation<'a>>> {
    let mut marks =
        vec![Mark { range: &finding.range, kind: AnnotationKind::Primary, label: None }];
    for related in &finding.related {
        let label = Some(related.message.as_str());
        marks.push(Mark { range: &related.range, kind: AnnotationKind::Context, label });
    }
    let own_line = lines.number(finding.range.start);
    let mut snippets = BTreeMap::new();
    for Mark { range, kind, label } in marks {
        let line = lines.number(range.start);
        let excerpt = excerpt(lines, line, range);
        let start = range.start.min(excerpt.end) - excerpt.start;
        let end = range.end.min(excerpt.end) - excerpt.start;
        let order = ExcerptOrder { is_on_other_line: line != own_line, start: excerpt.start };
        let snippet = match snippets.remove(&order) {
            Some(snippet) => snippet,
            None => Snippet::source(&lines.text[excerpt]).line_start(line).path(name),
        };
        snippets.insert(order, snippet.annotation(kind.span(start..end).label(label)));
    }
    snippets.into_values().collect()
}

/// The part of a line to show around a place.
fn excerpt(lines: &Lines<'_>, number: usize, place: &Range<usize>) -> Range<usize> {
    let line = lines.range(number);
    if line.len() <= LONGEST_LINE {
        return line;
    }
    let start = line.start.max(place.start.saturating_sub(PART_LEAD));
    let start = lines.text.floor_char_boundary(start);
    let end = line.end.min(start + PART_LENGTH);
    start..lines.text.floor_char_boundary(end)
}
