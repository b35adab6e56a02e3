//! Parses text into chunks, which it cuts at the starts of instructions.

use std::ops::Range;

use spvasm_grammar::Grammar;
use spvasm_tree::comments::is_meaningful;
use spvasm_tree::{Instructions, SyntaxKind, TextSize, Token, TreeBuilder, starts_module};

use super::draft::Draft;
use super::lower::lower;
use crate::db::imports::Imports;
use crate::parallel;

/// A chunk of long instructions ends early: after so many bytes for each that it may hold.
const BYTES_PER_INSTRUCTION: usize = 256;

/// How to read a text.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    pub grammar: &'static Grammar,
    /// Instructions to a chunk.
    pub chunk_size: usize,
}

/// Consecutive chunks.
pub(super) struct Run<'t> {
    /// There is at least one.
    pub drafts: Vec<Draft<'t>>,
    /// Where the last one ends: at an instruction, at a module's header, or at the end of the text.
    pub end: usize,
    /// Whether a module's header stands there.
    pub ends_module: bool,
    /// The imports that were in force there.
    pub imports: Imports,
}

/// The chunk that is being read.
struct OpenChunk<'t> {
    start: usize,
    instructions: usize,
    /// Whether a function begins in it.
    has_function: bool,
    draft: Draft<'t>,
}

impl<'t> OpenChunk<'t> {
    fn new(start: usize, starts_module: bool) -> OpenChunk<'t> {
        let draft = Draft { starts_module, ..Draft::default() };
        OpenChunk { start, instructions: 0, has_function: false, draft }
    }

    #[inline]
    fn note(&mut self, tokens: &[Token<'_>]) {
        let summary = &mut self.draft.summary;
        for token in tokens {
            match token.kind {
                SyntaxKind::UnclosedString => summary.has_unclosed_string = true,
                SyntaxKind::Comment if is_meaningful(token.text) => {
                    summary.remarks.push(token.range() - TextSize::new(self.start as u32));
                }
                _ => {}
            }
        }
    }
}

#[inline]
fn begins_function(tokens: &[Token<'_>]) -> bool {
    let opcode = tokens.iter().find(|token| token.kind == SyntaxKind::Opcode);
    opcode.is_some_and(|opcode| opcode.text == "OpFunction")
}

impl Splitter {
    /// The bytes after which a chunk ends, however few instructions it has.
    pub fn most_bytes(self) -> usize {
        self.chunk_size * BYTES_PER_INSTRUCTION
    }

    /// Whether a chunk of so many instructions should take in the next.
    pub fn is_too_small(self, instructions: usize) -> bool {
        instructions <= self.chunk_size / 8
    }

    /// Whether a chunk of so many instructions should be neither joined nor cut.
    pub fn is_good_size(self, instructions: usize) -> bool {
        !self.is_too_small(instructions) && instructions <= self.chunk_size * 2
    }

    /// Reads from the start of `range` to the first place at or after its end where a chunk can
    /// start.
    ///
    /// Extended instructions are bound with `imports` and the imports that are met, which is a
    /// guess: see [`rebind`](Self::rebind).
    pub fn split<'t>(self, text: &'t str, range: Range<usize>, mut imports: Imports) -> Run<'t> {
        let text = &text[range.start..];
        let mut instructions = Instructions::new(text);
        let mut builder = TreeBuilder::new(range.len());
        let mut drafts = Vec::new();
        let mut open = OpenChunk::new(0, false);
        loop {
            let (trivia, tokens) = instructions.advance();
            let is_between_instructions = open.instructions > 0 && !tokens.is_empty();
            let header = if is_between_instructions { starts_module(trivia) } else { None };
            let first_token = tokens.first().map(|token| token.offset);
            // Where a chunk could start.
            let border = header.or(first_token).map_or(text.len(), |offset| offset as usize);
            let before_border = trivia.partition_point(|token| (token.offset as usize) < border);
            let (trailing, leading) = trivia.split_at(before_border);
            open.note(trailing);
            builder.trivia(trailing);

            let is_done = border >= range.len();
            let ends_module = header.is_some();
            let at_function = begins_function(tokens);
            if is_done || ends_module || self.is_full(&open, at_function, border..range.len()) {
                let mut draft = open.draft;
                draft.text = &text[open.start..border];
                lower(&mut draft, &builder.finish(), self.grammar, &mut imports);
                drafts.push(draft);
                if ends_module {
                    imports = Imports::default();
                }
                if is_done {
                    return Run { drafts, end: range.start + border, ends_module, imports };
                }
                open = OpenChunk::new(border, ends_module);
            }

            open.note(leading);
            builder.trivia(leading);
            open.note(tokens);
            builder.instruction(tokens);
            open.instructions += 1;
            open.has_function |= at_function;
        }
    }

    /// Whether a chunk should end before the `rest` of what is read.
    ///
    /// A cut before a function is worth an uneven size: a function within one chunk needs no
    /// queries of its own.
    #[inline]
    fn is_full(self, open: &OpenChunk<'_>, at_function: bool, rest: Range<usize>) -> bool {
        let enough = if at_function {
            self.chunk_size * 2 / 3
        } else if open.has_function {
            self.chunk_size * 3 / 2
        } else {
            self.chunk_size
        };
        let bytes = rest.start - open.start;
        let is_large = open.instructions >= enough || bytes > self.most_bytes();
        // A short tail stays with its neighbour, so that adding a line seldom moves a cut.
        open.instructions > 0 && is_large && rest.len() > bytes / 2
    }

    /// Reads again the drafts of one module that were bound with other imports than it really has.
    pub fn rebind(self, drafts: &mut [Draft<'_>], imports: &Imports) {
        let stale = drafts.iter_mut().filter(|draft| !imports.agree_with(&draft.summary.sets));
        parallel::map(stale.collect(), |draft| {
            *draft = self.one_chunk(draft.text, imports);
        });
    }

    /// Reads the text of a chunk whose borders are known.
    pub fn one_chunk<'t>(self, text: &'t str, imports: &Imports) -> Draft<'t> {
        let uncut = Splitter { chunk_size: text.len() + 1, ..self };
        uncut.split(text, 0..text.len(), imports.clone()).drafts.swap_remove(0)
    }
}
