//! The tokens after an instruction's last operand.

use super::binder::{Binder, MORE_IDS, error};
use crate::error::{Fault, excerpt};
use crate::kind::SyntaxKind;
use crate::lexer::Token;

impl<'a> Binder<'a> {
    /// Binds or reports the tokens from `first` on, for which the instruction `name` has no
    /// operands.
    pub(super) fn surplus(&mut self, tokens: &[Token<'a>], first: usize, name: &str) {
        let token = &tokens[first];
        if self.bound.whole || self.bound.head.is_some() {
            if token.kind == SyntaxKind::Raw {
                self.trailing_words(tokens, first);
                return;
            }
            if token.starts_line {
                self.stray_line(token, first);
                return;
            }
            let shown = excerpt(token.text);
            let advice = if shown == "," { "; only spaces separate operands" } else { "" };
            let message = format!("`{name}` takes no more operands, but `{shown}` follows{advice}");
            self.reject(error(Fault::OperandCount, first, message));
        }
        // The ids of a broken instruction are still uses, which a rename must reach.
        self.is_out_of_step = true;
        for (at, token) in tokens.iter().enumerate().skip(first) {
            if token.kind == SyntaxKind::Id {
                let value = self.id(token, at);
                self.push(MORE_IDS, at, value);
            }
        }
    }

    /// Reports a line that begins no instruction. The instruction above it stays whole.
    fn stray_line(&mut self, token: &Token<'a>, at: usize) {
        let is_word = token.kind == SyntaxKind::Word;
        let suggestion = if is_word { self.closest_opcode(token.text) } else { None };
        let message = format!("`{}` does not begin an instruction", excerpt(token.text));
        self.report(error(Fault::Syntax, at, message).suggesting(suggestion));
    }

    /// Binds the `!` words after the end of an instruction, which go into the module as they are.
    fn trailing_words(&mut self, tokens: &[Token<'a>], first: usize) {
        self.bound.whole = false;
        self.bound.trailing = tokens.len() - first;
        for (at, token) in tokens.iter().enumerate().skip(first) {
            let value = self.untyped(token, at);
            self.push_unexpected(at, value);
        }
    }
}
