//! Encodes the instructions of one module.

use std::ops::Range;

use spvasm_grammar::{FPEncoding, Grammar, Instruction, Kind, Op, Version, closest};
use spvasm_tree::literal::{NumberType, parse_number, unquote};
use spvasm_tree::{Bound, Fault, Import, SyntaxKind, Token, Value};

use super::ids::{Declared, Facts, Ids};
use super::output::{Error, Module};
use crate::words::{HEADER_WORDS, MAGIC};

/// The index of the id bound in a module's header.
const BOUND_WORD: usize = 3;
const MOST_WORDS: usize = 0xffff;

/// One instruction of the text.
#[derive(Clone, Copy)]
pub(super) struct Source<'s, 'a> {
    pub tokens: &'s [Token<'a>],
    pub bound: &'s Bound<'a>,
}

impl<'s, 'a> Source<'s, 'a> {
    /// The token of the operand with an index.
    fn operand_token(self, index: usize) -> Option<&'s Token<'a>> {
        Some(&self.tokens[self.bound.operands.get(index)?.token as usize])
    }
}

/// What encoding an instruction's operands learns. Ids are indexes into [`Ids::facts`].
struct Encoded {
    /// The first operand, if that is an id.
    first_id: Option<usize>,
    result: Option<usize>,
    /// Without the `!` words that trail the instruction.
    word_count: usize,
}

/// A module under construction.
pub(super) struct Encoder<'a> {
    grammar: &'static Grammar,
    version: Version,
    /// Where its text starts.
    start: usize,
    words: Vec<u32>,
    /// See [`Module::starts`].
    starts: Vec<(u32, u32)>,
    ids: Ids<'a>,
    pub errors: Vec<Error>,
}

impl<'a> Encoder<'a> {
    pub fn new(grammar: &'static Grammar, version: Version, start: usize, ids: Ids<'a>) -> Self {
        let header: [u32; HEADER_WORDS] = [MAGIC, version.word(), 0, 0, 0];
        let words = header.to_vec();
        Encoder { grammar, version, start, words, starts: Vec::new(), ids, errors: Vec::new() }
    }

    /// Makes room for a whole text at once, since growing would copy and rehash everything several
    /// times.
    pub fn reserve(&mut self, text: &str) {
        let results = memchr::memchr_iter(b'=', text.as_bytes()).count().min(text.len() / 16);
        self.ids.reserve(results);
        self.starts.reserve(text.len() / 24);
        self.words.reserve(text.len() / 6);
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// What the id with a name has imported so far.
    pub fn import(&self, name: &str) -> Import {
        self.ids.get(name).and_then(|facts| facts.import).unwrap_or(Import::Missing)
    }

    /// The module, whose text ends at `end`. Its errors are added to `errors`.
    pub fn finish(mut self, end: usize, errors: &mut Vec<Error>) -> Module<'a> {
        errors.append(&mut self.errors);
        self.words[BOUND_WORD] = self.ids.bound;
        Module {
            words: self.words,
            ids: self.ids.into_numbers(),
            range: self.start..end,
            starts: self.starts,
        }
    }

    fn fail(&mut self, fault: Fault, token: &Token<'_>, message: String) {
        self.errors.push(Error { fault, range: token.range(), message, suggestion: None });
    }

