//! Snippets. Each is offered only where it leaves a valid module valid, and declares what it uses.

mod control_flow;
mod globals;
mod surroundings;

use super::completer::Completer;
use super::item::{Item, ItemKind};
use super::ranking::Closeness;

struct Snippet {
    label: &'static str,
    detail: &'static str,
    /// Gives its lines if it suits the place, and writes its edits elsewhere.
    ///
    /// A placeholder is `${1:text}`, and `$0` is where the cursor ends.
    write: fn(&mut Completer<'_>) -> Option<String>,
}

const SNIPPETS: &[Snippet] = &[
    Snippet { label: "compute", detail: "a compute module", write: globals::compute_module },
    Snippet { label: "buffer", detail: "a storage buffer", write: globals::buffer },
    Snippet { label: "if", detail: "an if/else", write: control_flow::selection },
    Snippet { label: "loop", detail: "a counted loop", write: control_flow::counted_loop },
];

pub(super) fn add(completer: &mut Completer<'_>) {
    let is_alone_on_line = !completer.cursor.is_followed && completer.cursor.indent().is_some();
    if !is_alone_on_line {
        return;
    }
    for snippet in SNIPPETS {
        if Closeness::of(completer.cursor.typed, snippet.label).is_none() {
            continue;
        }
        let lines = (snippet.write)(completer);
        let edits = completer.writer.finish();
        let Some(lines) = lines else { continue };
        let mut item = Item::new(snippet.label, ItemKind::Snippet);
        item.detail = snippet.detail.into();
        item.text = without_placeholders(&lines);
        item.snippet = Some(lines);
        item.edits = edits;
        completer.align(&mut item);
        completer.add(item);
    }
}

/// A snippet with each placeholder's text in its place.
fn without_placeholders(snippet: &str) -> String {
    let mut text = String::new();
    let mut rest = snippet;
    while let Some((before, placeholder)) = rest.split_once("${")
        && let Some((_number, placeholder)) = placeholder.split_once(':')
        && let Some((default, after)) = placeholder.split_once('}')
    {
        text += before;
        text += default;
        rest = after;
    }
    text += rest;
    text.replace("$0", "")
}

#[cfg(test)]
mod tests {
    use crate::testing::{EXAMPLE, assert_valid, shader};
    use crate::typing::completion::ItemKind;
    use crate::typing::completion::testing::{accept, items, labels};

    #[test]
    fn a_module_grows_from_snippets_on_each_target() {
        for target in ["vulkan1.0", "vulkan1.3", "opencl2.2", "opencl1.2embedded"] {
            let mut text = accept(&format!(";! target {target}\ncomp$0\n"), "compute", false);
            assert_valid(&text);
            for (label, above) in
                [("loop", "OpReturn"), ("if", "OpBranch %loop_step"), ("loop", "OpBranch %end_if")]
            {
                text = accept(
                    &text.replacen(
                        &format!("               {above}"),
                        &format!("{label}$0\n               {above}"),
                        1,
                    ),
                    label,
                    false,
                );
                assert_valid(&text);
            }
            for _ in 0..if target.starts_with("opencl") { 0 } else { 2 } {
                text = accept(
                    &text.replacen("       %main =", "  buf$0\n       %main =", 1),
                    "buffer",
                    false,
                );
                assert_valid(&text);
            }
            assert_eq!(spvasm_tree::format(&text).unwrap(), text);
        }
    }

    #[test]
    fn a_snippet_is_valid_on_every_line_where_it_is_offered() {
        let looped = accept(&shader("", "loop$0"), "loop", false);
        let mut tried = 0;
        for text in [EXAMPLE, &looped] {
            for (at, _) in text.match_indices('\n') {
                let fixture = format!("{}\n$0{}", &text[..at], &text[at..]);
                for item in items(&fixture).iter().filter(|item| item.kind == ItemKind::Snippet) {
                    assert_valid(&accept(&fixture, &item.label, false));
                    tried += 1;
                }
            }
        }
        assert!(tried > 40, "{tried}");
    }

    #[test]
    fn a_module_is_offered_only_in_an_empty_file() {
        assert_eq!(labels("$0")[0], "compute");
        assert!(!labels("OpCapability Shader\ncompute$0").contains(&"compute".into()));
    }
}
