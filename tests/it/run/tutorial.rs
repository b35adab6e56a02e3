//! Follows docs/tutorial.md: runs its commands, makes its edits, and compares what is printed.

use std::fs;
use std::path::Path;

use spvasm_tests::root;

use super::{finish, validated};

const SHADER: &str = "smooth.spvasm";

/// Whether `printed` is `shown`, in which `…` stands for any part of a line.
fn agrees(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == printed };
    let Some(tail) = printed.strip_prefix(start) else { return false };
    let line_end = tail.find('\n').unwrap_or(tail.len());
    (0..=line_end).any(|cut| tail.get(cut..).is_some_and(|after| agrees(rest, after)))
}

fn follow_command(folder: &Path, block: &str) {
    let (command, shown) = block.split_once('\n').unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    match words[..] {
        ["$", "cp", from, to] => _ = fs::copy(root().join(from), folder.join(to)).unwrap(),
        ["$", "spvasm", ref arguments @ ..] => {
            let ran = finish(validated().current_dir(folder).args(arguments));
            let printed = ran.out + &ran.err;
            assert!(agrees(shown, &printed), "`{command}` prints:\n{printed}");
        }
        _ => panic!("cannot follow `{command}`"),
    }
}

/// One side of a hunk: without the lines that have the other's sign, and without the column of
/// signs.
fn side(hunk: &str, other_sign: char) -> String {
    let lines = hunk.split_inclusive('\n').filter(|line| !line.starts_with(other_sign));
    lines.map(|line| &line[1..]).collect()
}

fn follow_diff(folder: &Path, block: &str) {
    let mut text = fs::read_to_string(folder.join(SHADER)).unwrap();
    for hunk in block.split("@@\n") {
        let before = side(hunk, '+');
        assert_eq!(text.matches(&before).count(), 1, "{hunk}");
        text = text.replace(&before, &side(hunk, '-'));
    }
    fs::write(folder.join(SHADER), text).unwrap();
}

#[test]
fn the_tutorial_leads_from_the_draft_to_the_example() {
    let folder = tempfile::tempdir().unwrap();
    let page = fs::read_to_string(root().join("docs/tutorial.md")).unwrap();
    for fenced in page.split("```").skip(1).step_by(2) {
        match fenced.split_once('\n').unwrap() {
            ("console", block) => follow_command(folder.path(), block),
            ("diff", block) => follow_diff(folder.path(), block),
            (other, _) => panic!("cannot follow a block of `{other}`"),
        }
    }
    let finished = fs::read_to_string(folder.path().join(SHADER)).unwrap();
    assert_eq!(finished, fs::read_to_string(root().join("examples").join(SHADER)).unwrap());
}
