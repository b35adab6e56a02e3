//! Numbers ids in the order of their first mention, and keeps what the assembler must know of each.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_tree::literal::{NumberType, parse_number};
use spvasm_tree::{Import, Instructions, SyntaxKind, starts_module};

/// What decides how later instructions are encoded. As in `spirv-as`, only what came before counts.
#[derive(Default, Clone, Copy)]
pub(super) struct Facts {
    pub number: u32,
    pub declared: Declared,
    /// The index of its type's facts.
    pub ty: Option<u32>,
    pub import: Option<Import>,
    /// Its definition has an error, which its uses need not repeat.
    pub is_broken: bool,
}

/// The type that an id declares.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Declared {
    #[default]
    NoType,
    Number(NumberType),
    OtherType,
}

#[derive(Default)]
pub(super) struct Ids<'a> {
    indices: FxHashMap<&'a str, u32>,
    pub facts: Vec<Facts>,
    /// The numbers that ids spell out and keep.
    preserved: FxHashSet<u32>,
    /// The last number that a name was given.
    last: u32,
    pub bound: u32,
}

/// The number that a name spells out.
fn numeric(name: &str) -> Option<u32> {
    if !name.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    parse_number(name, NumberType::WORD).ok().map(|number| number as u32)
}

/// The numbers that the ids spell out, in the module that `text` begins with.
fn numeric_ids(text: &str) -> FxHashSet<u32> {
    let mut numbers = FxHashSet::default();
    let mut instructions = Instructions::for_assembling(text);
    let mut is_first = true;
    loop {
        let (trivia, tokens) = instructions.advance();
        if tokens.is_empty() || (!is_first && starts_module(trivia).is_some()) {
            return numbers;
        }
        is_first = false;
        let ids = tokens.iter().filter(|token| token.kind == SyntaxKind::Id);
        numbers.extend(ids.filter_map(|token| numeric(&token.text[1..])));
    }
}

impl<'a> Ids<'a> {
    /// The ids of the module that `text` begins with.
    pub fn new(text: &str, preserve_numeric: bool) -> Self {
        let preserved = if preserve_numeric { numeric_ids(text) } else { FxHashSet::default() };
        Ids { preserved, bound: 1, ..Ids::default() }
    }

    pub fn reserve(&mut self, more: usize) {
        self.indices.reserve(more);
        self.facts.reserve(more);
    }

    pub fn get(&self, name: &str) -> Option<&Facts> {
        self.indices.get(name).map(|&index| &self.facts[index as usize])
    }

    /// The index of an id's facts. A new name gets its number here.
    pub fn mention(&mut self, name: &'a str) -> usize {
        let index = self.facts.len();
        match self.indices.entry(name) {
            Entry::Occupied(known) => return *known.get() as usize,
            Entry::Vacant(new) => new.insert(index as u32),
        };
        let spelt_out = if self.preserved.is_empty() { None } else { numeric(name) };
        let number = match spelt_out {
            Some(number) => number,
            None => self.take_free_number(),
        };
        self.bound = self.bound.max(number.wrapping_add(1));
        self.facts.push(Facts { number, ..Facts::default() });
        index
    }

    fn take_free_number(&mut self) -> u32 {
        self.last += 1;
        while self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.last
    }

    pub fn into_numbers(mut self) -> FxHashMap<&'a str, u32> {
        for value in self.indices.values_mut() {
            *value = self.facts[*value as usize].number;
        }
        self.indices
    }
}
