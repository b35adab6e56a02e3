//! Cuts text into chunks at the starts of instructions.

use std::ops::Range;

use spvasm_grammar::Grammar;
use spvasm_tree::comments::is_meaningful;
use spvasm_tree::literal::unquote;
use spvasm_tree::{Import, Instructions, SyntaxKind, TextRange, TextSize, Token, starts_module};

use crate::db::Outline;

/// The text of a chunk to be.
#[derive(Default)]
pub(super) struct Cut {
    pub range: Range<usize>,
    pub instructions: usize,
    pub starts_module: bool,
    pub outline: Outline,
    /// The names that it defines, as ranges of the whole text.
    pub definitions: Vec<TextRange>,
    /// How many of those come before its first `OpFunction`.
    pub first_function: Option<usize>,
}

impl Cut {
    fn note(&mut self, token: &Token<'_>) {
        match token.kind {
            SyntaxKind::UnclosedString => self.outline.has_unclosed_string = true,
            SyntaxKind::Comment if is_meaningful(token.text) => {
                self.outline.remarks.push(token.range() - TextSize::new(self.range.start as u32));
            }
            _ => {}
        }
    }

    fn define(&mut self, tokens: &[Token<'_>], grammar: &Grammar) -> Option<()> {
        let mut significant = tokens.iter().filter(|token| !token.kind.is_trivia());
        let id = significant.next().filter(|token| token.kind == SyntaxKind::Id)?;
        match significant.nth(1)?.text {
            "OpFunction" => _ = self.first_function.get_or_insert(self.definitions.len()),
            "OpExtInstImport" => {
                let import = significant
                    .next()
                    .map_or(Import::Missing, |name| Import::named(grammar, &unquote(name.text)));
                self.outline.imports.push((id.text[1..].to_owned(), import));
            }
            _ => {}
        }
        self.definitions.push(TextRange::new(TextSize::new(id.offset + 1), id.range().end()));
        Some(())
    }

    fn absorb(&mut self, next: Cut) {
        let shift = TextSize::new(self.range.len() as u32);
        self.outline
            .remarks
            .extend(next.outline.remarks.iter().map(|&range: &TextRange| range + shift));
        self.outline.imports.extend(next.outline.imports);
        self.outline.has_unclosed_string |= next.outline.has_unclosed_string;
        self.first_function =
            self.first_function.or(next.first_function.map(|at| at + self.definitions.len()));
        self.definitions.extend(next.definitions);
        self.instructions += next.instructions;
        self.range.end = next.range.end;
    }
}

/// The outcome of [`split`].
pub(super) struct Split {
    pub cuts: Vec<Cut>,
    /// If a chunk can start at the end, whether it starts a module.
    pub in_step: Option<bool>,
}

/// Cuts `text[..end]` into chunks of about `size` instructions. The rest of `text` is only looked at.
pub(super) fn split(text: &str, end: usize, size: usize, grammar: &Grammar) -> Split {
    let mut instructions = Instructions::new(text);
    let mut cuts = Vec::new();
    let mut cut = Cut::default();
    let in_step = loop {
        let (trivia, tokens) = instructions.advance();
        let header = starts_module(trivia).filter(|_| cut.instructions > 0 && !tokens.is_empty());
        let start = header
            .or(tokens.first().map(|token| token.offset))
            .map_or(text.len(), |offset| offset as usize);
        let (before, after) =
            trivia.split_at(trivia.partition_point(|token| (token.offset as usize) < start));
        before.iter().for_each(|token| cut.note(token));
        if start >= end {
            break (start == end).then_some(header.is_some());
        }
        if header.is_some()
            || cut.instructions >= size
            || cut.instructions > 0 && start - cut.range.start > size * 256
        {
            cut.range.end = start;
            let next =
                Cut { range: start..start, starts_module: header.is_some(), ..Cut::default() };
            cuts.push(std::mem::replace(&mut cut, next));
        }
        after.iter().chain(tokens).for_each(|token| cut.note(token));
        if cut.instructions == 0 {
            cut.outline.code_start =
                tokens.first().map(|first| first.offset - cut.range.start as u32);
            cut.outline.head =
                tokens.last().map_or(0, |last| usize::from(last.range().end()) - cut.range.start);
        }
        cut.instructions += 1;
        cut.define(tokens, grammar);
    };
    cut.range.end = end;
    // A short tail stays with its neighbour, so that adding a line seldom moves a cut.
    match cuts.last_mut() {
        Some(last)
            if !cut.starts_module
                && cut.instructions <= size / 2
                && cut.range.len() < size * 256 =>
        {
            last.absorb(cut)
        }
        _ => cuts.push(cut),
    }
    Split { cuts, in_step }
}
