//! Writing a file's `;! target` comment.

use spvasm_grammar::Environment;
use spvasm_semantics::{Encoding, Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;

/// The edits that make `env` the target of every module of a file.
pub fn set_target(snapshot: &Snapshot, env: Environment) -> Vec<Edit> {
    let replace = |(range, text): (TextRange, &str)| {
        let rest = text.strip_prefix(";!")?.trim_start().strip_prefix("target")?;
        let old = rest
            .split(';')
            .next()
            .filter(|old| old.is_empty() || old.starts_with([' ', '\t']))?
            .trim_end();
        let range = TextRange::at(range.end() - TextSize::of(rest), TextSize::of(old));
        Some(Edit { range, text: format!(" {}", env.name) })
    };
    let edits: Vec<Edit> = snapshot.remarks().filter_map(replace).collect();
    if !edits.is_empty() {
        return edits;
    }
    // The header comments stay first, since editors know the language by `; SPIR-V`.
    let first = snapshot
        .piece_at(0.into())
        .code()
        .first()
        .map(|inst| snapshot.range(inst.whole_place()).start());
    let line = snapshot
        .line_range(snapshot.position(first.unwrap_or(snapshot.len()), Encoding::Utf8).line);
    let gap = snapshot.slice(TextRange::new(
        snapshot.line_range(0).end(),
        snapshot.line_range(1).start().max(snapshot.line_range(0).end()),
    ));
    let mark =
        TextSize::of(if snapshot.slice(line).starts_with('\u{feff}') { "\u{feff}" } else { "" });
    let text = format!(";! target {}{}", env.name, if gap.is_empty() { "\n" } else { &gap });
    vec![Edit { range: TextRange::empty(line.start() + mark), text }]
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
        assert_eq!((is_read, is_vulkan), (counts, counts), "{written}");
    }
}
