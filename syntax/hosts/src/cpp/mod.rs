//! C and C++: string literals that are joined by adjacency, `+` or `<<`.
//!
//! It reads tokens and brackets, and parses nothing, so macros and half-typed code do not stop it.

mod chains;
mod context;
pub(crate) mod lexer;
mod names;
mod replacements;
mod targets;
mod tokens;

use rustc_hash::FxHashMap;
use spvasm_tree::{TextRange, TextSize};

use self::chains::{Chain, Item};
use self::lexer::Kind;
use self::names::Names;
use self::targets::Targets;
use self::tokens::{Token, Tokens};
use crate::evidence::{Evidence, mentions_opcode};
use crate::offsets::size;
use crate::quoting::Quoting;
use crate::recipe::{Extent, Part, PartKind, Recipe};
use crate::region::Region;

/// The most bytes that a region borrows. Constants that double each other would otherwise fill the
/// memory.
const MOST_BORROWED: usize = 1 << 20;

/// A string that later chains can name.
struct Constant {
    parts: Vec<Part>,
    /// The bytes of its parts, each with its quotes.
    weight: usize,
    is_assembly: bool,
    is_marked_invalid: bool,
}

fn literal(token: &Token<'_>) -> Part {
    let opening = match token.kind {
        Kind::RawString => token.text.find('('),
        _ => token.text.find(['"', '\'']),
    };
    let opening = opening.unwrap_or(0) + 1;
    let (quoting, closing) = match token.kind {
        Kind::RawString => {
            let delimiter = opening - token.text.find('"').unwrap_or(0) - 2;
            (Quoting::Raw { delimiter: delimiter as u8 }, delimiter + 2)
        }
        Kind::Character => (Quoting::Character, 1),
        _ => (Quoting::Quoted, 1),
    };
    let range =
        TextRange::new(token.range.start() + size(opening), token.range.end() - size(closing));
    Part::new(range, PartKind::Literal(quoting))
}

fn weight(parts: &[Part]) -> usize {
    parts.iter().map(|part| usize::from(part.range.len() + TextSize::of("\"\""))).sum()
}

struct Finder<'a> {
    host: &'a str,
    tokens: &'a Tokens<'a>,
    names: Names,
    targets: Targets,
    /// By the token of their declarations.
    constants: FxHashMap<usize, Constant>,
}

/// The parts of a chain, and what the strings that it borrows say of it.
#[derive(Default)]
struct Joined {
    parts: Vec<Part>,
    range: Option<TextRange>,
    borrowed_weight: usize,
    borrows_assembly: bool,
    is_marked_invalid: bool,
}

