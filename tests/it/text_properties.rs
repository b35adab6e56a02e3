//! What holds for any text and any words. The cases are seeded, so a failure repeats.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvasm_binary::{HEADER_WORDS, MAGIC, Options, Style, assemble, disassemble};
use spvasm_grammar::{Grammar, Op};
use spvasm_tree::{
    Binder, Import, SyntaxKind, SyntaxNode, apply_edits, format, format_edits, lex, near_miss,
    parse,
};

const MODULES: [&str; 2] =
    [include_str!("../../examples/saxpy.spvasm"), include_str!("../fixtures/nested.spvasm")];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", "\r", "\t", "%a", "%b.c", "%", "=", " = ", "OpNop", "OpName",
    "OpTypeInt", "OpConstant", "OpSwitch", "OpExtInst", "OpUnknown", "(", ",", ")", "!",
    "!0x40015", "!1", "32", "-1", "0x.p0", "\"", "\"s\"", "\\", ";", "; SPIR-V", "|", "//", "é",
    "“", "\u{a0}", "\0", "\x1b[", "${",
];

fn random_pieces() -> impl Strategy<Value = String> {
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
    fn the_tree_gives_back_any_text(text in prop_oneof![random_pieces(), any::<String>()]) {
        prop_assert_eq!(SyntaxNode::new_root(parse(&text)).to_string(), text);
    }

    #[test]
    fn any_text_gets_words_or_placed_errors(text in random_pieces()) {
        for error in assemble(&text, &Options::default()).err().into_iter().flatten() {
            prop_assert!(text.get(std::ops::Range::from(error.range)).is_some());
            prop_assert!(!error.message.contains('\n'));
        }
        if let Some(miss) = near_miss(&text).filter(|miss| !miss.fix.is_empty()) {
            prop_assert_ne!(apply_edits(&text, &miss.fix), text);
        }
    }

    #[test]
    fn formatting_any_text_keeps_its_tokens_and_is_stable(text in random_pieces()) {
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
    fn words_survive_a_round_trip(
        module in prop::sample::select(&MODULES),
        damage in prop::collection::vec((any::<prop::sample::Index>(), 1..200u32), 0..3),
    ) {
        let mut module = assemble(module, &Options::default()).unwrap().remove(0);
        for (instruction, value) in damage {
            let &(start, _) = instruction.get(&module.starts);
            let first_word = module.words[start as usize];
            prop_assume!(Op(first_word as u16) != Op::ExtInstImport);
            let word_count = first_word >> 16;
            let unknown_opcode = head(1, 60_000 + value);
            let last = (start + word_count - 1) as usize;
            module.words[last] = if word_count == 1 { unknown_opcode } else { value };
        }
        let style = Style { friendly_names: false, ..Style::default() };
        let text = String::from_utf8(disassemble(&module.words, &style).bytes);
        prop_assume!(text.is_ok());
        let text = text.unwrap();
        let options = Options { preserve_numeric_ids: true, ..Options::default() };
        let again = assemble(&text, &options).unwrap().remove(0);
        prop_assert_eq!(&again.words[HEADER_WORDS..], &module.words[HEADER_WORDS..]);
    }

    #[test]
    fn any_words_give_text_in_proportion(body in prop::collection::vec(any_word(), 0..200)) {
        let words = [&[MAGIC, 0x1_0000, 0, u32::MAX, 0], &body[..]].concat();
        let style =
            Style { nested_indent: true, reorder_blocks: true, comments: true, ..Style::default() };
        prop_assert!(disassemble(&words, &style).bytes.len() < 200 * words.len());
    }
}

/// The first word of an instruction.
fn head(word_count: u32, opcode: u32) -> u32 {
    (word_count << 16) | opcode
}

/// Any word, a small number, or the first word of a short instruction.
fn any_word() -> impl Strategy<Value = u32> {
    let first_word = (1..6u32, 0..260u32).prop_map(|(word_count, opcode)| head(word_count, opcode));
    prop_oneof![any::<u32>(), 0..9u32, first_word]
}

/// The lines on which the binder finds errors.
fn faulty_lines(text: &str) -> Vec<usize> {
    let tree = parse(text);
    let mut lines = Vec::new();
    let mut binder = Binder::new(Grammar::standard());
    spvasm_tree::green_instructions(&tree, |tokens| {
        for error in &binder.bind(tokens, |_| Import::Missing).errors {
            let offset = tokens[error.token as usize].offset as usize;
            lines.push(text[..offset].matches('\n').count());
        }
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
