//! Reads one token as the operand that the grammar expects.

use spvasm_grammar::{Category, ExtSet, Kind, KindInfo, Operand, closest};

use super::binder::{Binder, MORE_IDS, error};
use super::bound::Value;
use super::inner::{Import, SPEC_CONSTANT_OPERATIONS, has_names, is_non_semantic};
use crate::error::{Fault, excerpt};
use crate::kind::SyntaxKind;
use crate::lexer::{Token, is_id_byte, mended_name};
use crate::literal::{NumberType, laxity, parse_number, quote};

impl<'a> Binder<'a> {
    /// What `token`, which has the index `at`, stands for as the operand `expected`.
    #[inline]
    pub(super) fn value(
        &mut self,
        expected: Operand,
        token: &Token<'a>,
        at: usize,
        import: &impl Fn(&str) -> Import,
    ) -> Value<'a> {
        let category = self.grammar.kind(expected.kind).category;
        match (token.kind, expected.kind, category) {
            (SyntaxKind::Id, _, Category::Id) => self.id(token, at),
            (SyntaxKind::String, Kind::LiteralString, _) => self.string(token, at),
            (SyntaxKind::UnclosedString, ..) => self.unclosed(token, at),
            (SyntaxKind::Word, Kind::LiteralContextDependentNumber, _) => {
                self.check_laxity(token.text, at);
                Value::Number(token.text)
            }
            (SyntaxKind::Word, Kind::LiteralFloat, _) => {
                self.check_laxity(token.text, at);
                self.word(token.text, NumberType::F32, at)
            }
            (SyntaxKind::Word, Kind::LiteralExtInstInteger, _) => {
                let set = self.named_set(import);
                self.extended(set, token.text, at)
            }
            (SyntaxKind::Word, Kind::LiteralSpecConstantOpInteger, _) => {
                self.spec_operation(token.text, at)
            }
            (SyntaxKind::Word, kind, Category::Literal) if kind != Kind::LiteralString => {
                self.word(token.text, NumberType::WORD, at)
            }
            (SyntaxKind::Word, kind, Category::Value | Category::Mask) => {
                self.enumerant(kind, token.text, at)
            }
            _ => self.mismatch(expected, token, at),
        }
    }

    fn mismatch(&mut self, expected: Operand, token: &Token<'a>, at: usize) -> Value<'a> {
        // After another error, the operands may have shifted.
        self.is_out_of_step |= !self.bound.whole;
        let text = token.text;
        if text == "," {
            let message = "only spaces separate operands, but here is a comma";
            return self.reject_rest(error(Fault::Syntax, at, message).suggesting(Some(" ")));
        }
        let is_name = text.bytes().all(is_id_byte)
            && text.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
        let suggestion = if token.kind != SyntaxKind::Word {
            None
        } else if expected.kind == Kind::LiteralString && !text.contains('"') {
            Some(quote(text.trim_matches('\'')))
        } else if self.grammar.kind(expected.kind).category == Category::Id && is_name {
            Some(format!("%{text}"))
        } else {
            None
        };
        let needed = self.describe(&expected);
        let message = format!("`{}` stands where {needed} belongs", excerpt(text));
        self.reject_rest(error(Fault::Syntax, at, message).suggesting(suggestion))
    }

    #[inline]
    pub(super) fn id(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        let name = token.text.strip_prefix('%').unwrap_or(token.text);
        if token.kind == SyntaxKind::Id && !name.is_empty() && name.bytes().all(is_id_byte) {
            return Value::Id(name);
        }
        self.malformed_id(token, name, at)
    }

    /// A malformed name still resolves, so that it is the only thing reported.
    #[cold]
    fn malformed_id(&mut self, token: &Token<'a>, name: &'a str, at: usize) -> Value<'a> {
        if name.is_empty() {
            return self.reject(error(Fault::Syntax, at, "`%` needs a name after it"));
        }
        let shown = excerpt(token.text);
        let message = format!("`{shown}` is not an id: use `%` and then letters, digits or `_`");
        let mended = format!("%{}", mended_name(name));
        self.report(error(Fault::Syntax, at, message).suggesting(Some(mended)));
        Value::Id(name)
    }

    pub(super) fn string(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        if token.text.contains('\0') {
            return self.reject(error(Fault::Syntax, at, "this string holds a NUL byte"));
        }
        Value::String(token.text)
    }

    pub(super) fn unclosed(&mut self, token: &Token<'a>, at: usize) -> Value<'a> {
        let is_opened = token.text.starts_with('"');
        let closed = if is_opened { Some(format!("{}\"", token.text.trim_end())) } else { None };
        self.reject(error(Fault::Syntax, at, "this string is not closed").suggesting(closed))
    }

    fn check_laxity(&mut self, text: &str, at: usize) {
        if let Some(message) = laxity(text) {
            let with_digit = text.replacen(['x', 'X'], "x0", 1);
            self.report(error(Fault::LaxLiteral, at, message).suggesting(Some(with_digit)));
        }
    }

    fn word(&mut self, text: &str, ty: NumberType, at: usize) -> Value<'a> {
        match parse_number(text, ty) {
            Ok(bits) => Value::Word(bits as u32),
            Err(why) => self.reject(error(Fault::Literal, at, why)),
        }
    }

    fn enumerant(&mut self, kind: Kind, text: &str, at: usize) -> Value<'a> {
        let info = self.grammar.kind(kind);
        let mut word = 0;
        for name in enumerant_names(info, text) {
            match info.named(name) {
                Some(row) => word |= row.value,
                None => return self.unknown_enumerant(kind, text, name, at),
            }
        }
        self.expect_parameters(info, word);
        Value::Word(word)
    }

    /// Rejects `text`, of which the part `name` is no enumerant.
    fn unknown_enumerant(&mut self, kind: Kind, text: &str, name: &str, at: usize) -> Value<'a> {
        let info = self.grammar.kind(kind);
        if let Ok(number) = parse_number(text, NumberType::WORD) {
            let spelt = self.grammar.spell(kind, number as u32);
            let has_name = spelt.split('|').all(|name| info.named(name).is_some());
            let suggestion = if has_name { spelt } else { format!("!{text}") };
            let message = format!("a value of {} is written as a name, not as `{text}`", info.name);
            return self
                .reject_rest(error(Fault::Syntax, at, message).suggesting(Some(suggestion)));
        }
        let message = if name.is_empty() {
            format!("`|` needs a value of {} on each side, with no spaces", info.name)
        } else {
            format!("`{}` is not a value of {}", excerpt(name), info.name)
        };
        let suggestion = closest_enumerants(info, text);
        self.reject(error(Fault::UnknownEnumerant, at, message).suggesting(suggestion));
        // Its parameters are unknown, and so is the meaning of what follows.
        self.is_out_of_step |= info.enumerants.iter().any(|row| !row.parameters.is_empty());
        Value::Invalid
    }

    /// Reads the instruction that `OpExtInst` names.
    fn extended(&mut self, set: Import, text: &str, at: usize) -> Value<'a> {
        self.expect_ids();
        match set {
            Import::Known(set) => self.of_known_set(set, text, at),
            Import::NonSemantic => {
                if let Ok(number) = parse_number(text, NumberType::WORD) {
                    return Value::Word(number as u32);
                }
                let shown = excerpt(text);
                let message =
                    format!("no grammar of this set is loaded, so write `{shown}` as a number");
                self.reject_rest(error(Fault::UnknownOpcode, at, message))
            }
            Import::Missing => {
                self.bound.whole = false;
                self.is_out_of_step = true;
                Value::Invalid
            }
        }
    }

    fn of_known_set(&mut self, set: &'static ExtSet, text: &str, at: usize) -> Value<'a> {
        if let Some(row) = set.named(text) {
            if has_names(set) {
                self.expect_inner(row, Some(set));
                return Value::Word(row.number);
            }
            let message = format!("the instructions of {} are written as numbers", set.name);
            let number = row.number.to_string();
            return self.reject_rest(error(Fault::Syntax, at, message).suggesting(Some(number)));
        }
        let number = parse_number(text, NumberType::WORD).ok().map(|number| number as u32);
        let numbered = number.and_then(|number| set.numbered(number));
        if let Some(number) = number
            && is_non_semantic(set)
        {
            self.bound.inner = numbered;
            return Value::Word(number);
        }
        let suggestion = match numbered {
            Some(row) => Some(row.name),
            None => closest(text, set.instructions.iter().map(|row| row.name)),
        };
        let set_name = set.name.trim_end_matches('.');
        let message = format!("`{}` is not an instruction of {set_name}", excerpt(text));
        self.reject_rest(error(Fault::UnknownOpcode, at, message).suggesting(suggestion))
    }

    /// Reads the opcode, without `Op`, that `OpSpecConstantOp` names.
    fn spec_operation(&mut self, text: &str, at: usize) -> Value<'a> {
        let grammar = self.grammar;
        let rows = SPEC_CONSTANT_OPERATIONS.iter().filter_map(|&op| grammar.instruction(op));
        if let Some(row) = rows.clone().find(|row| row.name[2..] == *text) {
            self.expect_inner(row, None);
            return Value::Word(row.number);
        }
        self.pending.push(MORE_IDS);
        let is_instruction = grammar.named(&format!("Op{text}")).is_some();
        let suggestion =
            if is_instruction { None } else { closest(text, rows.map(|row| &row.name[2..])) };
        let message = format!("`{}` is not an operation of `OpSpecConstantOp`", excerpt(text));
        self.reject_rest(error(Fault::Syntax, at, message).suggesting(suggestion))
    }
}

/// The names in a mask, or the one name of another enumerant.
fn enumerant_names<'t>(kind: &KindInfo, text: &'t str) -> impl Iterator<Item = &'t str> {
    let is_mask = kind.category == Category::Mask;
    text.split(move |c| is_mask && c == '|')
}

/// `text` with each misspelt name mended, if each can be.
fn closest_enumerants(kind: &KindInfo, text: &str) -> Option<String> {
    let spellings =
        kind.enumerants.iter().flat_map(|row| row.aliases.iter().copied().chain([row.name]));
    let mut names = Vec::new();
    for name in enumerant_names(kind, text) {
        let is_known = kind.named(name).is_some();
        names.push(if is_known { name } else { closest(name, spellings.clone())? });
    }
    Some(names.join("|"))
}
