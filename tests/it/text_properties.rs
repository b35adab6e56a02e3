//! What holds for any text and any words. The cases are seeded, so a failure repeats.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvasm_binary::{MAGIC, Options, Style, assemble, disassemble};
use spvasm_grammar::{Grammar, Op};
use spvasm_tree::{
    Binder, Import, SyntaxKind, SyntaxNode, apply_edits, format, format_edits, lex, near_miss,
    parse,
};

const MODULES: [&str; 2] =
    [include_str!("../../examples/saxpy.spvasm"), include_str!("../fixtures/nested.spvasm")];

const PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "%a",
    "%b.c",
    "%",
    "=",
    " = ",
    "OpNop",
    "OpName",
    "OpTypeInt",
    "OpConstant",
    "OpSwitch",
    "OpExtInst",
    "OpUnknown",
    "(",
    ",",
    ")",
    "!",
    "!0x40015",
    "!1",
    "32",
    "-1",
    "0x.p0",
    "\"",
    "\"s\"",
    "\\",
    ";",
    "; SPIR-V",
    "|",
    "//",
    "é",
    "“",
    "\u{a0}",
    "\0",
    "\x1b[",
    "${",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

/// A module with its whitespace and comments put in afresh.
fn respaced() -> impl Strategy<Value = String> {
    let gaps = prop::collection::vec(
        prop::sample::select(&[" ", " ", "\t ", "\n", "\r\n\r\n  ", " ; a \"b\n", "\n  ;c \n"]),
        1..50,
    );
    (prop::sample::select(&MODULES), gaps).prop_map(|(module, gaps)| {
        let tokens = lex(module).filter(|token| !token.kind.is_trivia());
        tokens.zip(gaps.iter().cycle()).flat_map(|(token, gap)| [token.text, gap]).collect()
    })
}

fn words(text: &str) -> Option<Vec<Vec<u32>>> {
    Some(assemble(text, &Options::default()).ok()?.into_iter().map(|module| module.words).collect())
}

fn tokens(text: &str) -> Vec<&str> {
    lex(text).filter(|token| token.kind != SyntaxKind::Whitespace).map(|token| token.text).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn the_tree_gives_back_any_text(text in prop_oneof![soup(), any::<String>()]) {
        prop_assert_eq!(SyntaxNode::new_root(parse(&text)).to_string(), text);
    }

    #[test]
    fn any_text_gets_words_or_placed_errors(text in soup()) {
        for error in assemble(&text, &Options::default()).err().into_iter().flatten() {
            prop_assert!(text.get(std::ops::Range::from(error.range)).is_some() && !error.message.contains('\n'));
        }
        if let Some(miss) = near_miss(&text).filter(|miss| !miss.fix.is_empty()) {
            prop_assert_ne!(apply_edits(&text, &miss.fix), text);
        }
    }

    #[test]
    fn formatting_any_text_keeps_its_tokens_and_is_stable(text in soup()) {
        if let Ok(once) = format(&text) {
            prop_assert_eq!(tokens(&once), tokens(&text));
            prop_assert_eq!(&apply_edits(&text, &format_edits(&text, None).unwrap()), &once);
            prop_assert_eq!(format(&once), Ok(once));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn formatting_keeps_the_words(text in respaced()) {
        let once = format(&text).unwrap();
        prop_assert_eq!(words(&once).unwrap(), words(&text).unwrap());
        prop_assert_eq!(tokens(&once), tokens(&text));
        prop_assert_eq!(format(&once), Ok(once));
    }

    /// Damage leaves unknown opcodes, enumerants and types behind, which must come back as well.
    #[test]
    fn words_survive_a_round_trip(module in prop::sample::select(&MODULES), damage in prop::collection::vec((any::<prop::sample::Index>(), 1..200u32), 0..3)) {
        let mut module = assemble(module, &Options::default()).unwrap().remove(0);
        for (at, value) in damage {
            let start = at.get(&module.starts).0 as usize;
            let last = start + (module.words[start] >> 16) as usize - 1;
            prop_assume!(Op(module.words[start] as u16) != Op::ExtInstImport);
            module.words[last] = if last == start { 1 << 16 | (60_000 + value) } else { value };
        }
        let text = disassemble(&module.words, &Style { friendly_names: false, ..Style::default() }).bytes;
        prop_assume!(str::from_utf8(&text).is_ok());
        let again = assemble(str::from_utf8(&text).unwrap(), &Options { preserve_numeric_ids: true, ..Options::default() });
        prop_assert_eq!(&again.unwrap()[0].words[5..], &module.words[5..]);
    }

    #[test]
    fn any_words_give_text_in_proportion(body in prop::collection::vec(prop_oneof![any::<u32>(), 0..9u32, (1..6u32, 0..260u32).prop_map(|(count, op)| count << 16 | op)], 0..200)) {
        let words = [&[MAGIC, 0x1_0000, 0, u32::MAX, 0], &body[..]].concat();
        let style = Style { nested_indent: true, reorder_blocks: true, comments: true, ..Style::default() };
        prop_assert!(disassemble(&words, &style).bytes.len() < 200 * words.len());
    }
}

/// The lines on which the binder finds errors.
fn faulty_lines(text: &str) -> Vec<usize> {
    let tree = parse(text);
    let mut lines = Vec::new();
    let mut binder = Binder::new(Grammar::standard());
    spvasm_tree::green_instructions(&tree, |tokens| {
        let errors = &binder.bind(tokens, |_| Import::Missing).errors;
        lines.extend(errors.iter().map(|error| {
            text[..tokens[error.token as usize].offset as usize].matches('\n').count()
        }));
    });
    lines
}

#[test]
fn a_half_typed_line_has_at_most_one_error_and_that_on_itself() {
    let lines: Vec<&str> =
        MODULES[0].lines().filter(|line| line.contains("Op") && !line.starts_with(';')).collect();
    for window in lines.windows(3) {
        let [before, typed, after] = window else { unreachable!() };
        for end in 0..typed.len() {
            let text = format!("{before}\n{}\n{after}\n", &typed[..end]);
            assert!(matches!(faulty_lines(&text)[..], [] | [1]), "{text}");
        }
    }
}