impl Finder<'_> {
    fn code(&self, range: TextRange) -> Part {
        let is_line_break = matches!(&self.host[range], "std::endl" | "endl");
        Part::new(range, if is_line_break { PartKind::LineBreak } else { PartKind::Hole })
    }

    /// Adds the constant string that a name stands for, and tells whether there is one.
    fn borrow(&self, name: usize, joined: &mut Joined) -> bool {
        let Some(declaration) = self.names.declaration(name) else { return false };
        let Some(constant) = self.constants.get(&declaration) else { return false };
        if joined.borrowed_weight + constant.weight > MOST_BORROWED {
            return false;
        }
        joined.borrowed_weight += constant.weight;
        joined.borrows_assembly |= constant.is_assembly;
        joined.is_marked_invalid |= constant.is_marked_invalid;
        for part in &constant.parts {
            joined
                .parts
                .push(Part { borrowed_from: part.borrowed_from.or(Some(declaration)), ..*part });
        }
        true
    }

    fn join(&self, chain: &Chain) -> Joined {
        let tokens = &self.tokens.all;
        let mut joined = Joined::default();
        for item in &chain.items {
            let part = match item {
                Item::Literal(index) => literal(&tokens[*index]),
                Item::Name(index) => self.code(tokens[*index].range),
                Item::Code(code) => {
                    self.code(tokens[code.start].range.cover(tokens[code.end - 1].range))
                }
            };
            joined.range = Some(joined.range.unwrap_or(part.range).cover(part.range));
            if !matches!(item, Item::Name(index) if self.borrow(*index, &mut joined)) {
                joined.parts.push(part);
            }
        }
        joined
    }

    fn recipe(&self, chain: &Chain, joined: &Joined, variable: Option<usize>) -> Recipe {
        let tokens = self.tokens;
        let stream = match chain.stream {
            Some(Item::Name(stream)) => Some(stream),
            _ => None,
        };
        let holder = variable.or(stream);
        let uses =
            holder.map_or(&[][..], |it| self.names.uses(self.names.declaration(it).unwrap_or(it)));
        let statement = |token: &usize| tokens.all[*token].statement;
        let own_target = self.targets.of([statement(&chain.tokens.start)].into_iter());
        let is_continued = context::is_continued(tokens, &self.names, chain, variable);
        Recipe {
            range: joined.range.unwrap_or_default(),
            parts: joined.parts.clone(),
            name: holder.map(|name| tokens.all[name].text.to_owned()),
            target: own_target.or_else(|| self.targets.of(uses.iter().map(statement))),
            is_marked_invalid: joined.is_marked_invalid,
            extent: if is_continued { Extent::Partial } else { Extent::Unknown },
            placeholders: context::placeholders(tokens, chain, uses),
            replaced_words: replacements::words(tokens, chain.tokens.start, uses),
        }
    }

    /// The region of a chain, if it is assembly.
    fn region(&self, chain: &Chain, joined: &Joined, variable: Option<usize>) -> Option<Region> {
        let has_opcode = |item: &Item| match item {
            Item::Literal(index) => mentions_opcode(self.tokens.all[*index].text),
            Item::Name(_) | Item::Code(_) => false,
        };
        // A name alone only passes a string on.
        let extends_assembly = joined.borrows_assembly && chain.items.len() > 1;
        if !extends_assembly && !chain.items.iter().any(has_opcode) {
            return None;
        }
        let region = Region::decode(self.host, self.recipe(chain, joined, variable));
        let evidence = Evidence::of(&region);
        let is_assembly =
            evidence.is_assembly() || (extends_assembly && evidence.allows_assembly());
        if is_assembly { Some(region) } else { None }
    }

    fn visit(&mut self, chain: &Chain) -> Option<Region> {
        if chain.items.len() == 1 && !matches!(chain.items[0], Item::Literal(_)) {
            return None;
        }
        let variable = context::variable(self.tokens, chain);
        let mut joined = self.join(chain);
        for token in variable.into_iter().chain([chain.tokens.start]) {
            joined.is_marked_invalid |=
                self.tokens.marked.contains(&self.tokens.all[token].statement);
        }
        let region = self.region(chain, &joined, variable);
        let has_text = joined.parts.iter().any(|part| part.quoting().is_some());
        if let Some(name) = variable
            && has_text
            && names::is_declaration(self.tokens, name)
            && self.names.is_constant(self.tokens, name)
        {
            let constant = Constant {
                weight: weight(&joined.parts),
                parts: joined.parts,
                is_assembly: region.is_some(),
                is_marked_invalid: joined.is_marked_invalid,
            };
            self.constants.insert(name, constant);
        }
        region
    }
}

pub(crate) fn regions(host: &str) -> Vec<Region> {
    if !mentions_opcode(host) {
        return Vec::new();
    }
    let tokens = Tokens::read(host);
    let mut finder = Finder {
        host,
        tokens: &tokens,
        names: Names::resolve(&tokens),
        targets: Targets::read(&tokens),
        constants: FxHashMap::default(),
    };
    let mut regions = Vec::new();
    for chain in chains::chains(&tokens) {
        regions.extend(finder.visit(&chain));
    }
    regions.sort_by_key(|region| region.range().start());
    regions
}
