//! Writing a file's `;! target` comment.

use spvasm_grammar::Environment;
use spvasm_semantics::{Encoding, Snapshot, TextRange, TextSize};
use spvasm_tree::{Edit, comments};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The edits that make `env` the target of every module of a file.
pub fn set_target(snapshot: &Snapshot, env: Environment) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (comment, text) in snapshot.remarks() {
        if let Some(arguments) = comments::target(text) {
            let start = comment.start() + TextSize::of(&text[..arguments.range.start]);
            let range = TextRange::at(start, TextSize::of(&text[arguments.range]));
            edits.push(Edit { range, text: format!(" {}", env.name) });
        }
    }
    if edits.is_empty() {
        let text = format!(";! target {}{}", env.name, line_end(snapshot));
        edits.push(Edit { range: TextRange::empty(place_for_comment(snapshot)), text });
    }
    edits
}

/// The edits that remove every `;! target` comment of a file, and its line if it has one to itself.
pub fn clear_target(snapshot: &Snapshot) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (comment, text) in snapshot.remarks() {
        if comments::target(text).is_none() {
            continue;
        }
        let line = snapshot.position(comment.start(), Encoding::Utf8).line;
        let line_start = snapshot.line_range(line).start();
        let before = snapshot.slice(TextRange::new(line_start, comment.start()));
        let kept = before.trim_end();
        let mut end = comment.end();
        if kept.trim_start_matches(BYTE_ORDER_MARK).is_empty() {
            end = end.max(snapshot.line_range(line + 1).start());
        }
        let range = TextRange::new(line_start + TextSize::of(kept), end);
        edits.push(Edit { range, text: String::new() });
    }
    edits
}

/// The start of the first instruction's line. The header comments stay first, since editors know
/// the language by `; SPIR-V`.
fn place_for_comment(snapshot: &Snapshot) -> TextSize {
    let first_instruction = match snapshot.piece_at(0.into()).code().first() {
        Some(inst) => snapshot.range(inst.whole_place()).start(),
        None => snapshot.len(),
    };
    let line = snapshot.line_range(snapshot.position(first_instruction, Encoding::Utf8).line);
    if snapshot.slice(line).starts_with(BYTE_ORDER_MARK) {
        return line.start() + TextSize::of(BYTE_ORDER_MARK);
    }
    line.start()
}

/// What ends the file's first line, or LF if nothing does.
fn line_end(snapshot: &Snapshot) -> String {
    let end = snapshot.line_range(0).end();
    let next_start = snapshot.line_range(1).start();
    if next_start <= end {
        return "\n".into();
    }
    snapshot.slice(TextRange::new(end, next_start))
}

#[test]
fn clearing_removes_the_comment_and_a_line_that_it_had_to_itself() {
    let rows = [
        ("; SPIR-V\r\n  ;! target spv1.0 ; why\r\nOpNop", "; SPIR-V\r\nOpNop"),
        ("OpNop  ;! target spv1.0\nOpNop", "OpNop\nOpNop"),
        ("OpNop\n;! target spv1.0", "OpNop\n"),
        (";! targets\nOpNop", ";! targets\nOpNop"),
    ];
    for (before, after) in rows {
        let edits = clear_target(&crate::testing::Fixture::new(before));
        assert_eq!(spvasm_tree::apply_edits(before, &edits), after);
    }
}

#[test]
fn the_comment_is_changed_or_added_after_the_header() {
    let rows = [
        (";!  target spv1.0 ; why\nOpNop", ";!  target vulkan1.2 ; why\nOpNop"),
        (";! target\nOpNop", ";! target vulkan1.2\nOpNop"),
        (
            "; SPIR-V\r\n;! targets\r\n  OpNop",
            "; SPIR-V\r\n;! targets\r\n;! target vulkan1.2\r\n  OpNop",
        ),
        ("", ";! target vulkan1.2\n"),
    ];
    for (before, after) in rows {
        let edits = set_target(&crate::testing::Fixture::new(before), "vulkan1.2".parse().unwrap());
        assert_eq!(spvasm_tree::apply_edits(before, &edits), after);
    }
}

#[test]
fn the_checker_acts_on_the_target_that_the_run_parser_reads() {
    use spvasm_script::{Directive, Script};
    let rows = [
        ("target vulkan1.2; why", true),
        ("target\t\"vulkan1.2\" ; why", true),
        ("target ; vulkan1.2", false),
        (" ; target vulkan1.2", false),
        ("! target vulkan1.2", false),
    ];
    for (written, counts) in rows {
        let text = format!(";!{written}\nOpNop");
        let statements = Script::of_text(&text, 0).statements;
        let is_read = statements.iter().any(|it| matches!(it.directive, Directive::Target(_)));
        let is_vulkan =
            crate::testing::Fixture::new(&text).piece_at(0.into()).module().target().is_vulkan();
        assert_eq!(is_read, counts, "{written}");
        assert_eq!(is_vulkan, counts, "{written}");
    }
}
