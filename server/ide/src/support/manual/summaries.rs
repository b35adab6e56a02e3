//! One line on each instruction of the core grammar and of GLSL.std.450.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExtSet, Instruction};

/// Each line is a name, a space and a summary.
const CORE: &str = include_str!("core.txt");
const GLSL: &str = include_str!("glsl.txt");

static SUMMARIES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = CORE.lines().chain(GLSL.lines());
    lines.filter_map(|line| line.split_once(' ')).collect()
});

/// What an instruction of the core grammar (no `set`) or of GLSL.std.450 does, in a line of
/// Markdown.
pub fn summary(set: Option<&ExtSet>, row: &Instruction) -> Option<&'static str> {
    if set.is_some_and(|set| set.name != "GLSL.std.450") {
        return None;
    }
    SUMMARIES.get(row.name).copied()
}

#[test]
fn every_core_and_glsl_instruction_has_one_summary() {
    let grammar = spvasm_grammar::Grammar::standard();
    let glsl = grammar.set("GLSL.std.450").unwrap();
    let files = [(None, grammar.instructions(), CORE), (Some(glsl), glsl.instructions, GLSL)];
    for (set, rows, file) in files {
        for row in rows {
            let Some(line) = summary(set, row) else {
                panic!("{} needs a line in src/support/manual", row.name)
            };
            assert!(line.ends_with('.'), "{line}");
            assert!(line.len() < 160, "{line}");
        }
        assert_eq!(file.lines().count(), rows.len(), "a line names no instruction");
    }
}
