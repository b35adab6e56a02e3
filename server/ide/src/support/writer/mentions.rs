//! Rewrites every mention of an id, in instructions and in `;!` comments.

use spvasm_semantics::{TextRange, TextSize};
use spvasm_tree::{SyntaxKind, Token, lex};

use super::{BREAKS, Writer};
use crate::support::mention::in_comments;

impl Writer<'_> {
    /// Writes another name wherever an id is mentioned, its definition included. Names are without `%`.
    pub fn rename(&mut self, old: &str, new: &str) {
        self.rename_all(&format!("%{old}"), |name| (name == old).then_some(new));
    }

    /// Renames many ids in one pass. Only the chunks that hold the text `clue` are read.
    ///
    /// It goes by tokens, not operands, so that it reaches into instructions with syntax errors.
    pub fn rename_all<'n>(&mut self, clue: &str, new_name: impl Fn(&str) -> Option<&'n str>) {
        let module = self.module;
        let db = self.module.db();
        for mention in in_comments(module) {
            new_name(module.name(mention.id))
                .into_iter()
                .for_each(|new| self.edit(mention.range, format!("%{new}")));
        }
        let own = db.pieces(module.range()).filter(|piece| piece.module().id() == module.id());
        for piece in own.filter(|piece| piece.text().contains(clue)) {
            salsa::Database::unwind_if_revision_cancelled(db);
            let start = piece.range.start();
            let tokens: Vec<Token<'_>> = lex(piece.text()).collect();
            for (at, token) in tokens.iter().enumerate() {
                let range = token.range() + start;
                if let Some(new) = token.text.strip_prefix('%').and_then(&new_name) {
                    let is_result = matches!(&tokens[at + 1..], [gap, equals, ..]
                        if equals.kind == SyntaxKind::Equals && gap.text.bytes().all(|byte| byte == b' '));
                    if is_result {
                        self.realign(range, tokens[at + 1].range() + start, new.len() + 1);
                    }
                    self.edit(range, format!("%{new}"));
                }
            }
        }
    }

    /// Keeps an aligned opcode in its column when the result before it gets another length.
    fn realign(&mut self, result: TextRange, gap: TextRange, length: usize) -> Option<()> {
        let style = self.style_at(result.start());
        let piece =
            self.module.db().piece_at(result.start().checked_sub(1.into()).unwrap_or_default());
        let before = &piece.text()[..(result.start() - piece.range.start()).into()];
        let line = Some(before.trim_end_matches(' '))
            .filter(|above| above.is_empty() || above.ends_with(BREAKS))?;
        let indent = TextRange::new(piece.range.start() + TextSize::of(line), result.start());
        let old = (indent.len().into(), gap.len().into());
        let new = style
            .around_result(length)
            .filter(|_| style.around_result(result.len().into()) == Some(old))?;
        for (range, spaces) in [(indent, new.0), (gap, new.1)] {
            if usize::from(range.len()) != spaces {
                self.edit(range, " ".repeat(spaces));
            }
        }
        Some(())
    }
}
