//! What holds for any text, however the host writes it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use spvasm_tree::{Edit, TextRange, apply_edits};

use super::load;
use crate::offsets::{size, span};
use crate::{HostFile, difference};

/// Enough instructions that whatever follows them is assembly.
const HEAD: &str = "OpNop\nOpNop\nOpNop\nOpNop\nOpNop\nOpNop\nOpNop\nOpNop\n";

const GAPS: &[&str] =
    &["\" \"", "\"\n  \"", "\"\r\n\t\"", "\" /* é\" */ + \"", "\" // \"\r<< \"", "\\\n", "\\\r\n"];

/// A character and the ways to write it between quotes.
const SPELLINGS: &[(char, &[&str])] = &[
    ('a', &["a", "\\141", "\\u0061"]),
    ('1', &["1", "\\061"]),
    ('%', &["%"]),
    (' ', &[" ", "\\40\"\""]),
    ('"', &["\\\"", "\\x22\"\""]),
    ('\\', &["\\\\"]),
    ('\t', &["\t", "\\t"]),
    ('\n', &["\\n", "\\012"]),
    ('é', &["é", "\\303\\251", "\\u00e9"]),
    ('𝄞', &["𝄞", "\\U0001D11E", "\\360\\235\\204\\236"]),
];

/// A C++ file, the text that its string stands for, and the host's range for each character after
/// the head.
#[derive(Debug)]
struct Written {
    host: String,
    text: String,
    characters: Vec<(TextRange, TextRange)>,
}

fn written() -> impl Strategy<Value = Written> {
    let character = (select(SPELLINGS), any::<Index>(), prop::option::weighted(0.3, select(GAPS)));
    prop::collection::vec(character, 0..24).prop_map(|characters| {
        let host = format!("// é𝄞\ns = \"{}", HEAD.replace('\n', "\\n"));
        let mut written = Written { host, text: HEAD.to_owned(), characters: Vec::new() };
        for ((character, spellings), choice, gap) in characters {
            written.host += gap.unwrap_or_default();
            let spelling = choice.get(spellings);
            let in_host = TextRange::at(
                size(written.host.len()),
                size(spelling.trim_end_matches("\"\"").len()),
            );
            let in_text = TextRange::at(size(written.text.len()), size(character.len_utf8()));
            written.characters.push((in_text, in_host));
            written.host += spelling;
            written.text.push(character);
        }
        written.host += "\";\n";
        written
    })
}

fn range_in(text: &str, from: usize, ends: [Index; 2]) -> TextRange {
    let [one, other] =
        ends.map(|end| text.floor_char_boundary(from + end.index(text.len() - from + 1)));
    span(one.min(other), one.max(other))
}

fn assert_same_as_fresh(file: &HostFile) {
    let fresh = HostFile::new(file.host(), file.text().to_owned());
    assert_eq!(file.regions(), fresh.regions(), "{}", file.text());
    for offset in 0..=file.text().len() {
        assert_eq!(file.line_of(size(offset)), fresh.line_of(size(offset)));
    }
}

const EDITED: &str = "const char* head = R\"x(OpNop\r\n\
    %a = OpUndef %t\n\
    )x\";\n\
    const string type = \"%t\";\n\
    void f() {\n  s << head << \"OpStore %a \" << type << \"\\n\"\n    \"OpReturn\\n\" + \
    g(\"OpKill\\n\") + \"\";\n\
    printf(\"OpStore %%a %s\\n\", x); h(head + head);\n\
    }\n";

const TYPED: &[&str] = &[
    "", "a", "é", " ", "\n", "\r", "\"", "\\", ")", ")x\"", "R\"x(", "${", "}", "%", "//",
    "OpNop\\n", "x y z",
];

proptest! {
    #[test]
    fn offsets_map_both_ways(written in written()) {
        let file = load("a.cpp", &written.host);
        let region = &file.regions()[0];
        prop_assert_eq!(region.text(), &written.text);
        for (in_text, in_host) in written.characters {
            prop_assert_eq!(region.host_range(in_text), in_host);
            prop_assert_eq!(region.offset(in_host.start()), Some(in_text.start()));
            prop_assert_eq!(region.offset(in_host.end()), Some(in_text.end()));
            prop_assert_eq!(region.offset(region.host_offset(in_text.start())), Some(in_text.start()));
        }
    }

    #[test]
    fn a_written_edit_reads_back(written in written(), ends: [Index; 2], text in "[a1%\"\\\\\né\u{1}]{0,6}") {
        let file = load("a.cpp", &written.host);
        let region = &file.regions()[0];
        let edit = [Edit { range: range_in(&written.text, HEAD.len(), ends), text }];
        let edits = region.host_edits(&written.host, &edit).unwrap();
        prop_assert!(edits.iter().all(|edit| region.range().contains_range(edit.range)));
        let after = load("a.cpp", &apply_edits(&written.host, &edits));
        prop_assert_eq!(after.regions()[0].text(), apply_edits(&written.text, &edit));
    }

    #[test]
    fn typing_among_escapes_equals_a_fresh_read(written in written(), at: Index, removed in 0..3usize, typed in "[a7${ é]{0,2}") {
        let mut file = load("a.cpp", &written.host);
        let from = written.host.rfind("OpNop").unwrap();
        let start = range_in(&written.host, from, [at, at]).start();
        let end = written.host.ceil_char_boundary(usize::from(start) + removed);
        file.edit(span(start.into(), end), &typed);
        assert_same_as_fresh(&file);
    }

    #[test]
    fn a_difference_is_the_least_edit(start in 0..1500usize, end in 0..1500usize) {
        let text = |middle: &str| format!("{}{middle}{}", "é".repeat(start), "a".repeat(end));
        let expected = Edit { range: span(2 * start, 2 * start + 2), text: "êb".to_owned() };
        prop_assert_eq!(difference(size(0), &text("ë"), &text("êb")), expected);
    }

    #[test]
    fn an_edited_file_equals_a_fresh_one(edits in prop::collection::vec((any::<Index>(), 0..3usize, select(TYPED)), 1..6)) {
        let mut file = load("a.cpp", EDITED);
        for (at, removed, typed) in edits {
            let start = file.text().floor_char_boundary(at.index(file.text().len()));
            let end = file.text().ceil_char_boundary(start + removed);
            file.edit(span(start, end), typed);
            assert_same_as_fresh(&file);
        }
    }
}
