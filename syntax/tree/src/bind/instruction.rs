//! Binds all of an instruction: its result, its opcode, and its operands in turn.

use spvasm_grammar::{Kind, Quantifier};

use super::binder::{Binder, error};
use super::bound::{Bound, BoundOperand, Value};
use super::inner::Import;
use crate::error::{Fault, excerpt};
use crate::kind::SyntaxKind;
use crate::lexer::Token;
use crate::syntax::opcode_index;

impl<'a> Binder<'a> {
    /// Binds the tokens of one instruction, without trivia.
    ///
    /// `import` resolves the name of a set's id, without `%`.
    pub fn bind(&mut self, tokens: &[Token<'a>], import: impl Fn(&str) -> Import) -> &Bound<'a> {
        self.pending.clear();
        self.is_out_of_step = false;
        self.bound.reset();
        if tokens.is_empty() {
            return &self.bound;
        }
        let opcode_at = opcode_index(tokens.iter().map(|token| token.kind));
        let mut result = None;
        if opcode_at > 0 {
            self.check_equals(tokens);
            result = Some(self.id(&tokens[0], 0));
        }
        match tokens.get(opcode_at) {
            None => {
                let message = format!("`{} =` needs an instruction", excerpt(tokens[0].text));
                self.reject_rest(error(Fault::Syntax, 1, message));
            }
            Some(token) if token.kind == SyntaxKind::Raw || token.text == "OpUnknown" => {
                self.spelt_out(tokens, opcode_at, &import);
            }
            Some(_) => {
                self.opcode(tokens, opcode_at);
                self.operands(tokens, opcode_at, &import);
            }
        }
        if let Some(value) = result {
            self.insert_result(value);
        }
        &self.bound
    }

    /// Checks the `=` after a result id.
    #[inline]
    fn check_equals(&mut self, tokens: &[Token<'a>]) {
        let result = &tokens[0];
        let equals = &tokens[1];
        if equals.kind != SyntaxKind::Equals {
            let message = format!("`=` is missing after `{}`", excerpt(result.text));
            let mended = format!("{} =", result.text);
            self.report(error(Fault::Syntax, 0, message).suggesting(Some(mended)));
            return;
        }
        let touches_result = result.range().end() == equals.range().start();
        let touches_opcode =
            tokens.get(2).is_some_and(|opcode| equals.range().end() == opcode.range().start());
        let spaced = match (touches_result, touches_opcode) {
            (false, false) => return,
            (true, false) => " =",
            (false, true) => "= ",
            (true, true) => " = ",
        };
        let message = "`=` needs a space on each side";
        self.report(error(Fault::Syntax, 1, message).suggesting(Some(spaced)));
    }

    /// Puts the result where the binary has it: after the result type, if there is one.
    #[inline]
    fn insert_result(&mut self, value: Value<'a>) {
        let operands = &mut self.bound.operands;
        let has_type = operands.first().is_some_and(|first| first.kind == Kind::IdResultType);
        let at = if has_type { 1 } else { 0 };
        operands.insert(at, BoundOperand { kind: Kind::IdResult, name: "", token: 0, value });
    }

    /// Reads the opcode, and expects its operands.
    fn opcode(&mut self, tokens: &[Token<'a>], at: usize) {
        let token = &tokens[at];
        let Some(row) = self.grammar.named(token.text) else {
            let fault =
                if token.kind == SyntaxKind::Opcode { Fault::UnknownOpcode } else { Fault::Syntax };
            let message = format!("`{}` is not an instruction", excerpt(token.text));
            let suggestion = self.closest_opcode(token.text);
            self.reject_rest(error(fault, at, message).suggesting(suggestion));
            return;
        };
        self.bound.instruction = Some(row);
        let is_assigned = at > 0;
        if row.has_result() && !is_assigned {
            let message = format!("`{0}` defines an id; write `%name = {0}`", row.name);
            self.reject_rest(error(Fault::Syntax, 0, message));
        } else if !row.has_result() && is_assigned {
            let shown = excerpt(tokens[0].text);
            let message = format!("`{}` has no result to call `{shown}`", row.name);
            self.reject_rest(error(Fault::Syntax, 0, message));
        }
        let written = row.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
        self.pending.extend(written.rev());
    }

    fn operands(
        &mut self,
        tokens: &[Token<'a>],
        opcode_at: usize,
        import: &impl Fn(&str) -> Import,
    ) {
        let name = tokens[opcode_at].text;
        for (at, token) in tokens.iter().enumerate().skip(opcode_at + 1) {
            if token.kind == SyntaxKind::Raw && !self.pending.is_empty() {
                self.raw_operands(tokens, at..tokens.len(), import);
                return;
            }
            let was_whole = self.bound.whole;
            let earlier_errors = self.bound.errors.len();
            let Some(expected) = self.next_operand() else {
                self.surplus(tokens, at, name);
                return;
            };
            let value = self.value(expected, token, at, import);
            let is_optional = expected.quantifier != Quantifier::One;
            if token.starts_line && is_optional && self.bound.errors.len() > earlier_errors {
                // It is no operand, but a half-typed line under a whole instruction.
                self.bound.errors.truncate(earlier_errors);
                self.bound.whole = was_whole;
                self.is_out_of_step = false;
                self.pending.clear();
                self.surplus(tokens, at, name);
                return;
            }
            self.push(expected, at, value);
        }
        if self.bound.whole {
            self.check_nothing_is_missing(name, tokens.len() - 1);
        }
    }

    fn check_nothing_is_missing(&mut self, name: &str, last_token: usize) {
        if let Some(missing) = self.missing() {
            let message = format!("`{name}` needs {} next", self.describe(missing));
            self.reject(error(Fault::OperandCount, last_token, message));
        } else if name == "OpPhi" && self.bound.operands.len().is_multiple_of(2) {
            let message = "`OpPhi` takes pairs, so this value needs the block that it comes from";
            self.misfit(error(Fault::OperandCount, last_token, message));
        }
    }
}