    pub fn instruction(&mut self, source: Source<'_, 'a>) {
        let Source { tokens, bound } = source;
        let earlier_errors = self.errors.len();
        for error in bound.errors.iter().filter(|error| error.fault != Fault::LaxLiteral) {
            self.errors.push(Error {
                fault: error.fault,
                range: tokens[error.token as usize].range(),
                message: error.message.clone(),
                suggestion: error.suggestion.clone(),
            });
        }
        let first_word = self.words.len();
        self.starts.push((first_word as u32, tokens[0].offset));
        self.words.push(0);
        let Encoded { first_id, result, word_count } = self.operands(source, earlier_errors);
        if let Some(spelt_out) = bound.head {
            self.words[first_word] = spelt_out;
            return;
        }
        let op = bound.instruction.map_or(Op::Nop, |row| row.op());
        self.words[first_word] = ((word_count as u32) << 16) | u32::from(op.0);
        if let Some(row) = bound.instruction {
            self.check_version(row, tokens);
        }
        if word_count > MOST_WORDS {
            let message = format!(
                "this `{op}` takes {word_count} words, but an instruction holds at most \
                 {MOST_WORDS}"
            );
            self.fail(Fault::OperandCount, &tokens[0], message);
        }

        let Some(result) = result else { return };
        if self.errors.len() == earlier_errors {
            self.define(source, result, first_word..first_word + word_count);
        }
        let facts = &mut self.ids.facts[result];
        facts.is_broken |= self.errors.len() > earlier_errors;
        if facts.ty.is_none() && bound.instruction.is_some_and(|row| row.has_type()) {
            facts.ty = first_id.map(|ty| ty as u32);
        }
    }

    /// Adds the operands' words. `earlier_errors` counts the errors before this instruction.
    fn operands(&mut self, source: Source<'_, 'a>, earlier_errors: usize) -> Encoded {
        let operands = &source.bound.operands;
        let start = self.words.len();
        let mut encoded = Encoded { first_id: None, result: None, word_count: 1 };
        for (index, operand) in operands.iter().enumerate() {
            match operand.value {
                Value::Id(name) => {
                    let id = self.ids.mention(name);
                    self.words.push(self.ids.facts[id].number);
                    if index == 0 {
                        encoded.first_id = Some(id);
                    }
                    if operand.kind == Kind::IdResult {
                        encoded.result.get_or_insert(id);
                    }
                }
                Value::Word(word) | Value::Raw(word) => self.words.push(word),
                Value::String(text) => push_string(&mut self.words, &unquote(text)),
                Value::Number(_) if self.errors.len() == earlier_errors => {
                    self.number(source, index, encoded.first_id);
                }
                Value::Number(_) | Value::Invalid => {}
            }
            let is_trailing = index + source.bound.trailing >= operands.len();
            if !is_trailing {
                encoded.word_count = 1 + self.words.len() - start;
            }
        }
        encoded
    }

