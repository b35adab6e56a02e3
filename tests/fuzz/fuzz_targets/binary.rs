//! Any bytes: the disassembler shows them in every style, and what it understands assembles to the same instructions.

#![no_main]

use spvasm_binary::{Decoder, Options, Style, assemble, disassemble, read_words};
use spvasm_grammar::{Grammar, Version};

/// Each instruction's opcode and length. The words may differ in their ids, and in the unused bits of a literal.
fn outline(words: &[u32]) -> Vec<u32> {
    let mut decoder = Decoder::new(Grammar::standard(), words);
    std::iter::from_fn(|| Some(decoder.advance()?.words[0])).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((words, _)) = read_words(bytes) else { return };
    // The schema word means nothing, so it chooses the style.
    let [nested_indent, reorder_blocks, offsets, comments, color, unknown_as_numbers] =
        std::array::from_fn(|bit| words[4] >> bit & 1 == 1);
    let style = Style {
        nested_indent,
        reorder_blocks,
        offsets,
        comments,
        color,
        unknown_as_numbers,
        ..Style::default()
    };
    let shown = disassemble(&words, &style);
    assert!(shown.problems.iter().all(|problem| shown.bytes.get(problem.range.clone()).is_some()));

    let plain = disassemble(&words, &Style { friendly_names: false, ..Style::default() });
    let options = Options { version: Some(Version::LATEST), ..Options::default() };
    if let Some(text) = str::from_utf8(&plain.bytes).ok().filter(|_| plain.problems.is_empty())
        && let Ok(modules) = assemble(text, &options)
    {
        assert_eq!(outline(&modules[0].words), outline(&words));
    }
});
