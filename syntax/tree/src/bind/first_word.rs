//! Instructions that spell out their first word: as a `!` word, or as
//! `OpUnknown(opcode, word count)`.

use spvasm_grammar::Op;

use super::binder::{Binder, error};
use super::bound::Value;
use super::inner::Import;
use crate::error::{Fault, excerpt};
use crate::kind::SyntaxKind;
use crate::lexer::Token;
use crate::literal::{NumberType, parse_number, unquote};

// The indexes of the tokens in `OpUnknown ( opcode , word_count ) operands`.
const OPEN: usize = 1;
const OPCODE: usize = 2;
const COMMA: usize = 3;
const WORD_COUNT: usize = 4;
const CLOSE: usize = 5;
const FIRST_OPERAND: usize = 6;

/// The first token of `OpUnknown(…)` that is wrong or missing.
struct Malformed {
    at: usize,
    needed: &'static str,
}

/// The word that `OpUnknown(opcode, word count)` stands for.
fn unknown_first_word(tokens: &[Token<'_>]) -> Result<u32, Malformed> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let punctuation = |at: usize, mark: &str, needed: &'static str| {
        if text(at) == mark { Ok(()) } else { Err(Malformed { at, needed }) }
    };
    let number = |at: usize, least: u64, needed: &'static str| match parse_number(
        text(at),
        NumberType::Int { width: 16, signed: false },
    ) {
        Ok(number) if number >= least => Ok(number as u32),
        _ => Err(Malformed { at, needed }),
    };
    punctuation(OPEN, "(", "`(`")?;
    let opcode = number(OPCODE, 0, "an opcode from 0 to 65535")?;
    punctuation(COMMA, ",", "`,`")?;
    let word_count = number(WORD_COUNT, 1, "a word count from 1 to 65535")?;
    punctuation(CLOSE, ")", "`)`")?;
    Ok(word_count << 16 | opcode)
}

impl<'a> Binder<'a> {
    /// Binds an instruction whose token `opcode_at` is a `!` word or `OpUnknown`.
    pub(super) fn spelt_out(
        &mut self,
        tokens: &[Token<'a>],
        opcode_at: usize,
        import: &impl Fn(&str) -> Import,
    ) {
        if opcode_at > 0 {
            let shown = excerpt(tokens[opcode_at].text);
            let message =
                format!("`{shown}` takes its result id among its operands, not before `=`");
            self.reject_rest(error(Fault::Syntax, 0, message));
        } else if tokens[0].kind == SyntaxKind::Raw {
            self.raw_instruction(tokens, import);
        } else {
            self.unknown_instruction(tokens, import);
        }
    }

    fn raw_instruction(&mut self, tokens: &[Token<'a>], import: &impl Fn(&str) -> Import) {
        let Some(first_word) = self.raw_word(&tokens[0], 0) else { return };
        self.expect_operands_of(first_word);
        self.raw_operands(tokens, 1..tokens.len(), import);
        self.check_word_count((first_word >> 16) as usize);
    }

    fn unknown_instruction(&mut self, tokens: &[Token<'a>], import: &impl Fn(&str) -> Import) {
        let first_word = match unknown_first_word(tokens) {
            Ok(word) => word,
            Err(Malformed { at, needed }) => {
                let message = format!("`OpUnknown(opcode, word count)` needs {needed} here");
                self.reject_rest(error(Fault::Syntax, at.min(tokens.len() - 1), message));
                return;
            }
        };
        let word_count = (first_word >> 16) as usize;
        let needed = word_count - 1;
        let given = needed.min(tokens.len() - FIRST_OPERAND);
        let end = FIRST_OPERAND + given;
        self.expect_operands_of(first_word);
        self.raw_operands(tokens, FIRST_OPERAND..end, import);
        if given < needed {
            let message =
                format!("a word count of {word_count} needs {needed} operands, not {given}");
            let fitting = (given + 1).to_string();
            self.bound.misfit = None;
            self.reject(error(Fault::OperandCount, WORD_COUNT, message).suggesting(Some(fitting)));
        } else if end < tokens.len() {
            self.surplus(tokens, end, "OpUnknown");
        } else {
            self.check_word_count(word_count);
        }
    }

    fn expect_operands_of(&mut self, first_word: u32) {
        let opcode = first_word as u16;
        self.bound.head = Some(first_word);
        self.bound.instruction = self.grammar.instruction(Op(opcode));
        if let Some(row) = self.bound.instruction {
            self.pending.extend(row.operands.iter().rev());
        } else {
            let message = format!("no instruction has the opcode {opcode}");
            self.misfit(error(Fault::UnknownOpcode, 0, message));
        }
    }

    fn check_word_count(&mut self, stated: usize) {
        let mut words = 1;
        for operand in &self.bound.operands {
            words += match operand.value {
                Value::String(text) => unquote(text).len() / 4 + 1,
                _ => 1,
            };
        }
        if words < stated {
            let message = format!("the word count is {stated}, but the instruction has {words}");
            self.misfit(error(Fault::OperandCount, 0, message));
        } else if words > stated {
            // The words past the count may well be further instructions.
            self.bound.whole = false;
            self.bound.misfit = None;
        }
    }
}
