//! Numbers ids in the order of their first mention, and keeps what the assembler must know of each.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_tree::literal::{NumberType, parse_number};
use spvasm_tree::{Import, Instructions, SyntaxKind, starts_module};

/// What decides how later instructions are encoded. As in `spirv-as`, only what came before counts.
#[derive(Default, Clone, Copy)]
pub(super) struct Facts {
    pub number: u32,
    /// Whether it is a type, and then its numbers' type if it has any.
    pub declares: Option<Option<NumberType>>,
    /// The index of its type's facts.
    pub ty: Option<u32>,
    pub import: Option<Import>,
    /// Its definition has an error, which its uses need not repeat.
    pub broken: bool,
}

#[derive(Default)]
pub(super) struct Ids<'a> {
    indices: FxHashMap<&'a str, u32>,
    pub facts: Vec<Facts>,
    /// The numbers that ids spell out and keep.
    preserved: FxHashSet<u32>,
    last: u32,
    pub bound: u32,
}

fn numeric(name: &str) -> Option<u32> {
    let is_number = name.starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| parse_number(name, NumberType::WORD).ok())?.map(|number| number as u32)
}

impl<'a> Ids<'a> {
    /// The ids of the module that `text` begins with.
    pub fn new(text: &str, preserve_numeric: bool) -> Self {
        let mut ids = Ids { bound: 1, ..Ids::default() };
        let mut instructions = Instructions::for_assembling(text);
        let mut is_first = true;
        while preserve_numeric && let (trivia, tokens @ [_, ..]) = instructions.advance() {
            if !std::mem::take(&mut is_first) && starts_module(trivia).is_some() {
                break;
            }
            let names = tokens.iter().filter(|token| token.kind == SyntaxKind::Id);
            ids.preserved.extend(names.filter_map(|token| numeric(&token.text[1..])));
        }
        ids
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
        let number = || {
            let kept = if self.preserved.is_empty() { None } else { numeric(name) };
            let number = kept.unwrap_or_else(|| {
                self.last = (self.last + 1..)
                    .find(|free| !self.preserved.contains(free))
                    .unwrap_or(u32::MAX);
                self.last
            });
            self.bound = self.bound.max(number.wrapping_add(1));
            self.facts.push(Facts { number, ..Facts::default() });
            self.facts.len() as u32 - 1
        };
        *self.indices.entry(name).or_insert_with(number) as usize
    }

    pub fn into_numbers(mut self) -> FxHashMap<&'a str, u32> {
        self.indices.values_mut().for_each(|index| *index = self.facts[*index as usize].number);
        self.indices
    }
}
