//! Findings with source excerpts and carets.

use std::collections::BTreeMap;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Finding, Lines, inert};

/// How many of a file's findings a person is shown.
const MOST_SHOWN: usize = 100;

/// A line longer than this is shown only from just before the place, since a whole module may stand on one.
const LONGEST_LINE: usize = 2000;

pub fn render(name: &str, lines: &Lines<'_>, findings: &[Finding]) -> String {
    // Errors come before warnings when not all can be shown.
    let room =
        MOST_SHOWN.saturating_sub(findings.iter().filter(|finding| !finding.is_warning).count());
    let mut warnings = 0..room;
    let shown = findings
        .iter()
        .filter(|finding| !finding.is_warning || warnings.next().is_some())
        .take(MOST_SHOWN);
    let mut out: String = shown
        .map(|finding| Renderer::styled().render(&[group(name, lines, finding)]) + "\n\n")
        .collect();
    if findings.len() > MOST_SHOWN {
        out += &format!(
            "{name}: {} more findings are not shown; `spvasm check --format short` lists them\n\n",
            findings.len() - MOST_SHOWN
        );
    }
    out
}

fn group<'a>(name: &'a str, lines: &Lines<'a>, finding: &'a Finding) -> Group<'a> {
    let level = if finding.is_warning { Level::WARNING } else { Level::ERROR };
    let primary = (&finding.range, AnnotationKind::Primary, None);
    let related = finding
        .related
        .iter()
        .map(|(range, why)| (range, AnnotationKind::Context, Some(why.as_str())));
    // A snippet for each line, so that the cost does not grow with the distance between places.
    let mut snippets = BTreeMap::new();
    for (range, kind, label) in [primary].into_iter().chain(related) {
        let number = lines.number(range.start);
        let shown = window(lines, number, range);
        let span = range.start.min(shown.end) - shown.start..range.end.min(shown.end) - shown.start;
        let key = (number != lines.number(finding.range.start), shown.start);
        let fresh = || Snippet::source(&lines.text[shown]).line_start(number).path(name);
        let snippet = snippets.remove(&key).unwrap_or_else(fresh);
        snippets.insert(key, snippet.annotation(kind.span(span).label(label)));
    }
    // The renderer passes notes through as they are.
    let notes =
        finding.notes.iter().chain(&finding.vuid).map(|note| Level::NOTE.message(inert(note)));
    let group = Group::with_title(level.primary_title(&finding.message).id(finding.code));
    group
        .elements(snippets.into_values())
        .elements(notes)
        .elements(finding.help.iter().map(|help| Level::HELP.message(inert(help))))
}

/// The part of a line to show around a place.
fn window(lines: &Lines<'_>, number: usize, place: &Range<usize>) -> Range<usize> {
    let line = lines.range(number);
    if line.len() <= LONGEST_LINE {
        return line;
    }
    let start = lines.text.floor_char_boundary(place.start.saturating_sub(40).max(line.start));
    start..lines.text.floor_char_boundary(line.end.min(start + 120))
}
