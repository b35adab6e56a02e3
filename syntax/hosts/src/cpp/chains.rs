//! Finds the expressions that join text by adjacency, `+` or `<<`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lexer::Kind;
use super::tokens::Tokens;

/// One operand of a chain, by the indexes of its tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Item {
    Literal(usize),
    Name(usize),
    Code(Range<usize>),
}

/// An expression whose operands are joined as text.
pub(super) struct Chain {
    pub tokens: Range<usize>,
    /// The stream that `<<` writes to.
    pub stream: Option<Item>,
    pub items: Vec<Item>,
}

fn separates(tokens: &Tokens<'_>, index: usize) -> bool {
    let token = &tokens.all[index];
    let by_kind = matches!(
        token.kind,
        Kind::Assign
            | Kind::Append
            | Kind::Semicolon
            | Kind::Comma
            | Kind::Separator
            | Kind::MacroName
            | Kind::EndOfDirective
            | Kind::Conditional
    );
    by_kind || token.text == "}"
}

/// The tokens of a range that stand within no bracket of it, with the brackets that close those.
fn outermost(tokens: &Tokens<'_>, range: Range<usize>) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| match tokens.all.get(index) {
        Some(token) if token.kind == Kind::Open => Some(token.end),
        _ => Some(index + 1),
    };
    std::iter::successors(Some(range.start), next).take_while(move |&index| index < range.end)
}

/// Reads the chains of a file.
struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    /// The parentheses whose content became part of the chain around them.
    spliced: FxHashSet<usize>,
}

impl Reader<'_> {
    /// If the tokens from `index` on are `(` or `std::string(` around one expression, the index of
    /// the parenthesis.
    fn wrapper(&self, index: usize) -> Option<usize> {
        let texts = self.tokens.all[index..].iter().map(|token| token.text);
        let forms: [&[&str]; 3] = [&["("], &["string", "("], &["std", "::", "string", "("]];
        let form = forms
            .into_iter()
            .find(|form| texts.clone().take(form.len()).eq(form.iter().copied()))?;
        let opener = index + form.len() - 1;
        let end = self.tokens.all[opener].end;
        // A cast and a condition are followed by an operand or a statement.
        let is_operand = !matches!(self.tokens.kind(Some(end + 1)), Kind::Word | Kind::Open);
        let is_one = !outermost(self.tokens, opener + 1..end).any(|at| separates(self.tokens, at));
        let is_closed = self.tokens.text(Some(end)) == ")";
        if is_one && is_operand && is_closed { Some(opener) } else { None }
    }

    /// Whether the tokens from `index` on are `.c_str()` or `.data()`, which change no text.
    fn is_conversion(&self, index: usize) -> bool {
        let text = |distance: usize| self.tokens.text(Some(index + distance));
        text(0) == "." && matches!(text(1), "c_str" | "data") && text(2) == "(" && text(3) == ")"
    }

    /// Whether a word is the `s` or `sv` that ends the literal before it.
    fn is_suffix(&self, index: usize) -> bool {
        let word = &self.tokens.all[index];
        let before = index.checked_sub(1).map(|before| &self.tokens.all[before]);
        let touches = before.is_some_and(|before| before.range.end() == word.range.start());
        touches
            && matches!(word.text, "s" | "sv")
            && self.tokens.text(Some(index - 1)).ends_with('"')
    }

    fn chain(&mut self, range: Range<usize>) -> Chain {
        let mut chain = Chain { tokens: range.clone(), stream: None, items: Vec::new() };
        let mut starts_operand = true;
        let mut closers = Vec::new();
        let mut index = range.start;
        while index < range.end {
            let token = &self.tokens.all[index];
            let mut next = index + 1;
            match token.kind {
                Kind::Plus | Kind::Insert => {
                    let is_first = token.kind == Kind::Insert && chain.stream.is_none();
                    if is_first && matches!(chain.items[..], [Item::Name(_) | Item::Code(_)]) {
                        chain.stream = chain.items.pop();
                    }
                    starts_operand = true;
                    index = next;
                    continue;
                }
                _ if starts_operand && let Some(opener) = self.wrapper(index) => {
                    self.spliced.insert(opener);
                    closers.push(self.tokens.all[opener].end);
                    index = opener + 1;
                    continue;
                }
                _ if closers.last() == Some(&index) => _ = closers.pop(),
                Kind::String | Kind::RawString | Kind::Character => {
                    chain.items.push(Item::Literal(index))
                }
                Kind::Member if self.is_conversion(index) => next = index + 4,
                Kind::Word if self.is_suffix(index) => {}
                Kind::Word
                    if starts_operand || matches!(chain.items.last(), Some(Item::Literal(_))) =>
                {
                    chain.items.push(Item::Name(index));
                }
                _ => {
                    if token.kind == Kind::Open {
                        next = token.end.max(next);
                    }
                    add_code(&mut chain.items, index..next, starts_operand);
                }
            }
            starts_operand = false;
            index = next;
        }
        chain
    }

    /// Adds the chains that stand directly within a range.
    fn read(&mut self, group: Range<usize>, chains: &mut Vec<Chain>) {
        let ends = outermost(self.tokens, group.clone()).filter(|&at| separates(self.tokens, at));
        let mut start = group.start;
        for end in ends.chain([group.end]) {
            let chain = self.chain(start..end);
            if chain.items.iter().any(|item| !matches!(item, Item::Code(_))) {
                chains.push(chain);
            }
            start = end + 1;
        }
    }
}

/// Adds tokens to the code of the operand that they go on with, or as an operand of their own.
fn add_code(items: &mut Vec<Item>, mut range: Range<usize>, starts_operand: bool) {
    if !starts_operand {
        match items.last() {
            Some(Item::Name(start) | Item::Code(Range { start, .. })) => {
                range.start = *start;
                items.pop();
            }
            Some(Item::Literal(_)) | None => {}
        }
    }
    items.push(Item::Code(range));
}

/// Every chain that has a literal or a name, in the order of their starts.
pub(super) fn chains<'a>(tokens: &'a Tokens<'a>) -> Vec<Chain> {
    let mut reader = Reader { tokens, spliced: FxHashSet::default() };
    let mut chains = Vec::new();
    reader.read(0..tokens.all.len(), &mut chains);
    for (index, token) in tokens.all.iter().enumerate() {
        if token.kind == Kind::Open && !reader.spliced.contains(&index) {
            reader.read(index + 1..token.end, &mut chains);
        }
    }
    chains.sort_by_key(|chain| chain.tokens.start);
    chains
}
