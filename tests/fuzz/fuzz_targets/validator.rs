//! Nearly sound modules: every rule ends, with findings within the text, and a module without
//! errors assembles.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvasm_binary::{Options, assemble};
use spvasm_grammar::{Environment, Grammar};
use spvasm_ide::diagnostics::diagnostics;
use spvasm_semantics::{Document, Settings};
use spvasm_tree::{SyntaxKind, Token, lex};

const TARGETS: &[&str] = &["spv1.6", "vulkan1.3", "vulkan1.1", "opencl2.2"];

const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "8", "16", "31", "64", "-1", "65536", "0x7fffffff", "0xffffffff", "!0"];

fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    let env = TARGETS[text.len() % TARGETS.len()].parse::<Environment>().ok();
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
    let changes_bytes = seed.is_multiple_of(16);
    if !changes_bytes
        && let Ok(text) = str::from_utf8(&bytes[..size])
        && let Some(mutated) = mutate(text, &mut Random { state: seed.into() })
        && mutated.len() <= most
    {
        bytes[..mutated.len()].copy_from_slice(mutated.as_bytes());
        return mutated.len();
    }
    fuzzer_mutate(bytes, size, most)
});

/// A linear congruential generator.
struct Random {
    state: u64,
}

impl Random {
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005);
        self.state = self.state.wrapping_add(1_442_695_040_888_963_407);
        let mut items = Vec::from_iter(items);
        let index = ((self.state >> 33) as usize).checked_rem(items.len())?;
        Some(items.swap_remove(index))
    }
}

fn mutate(text: &str, random: &mut Random) -> Option<String> {
    let choice = random.pick(0..10)?;
    if choice < 2 {
        return with_moved_line(text, random);
    }
    let mut tokens: Vec<Token<'_>> = lex(text).collect();
    tokens.retain(|token| !token.kind.is_trivia() && token.kind != SyntaxKind::Equals);
    let token = random.pick(&tokens)?;
    let new = match token.kind {
        _ if choice == 2 => random.pick([String::new(), format!("{0} {0}", token.text)])?,
        SyntaxKind::Opcode => other_opcode(token.text, choice != 3, random)?.to_owned(),
        SyntaxKind::Word => other_word(token.text, random)?.to_owned(),
        kind => random.pick(tokens.iter().filter(|other| other.kind == kind))?.text.to_owned(),
    };
    let mut mutated = text.to_owned();
    mutated.replace_range(std::ops::Range::<usize>::from(token.range()), &new);
    Some(mutated)
}

/// Takes a line out, and puts it back in up to two places.
fn with_moved_line(text: &str, random: &mut Random) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let line = lines.remove(random.pick(0..lines.len())?);
    for _ in 0..random.pick(0..3)? {
        lines.insert(random.pick(0..=lines.len())?, line);
    }
    Some(lines.join("\n"))
}

fn other_opcode(opcode: &str, keeps_class: bool, random: &mut Random) -> Option<&'static str> {
    let grammar = Grammar::standard();
    let old = grammar.named(opcode)?;
    let rows = grammar.instructions().iter().filter(|row| row.has_result() == old.has_result());
    let new = random.pick(rows.filter(|row| !keeps_class || row.class == old.class))?;
    Some(new.name)
}

/// Another enumerant of the same kind, another instruction of the same set, or else a number.
fn other_word(word: &str, random: &mut Random) -> Option<&'static str> {
    let grammar = Grammar::standard();
    let mut names = Vec::new();
    for kind in grammar.kinds().iter().filter(|kind| kind.named(word).is_some()) {
        names.extend(kind.enumerants.iter().map(|row| row.name));
    }
    for set in grammar.sets().iter().filter(|set| set.named(word).is_some()) {
        names.extend(set.instructions.iter().map(|row| row.name));
    }
    if names.is_empty() { random.pick(NUMBERS.iter().copied()) } else { random.pick(names) }
}
