//! Any bytes: the disassembler shows them in every style, and what it understands assembles to the
//! same instructions.

#![no_main]

use spvasm_binary::{Decoder, Options, Style, assemble, disassemble, read_words};
use spvasm_grammar::{Grammar, Version};

/// Each instruction's opcode and length. The words may differ in their ids, and in the unused bits
/// of a literal.
fn outline(words: &[u32]) -> Vec<u32> {
    let mut decoder = Decoder::new(Grammar::standard(), words);
    let mut first_words = Vec::new();
    while let Some(instruction) = decoder.advance() {
        first_words.push(instruction.words[0]);
    }
    first_words
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((words, _)) = read_words(bytes) else { return };
    // The schema word means nothing, so it chooses the style.
    let has_bit = |bit: u32| words[4] & (1 << bit) != 0;
    let style = Style {
        nested_indent: has_bit(0),
        reorder_blocks: has_bit(1),
        offsets: has_bit(2),
        comments: has_bit(3),
        color: has_bit(4),
        unknown_as_numbers: has_bit(5),
        ..Style::default()
    };
    let shown = disassemble(&words, &style);
    assert!(shown.problems.iter().all(|problem| shown.bytes.get(problem.range.clone()).is_some()));

    let plain = disassemble(&words, &Style { friendly_names: false, ..Style::default() });
    let options = Options { version: Some(Version::LATEST), ..Options::default() };
    if plain.problems.is_empty()
        && let Ok(text) = str::from_utf8(&plain.bytes)
        && let Ok(modules) = assemble(text, &options)
    {
        assert_eq!(outline(&modules[0].words), outline(&words));
    }
});
