//! Nearly sound modules: every rule ends, with findings within the text, and a module without errors assembles.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvasm_binary::{Options, assemble};
use spvasm_grammar::{Environment, Grammar};
use spvasm_ide::diagnostics::diagnostics;
use spvasm_semantics::{Document, Settings};
use spvasm_tree::{SyntaxKind, lex};

const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "8", "16", "31", "64", "-1", "65536", "0x7fffffff", "0xffffffff", "!0"];

fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    let env = ["spv1.6", "vulkan1.3", "vulkan1.1", "opencl2.2"][text.len() % 4]
        .parse::<Environment>()
        .ok();
    let document = Document::new(text, Settings { forced: env, ..Settings::default() });
    let found = diagnostics(&document, 100, 0.into());
    assert!(found.items.iter().all(|item| text.get(std::ops::Range::from(item.range)).is_some()));
    if found.items.is_empty() && !text.contains(";!") {
        assemble(text, &Options { version: env.map(|env| env.spirv), ..Options::default() })
            .unwrap();
    }
});

// Changed bytes would stop at the parser, so most changes are to tokens and lines.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| !seed.is_multiple_of(16));
    match text.and_then(|text| mutate(text, seed)).filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});

struct Dice(u64);

impl Dice {
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let index = ((self.0 >> 33) as usize).checked_rem(items.len())?;
        Some(items.swap_remove(index))
    }
}

fn mutate(text: &str, seed: u32) -> Option<String> {
    let grammar = Grammar::standard();
    let mut dice = Dice(seed.into());
    let tokens =
        || lex(text).filter(|token| !token.kind.is_trivia() && token.kind != SyntaxKind::Equals);
    let token = dice.pick(tokens())?;
    let choice = dice.pick(0..10)?;
    if choice < 2 {
        let mut lines: Vec<_> = text.lines().collect();
        let line = lines.remove(dice.pick(0..lines.len())?);
        for _ in 0..dice.pick(0..3)? {
            lines.insert(dice.pick(0..=lines.len())?, line);
        }
        return Some(lines.join("\n"));
    }
    let new = match token.kind {
        _ if choice == 2 => dice.pick([String::new(), format!("{0} {0}", token.text)])?,
        SyntaxKind::Opcode => {
            let old = grammar.named(token.text)?;
            let is_kin = |row: &&spvasm_grammar::Instruction| choice == 3 || row.class == old.class;
            dice.pick(
                grammar
                    .instructions()
                    .iter()
                    .filter(|row| row.has_result() == old.has_result())
                    .filter(is_kin),
            )?
            .name
            .into()
        }
        SyntaxKind::Word => {
            let kinds = grammar.kinds().iter().filter(|kind| kind.named(token.text).is_some());
            let sets = grammar.sets().iter().filter(|set| set.named(token.text).is_some());
            let enumerants = kinds.flat_map(|kind| kind.enumerants).map(|row| row.name);
            let names = enumerants.chain(sets.flat_map(|set| set.instructions).map(|row| row.name));
            dice.pick(names).or_else(|| dice.pick(NUMBERS.iter().copied()))?.into()
        }
        kind => dice.pick(tokens().filter(|other| other.kind == kind))?.text.into(),
    };
    let range = std::ops::Range::from(token.range());
    Some([&text[..range.start], &new, &text[range.end..]].concat())
}
