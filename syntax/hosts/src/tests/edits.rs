//! How edits of a region are written to its host.

use spvasm_tree::{Edit, apply_edits};

use super::load;
use crate::Refusal;
use crate::offsets::span;

/// The host after `new` replaces `old` in its last region. `|` in `old` marks a place to insert at.
fn edited(name: &str, host: &str, old: &str, new: &str) -> Result<String, Refusal> {
    let file = load(name, host);
    let region = file.regions().last().unwrap();
    let start = region.text().find(&old.replace('|', "")).unwrap();
    let range = match old.find('|') {
        Some(at) => span(start + at, start + at),
        None => span(start, start + old.len()),
    };
    let edits = region.host_edits(host, &[Edit { range, text: new.to_owned() }])?;
    Ok(apply_edits(host, &edits))
}

#[test]
fn a_new_line_is_a_literal_in_the_style_of_its_neighbours() {
    let rows = [
        (
            "\ts = \"OpNop\\n\"\n\t    \"OpKill\\n\";",
            "|OpKill",
            "\ts = \"OpNop\\n\"\n\t    \"OpName %a \\\"a\\\"\\n\"\n\t    \"OpKill\\n\";",
        ),
        (
            "s\r\n  << \"OpKill\\n\";",
            "OpKill\n|",
            "s\r\n  << \"OpKill\\n\"\r\n  << \"OpName %a \\\"a\\\"\\n\";",
        ),
        (
            "#define A \"OpKill\\n\"\n",
            "|OpKill",
            "#define A \"OpName %a \\\"a\\\"\\n\" \\\n          \"OpKill\\n\"\n",
        ),
        (
            "printf(\"OpKill\\n\", 1);",
            "|OpKill",
            "printf(\"OpName %%a \\\"a\\\"\\n\"\n       \"OpKill\\n\", 1);",
        ),
        ("s = R\"(\r\nOpKill\r\n)\";", "|OpKill", "s = R\"(\r\nOpName %a \"a\"\r\nOpKill\r\n)\";"),
    ];
    for (host, at, expected) in rows {
        assert_eq!(edited("a.cpp", host, at, "OpName %a \"a\"\n").unwrap(), expected);
    }
}

#[test]
fn a_removed_line_takes_its_quotes_along_but_no_comment() {
    let host = "s = \"OpNop\\n\"\n    \"OpKill\\n\" // why\n    \"OpReturn\\n\";";
    let without = |line| edited("a.cpp", host, line, "").unwrap();
    assert_eq!(without("OpNop\n"), "s = \"OpKill\\n\" // why\n    \"OpReturn\\n\";");
    assert_eq!(without("OpKill\n"), "s = \"OpNop\\n\"\n    \"\" // why\n    \"OpReturn\\n\";");
}

#[test]
fn a_fence_keeps_its_margin() {
    let host = "> ```spvasm\n> OpNop\n> OpKill\n> ```\n";
    let inserted = |at| edited("a.md", host, at, "OpLine\n").unwrap();
    assert_eq!(inserted("|OpKill"), "> ```spvasm\n> OpNop\n> OpLine\n> OpKill\n> ```\n");
    assert_eq!(inserted("OpKill\n|"), "> ```spvasm\n> OpNop\n> OpKill\n> OpLine\n> ```\n");
    assert_eq!(edited("a.md", host, "OpNop\n", "").unwrap(), "> ```spvasm\n> OpKill\n> ```\n");
    assert_eq!(edited("a.md", host, "OpKill\n", "").unwrap(), "> ```spvasm\n> OpNop\n> ```\n");
}

#[test]
fn what_cannot_be_written_is_refused() {
    let holed = "s = \"OpStore %a\" + x + \" %b\\n\";";
    assert_eq!(edited("a.cpp", holed, "%a${x}", "%c"), Err(Refusal::Computed));
    assert_eq!(
        edited("a.cpp", "s = R\"(OpNop\n)\";", "OpNop", "\"f()\""),
        Err(Refusal::EndsRawString)
    );
}

#[test]
fn a_string_that_is_named_twice_is_changed_once_or_not_at_all() {
    let host = r#"const string h = "OpStore %a %b\n"; f(h + h);"#;
    let file = load("a.cpp", host);
    let twice = &file.regions()[1];
    let renamed = |names: [&str; 2]| {
        let mut edits = Vec::new();
        for ((at, _), name) in twice.text().match_indices("%a").zip(names) {
            edits.push(Edit { range: span(at, at + 2), text: name.to_owned() });
        }
        twice.host_edits(host, &edits).map(|edits| apply_edits(host, &edits))
    };
    assert_eq!(renamed(["%c", "%c"]), Ok(host.replace("%a", "%c")));
    assert_eq!(renamed(["%c", "%d"]), Err(Refusal::Repeated));
}