    /// Whether a capability or an extension enables an instruction is for a validator to judge.
    fn check_version(&mut self, row: &Instruction, tokens: &[Token<'a>]) {
        let version = self.version;
        if let Some(since) = row.needs.since
            && since > version
            && row.needs.capabilities.is_empty()
            && row.needs.extensions.is_empty()
        {
            let opcode = tokens.iter().find(|token| token.kind == SyntaxKind::Opcode);
            let op = row.op();
            let message = format!("`{op}` needs SPIR-V {since}, but this module is {version}");
            self.fail(Fault::UnknownOpcode, opcode.unwrap_or(&tokens[0]), message);
        }
    }

    /// Encodes a constant's value or a switch's case, whose type the first operand decides.
    fn number(&mut self, source: Source<'_, 'a>, index: usize, first_id: Option<usize>) {
        let Source { tokens, bound } = source;
        let first = &tokens[bound.operands[0].token as usize];
        let token = &tokens[bound.operands[index].token as usize];
        let is_case = bound.operands[0].kind != Kind::IdResultType;
        let of_first = first_id.map(|id| self.ids.facts[id]).unwrap_or_default();
        let of_type = match of_first.ty {
            _ if !is_case => of_first,
            Some(selector_type) => self.ids.facts[selector_type as usize],
            None => Facts::default(),
        };
        if let Declared::Number(ty) = of_type.declared
            && (!is_case || matches!(ty, NumberType::Int { .. }))
        {
            match parse_number(token.text, ty) {
                Ok(bits) => self.words.extend(&[bits as u32, (bits >> 32) as u32][..ty.words()]),
                Err(why) => self.fail(Fault::Literal, token, why),
            }
        } else if !of_first.is_broken && !of_type.is_broken {
            let needed = if is_case { "an integer value" } else { "an integer or float type" };
            let id = first.text;
            let number = token.text;
            let message = format!("`{id}` must be {needed}, defined above, to encode `{number}`");
            self.fail(Fault::Literal, first, message);
        }
    }

    /// Records what later instructions need to know of a result, whose instruction has these words.
    fn define(&mut self, source: Source<'_, 'a>, result: usize, words: Range<usize>) {
        let Some(row) = source.bound.instruction else { return };
        let fourth = row.operands.get(3);
        if row.name.starts_with("OpType") {
            let number_type = NumberType::declared(row.op(), &self.words[words][2..]);
            self.define_type(source.tokens, row, result, number_type);
        } else if row.op() == Op::ExtInstImport {
            self.define_import(source, result);
        } else if fourth.is_some_and(|operand| operand.kind == Kind::LiteralExtInstInteger) {
            self.check_set(source);
        }
    }

    fn define_type(
        &mut self,
        tokens: &[Token<'a>],
        row: &Instruction,
        result: usize,
        number_type: Option<NumberType>,
    ) {
        let facts = &mut self.ids.facts[result];
        if facts.declared != Declared::NoType {
            let message = format!("the type `{}` is already defined", tokens[0].text);
            self.fail(Fault::Syntax, &tokens[0], message);
            return;
        }
        facts.declared = number_type.map_or(Declared::OtherType, Declared::Number);
        match number_type {
            None if matches!(row.op(), Op::TypeInt | Op::TypeFloat) => {
                let message = format!("`{}` has the wrong number of words", row.name);
                self.fail(Fault::OperandCount, &tokens[2], message);
            }
            Some(NumberType::Float { width, encoding: Some(number) }) => {
                let encoding = FPEncoding(number);
                let message = match encoding_width(encoding) {
                    Some(needed) if needed == width => return,
                    Some(needed) => format!("`{encoding}` is {needed} bits wide, not {width}"),
                    None => format!("{number} is not a value of FPEncoding"),
                };
                self.fail(Fault::Literal, &tokens[3], message);
            }
            _ => {}
        }
    }

    fn define_import(&mut self, source: Source<'_, 'a>, result: usize) {
        let Some(token) = source.operand_token(1) else { return };
        if token.kind != SyntaxKind::String {
            return;
        }
        if self.ids.facts[result].import.is_some() {
            let id = &source.tokens[0];
            self.fail(Fault::Syntax, id, format!("the import `{}` is already defined", id.text));
            return;
        }
        let name = unquote(token.text);
        let import = Import::named(self.grammar, &name);
        self.ids.facts[result].import = Some(import);
        if import == Import::Missing {
            let near = closest(&name, self.grammar.sets().iter().map(|set| set.name));
            self.errors.push(Error {
                fault: Fault::UnknownEnumerant,
                range: token.range(),
                message: "no extended instruction set has this name".into(),
                suggestion: near.map(|near| format!("\"{near}\"")),
            });
        }
    }

    /// Checks that an extended instruction's set has been imported.
    fn check_set(&mut self, source: Source<'_, 'a>) {
        let id_at = |index| source.operand_token(index).filter(|it| it.kind == SyntaxKind::Id);
        let has_result_type = id_at(0).is_some();
        if has_result_type
            && let Some(set) = id_at(2)
            && let Some(facts) = self.ids.get(&set.text[1..])
            && facts.import.is_none()
            && !facts.is_broken
        {
            let message = format!("`{}` must be an `OpExtInstImport` above this line", set.text);
            self.fail(Fault::Syntax, set, message);
        }
    }
}

fn encoding_width(encoding: FPEncoding) -> Option<u32> {
    let fits =
        |&width: &u32| NumberType::Float { width, encoding: Some(encoding.0) }.has_literals();
    [8, 16].into_iter().find(fits)
}

/// Packs a string and its closing NUL, four bytes to a word.
fn push_string(words: &mut Vec<u32>, text: &str) {
    let (whole, rest) = text.as_bytes().as_chunks();
    words.extend(whole.iter().copied().map(u32::from_le_bytes));
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.push(u32::from_le_bytes(last));
}
