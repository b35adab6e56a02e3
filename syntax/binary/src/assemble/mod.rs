//! Text to words, in one forward pass.

mod batches;
mod ids;

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::{FPEncoding, Grammar, Kind, Needs, Op, Version, closest};
use spvasm_tree::literal::{NumberType, parse_number, unquote};
use spvasm_tree::{
    Binder, Bound, Fault, Import, SyntaxKind, TextRange, Token, Value, header_version,
};

use crate::{HEADER_WORDS, MAGIC};
use ids::Ids;

/// Assembling stops at this many errors, which is far past what anyone reads.
const MOST_ERRORS: usize = 10_000;

/// How to assemble.
#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// The instructions that are known.
    pub grammar: &'static Grammar,
    /// The version for the header. Without it, each module's `; Version:` comment decides, or else the newest.
    pub version: Option<Version>,
    /// Whether an id such as `%7` gets that number.
    pub preserve_numeric_ids: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { grammar: Grammar::standard(), version: None, preserve_numeric_ids: false }
    }
}

/// An assembled module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Module<'a> {
    /// The header and the instructions. The generator word is 0, since this tool has no registered number.
    pub words: Vec<u32>,
    /// The number of each id, by its name without `%`.
    pub ids: FxHashMap<&'a str, u32>,
    /// The bytes of the text that it came from.
    pub range: Range<usize>,
    /// For each instruction, the index of its first word and the offset of its first token.
    pub starts: Vec<(u32, u32)>,
}

/// Why a text does not assemble.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// Its kind.
    pub fault: Fault,
    /// The token at fault.
    pub range: TextRange,
    /// What was found, and what is needed.
    pub message: String,
    /// The text that was probably meant in place of the token.
    pub suggestion: Option<String>,
}

/// Assembles each module of `text`; there is always at least one. On failure it gives every error, in order.
pub fn assemble<'a>(text: &'a str, options: &Options) -> Result<Vec<Module<'a>>, Vec<Error>> {
    if text.is_empty() {
        let range = TextRange::default();
        let message = "the file is empty".into();
        return Err(vec![Error { fault: Fault::Syntax, range, message, suggestion: None }]);
    }
    let mut binder = Binder::new(options.grammar);
    let mut module = Assembler::new(text, 0, options);
    let mut modules = Vec::new();
    let mut errors = Vec::new();
    module.reserve(text);
    batches::read(text, |batch| {
        batch.instructions().try_for_each(|(header, tokens)| {
            if let Some(start) =
                header.filter(|_| !module.starts.is_empty()).map(|start| start as usize)
            {
                let done = std::mem::replace(&mut module, Assembler::new(text, start, options));
                modules.push(done.finish(start, &mut errors));
            }
            let import = |name: &str| {
                module.ids.get(name).and_then(|facts| facts.import).unwrap_or(Import::Missing)
            };
            let bound = binder.bind(tokens, import);
            module.instruction(tokens, bound);
            (errors.len() + module.errors.len() < MOST_ERRORS).then_some(())
        })
    });
    modules.push(module.finish(text.len(), &mut errors));
    if errors.is_empty() { Ok(modules) } else { Err(errors) }
}

struct Assembler<'a> {
    grammar: &'static Grammar,
    start: usize,
    words: Vec<u32>,
    starts: Vec<(u32, u32)>,
    ids: Ids<'a>,
    errors: Vec<Error>,
}

impl<'a> Assembler<'a> {
    fn new(text: &'a str, start: usize, options: &Options) -> Self {
        let version =
            options.version.or_else(|| header_version(&text[start..])).unwrap_or(Version::LATEST);
        let words = Vec::from([MAGIC, version.word(), 0, 0, 0] as [u32; HEADER_WORDS]);
        let ids = Ids::new(&text[start..], options.preserve_numeric_ids);
        Assembler {
            grammar: options.grammar,
            start,
            words,
            starts: Vec::new(),
            ids,
            errors: Vec::new(),
        }
    }

    /// Makes room for a whole text at once, since growing would copy and rehash everything several times.
    fn reserve(&mut self, text: &str) {
        let results = memchr::memchr_iter(b'=', text.as_bytes()).count().min(text.len() / 16);
        self.ids.reserve(results);
        self.starts.reserve(text.len() / 24);
        self.words.reserve(text.len() / 6);
    }

    fn finish(mut self, end: usize, errors: &mut Vec<Error>) -> Module<'a> {
        errors.append(&mut self.errors);
        self.words[3] = self.ids.bound;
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

    fn instruction(&mut self, tokens: &[Token<'a>], bound: &Bound<'a>) {
        let first = self.words.len();
        let known = self.errors.len();
        for error in bound.errors.iter().filter(|error| error.fault != Fault::LaxLiteral) {
            self.fail(error.fault, &tokens[error.token as usize], error.message.clone());
            self.errors
                .last_mut()
                .expect("it was just added")
                .suggestion
                .clone_from(&error.suggestion);
        }
        self.starts.push((first as u32, tokens[0].offset));
        self.words.push(0);
        let mut leading = None;
        let mut result = None;
        let mut count = 1;
        for (index, operand) in bound.operands.iter().enumerate() {
            match operand.value {
                Value::Id(name) => {
                    let id = self.ids.mention(name);
                    self.words.push(self.ids.facts[id].number);
                    leading = leading.or((index == 0).then_some(id));
                    result = result.or((operand.kind == Kind::IdResult).then_some(id));
                }
                Value::Word(word) | Value::Raw(word) => self.words.push(word),
                Value::String(text) => push_string(&mut self.words, &unquote(text)),
                Value::Number(_) if self.errors.len() == known => {
                    self.number(tokens, bound, index, leading)
                }
                Value::Number(_) | Value::Invalid => {}
            }
            if index + bound.trailing < bound.operands.len() {
                count = self.words.len() - first;
            }
        }
        let op = bound.instruction.map_or(Op::Nop, |row| row.op());
        self.words[first] = bound.head.unwrap_or((count as u32) << 16 | u32::from(op.0));
        if bound.head.is_some() {
            return;
        }
        // Whether a capability or an extension enables an instruction is for a validator to judge.
        let version = Version::from_word(self.words[1]);
        if let Some(Needs { capabilities: [], extensions: [], since: Some(since), .. }) =
            bound.instruction.map(|row| row.needs)
            && since > version
        {
            let opcode =
                tokens.iter().find(|token| token.kind == SyntaxKind::Opcode).unwrap_or(&tokens[0]);
            self.fail(
                Fault::UnknownOpcode,
                opcode,
                format!("`{op}` needs SPIR-V {since}, but this module is {version}"),
            );
        }
        if count > 0xffff {
            let message =
                format!("this `{op}` takes {count} words, but an instruction holds at most 65535");
            self.fail(Fault::OperandCount, &tokens[0], message);
        }
        let Some(result) = result else { return };
        if self.errors.len() == known {
            self.define(tokens, bound, result, first..first + count);
        }
        let facts = &mut self.ids.facts[result];
        facts.broken |= self.errors.len() > known;
        if bound.instruction.is_some_and(|row| row.has_type()) {
            facts.ty = facts.ty.or(leading.map(|ty| ty as u32));
        }
    }

    /// Encodes a constant's value or a switch's case. `leading` is the first operand, which decides its type.
    fn number(
        &mut self,
        tokens: &[Token<'a>],
        bound: &Bound<'a>,
        index: usize,
        leading: Option<usize>,
    ) {
        let [first, token] = [0, index].map(|index| &tokens[bound.operands[index].token as usize]);
        let is_case = bound.operands[0].kind != Kind::IdResultType;
        let facts = leading.map(|id| self.ids.facts[id]).unwrap_or_default();
        let ty = if is_case {
            facts.ty.map(|ty| self.ids.facts[ty as usize]).unwrap_or_default()
        } else {
            facts
        };
        match ty.declares.flatten().filter(|ty| !is_case || matches!(ty, NumberType::Int { .. })) {
            Some(ty) => match parse_number(token.text, ty) {
                Ok(bits) => self.words.extend(&[bits as u32, (bits >> 32) as u32][..ty.words()]),
                Err(why) => self.fail(Fault::Literal, token, why),
            },
            None if facts.broken || ty.broken => {}
            None => {
                let needed = if is_case { "an integer value" } else { "an integer or float type" };
                let message = format!(
                    "`{}` must be {needed}, defined above, to encode `{}`",
                    first.text, token.text
                );
                self.fail(Fault::Literal, first, message);
            }
        }
    }

    /// Records what later instructions need to know of a result, whose instruction is `self.words[at]`.
    fn define(&mut self, tokens: &[Token<'a>], bound: &Bound<'a>, result: usize, at: Range<usize>) {
        let Some(row) = bound.instruction else { return };
        let token =
            |index: usize| bound.operands.get(index).map(|operand| &tokens[operand.token as usize]);
        let facts = self.ids.facts[result];
        if row.name.starts_with("OpType") {
            let ty = NumberType::declared(row.op(), &self.words[at][2..]);
            self.ids.facts[result].declares.get_or_insert(ty);
            if facts.declares.is_some() {
                self.fail(
                    Fault::Syntax,
                    &tokens[0],
                    format!("the type `{}` is already defined", tokens[0].text),
                );
            } else if ty.is_none() && matches!(row.op(), Op::TypeInt | Op::TypeFloat) {
                self.fail(
                    Fault::OperandCount,
                    &tokens[2],
                    format!("`{}` has the wrong number of words", row.name),
                );
            } else if let Some(NumberType::Float { width, encoding: Some(encoding) }) = ty
                && encoding_width(FPEncoding(encoding)) != Some(width)
            {
                let message = match encoding_width(FPEncoding(encoding)) {
                    Some(needed) => {
                        format!("`{}` is {needed} bits wide, not {width}", FPEncoding(encoding))
                    }
                    None => format!("{encoding} is not a value of FPEncoding"),
                };
                self.fail(Fault::Literal, &tokens[3], message);
            }
        } else if row.op() == Op::ExtInstImport
            && let Some(name) = token(1).filter(|name| name.kind == SyntaxKind::String)
        {
            let import = Import::named(self.grammar, &unquote(name.text));
            self.ids.facts[result].import.get_or_insert(import);
            if facts.import.is_some() {
                self.fail(
                    Fault::Syntax,
                    &tokens[0],
                    format!("the import `{}` is already defined", tokens[0].text),
                );
            } else if import == Import::Missing {
                let near =
                    closest(&unquote(name.text), self.grammar.sets().iter().map(|set| set.name));
                let range = name.range();
                let suggestion = near.map(|near| format!("\"{near}\""));
                let message = "no extended instruction set has this name".into();
                self.errors.push(Error {
                    fault: Fault::UnknownEnumerant,
                    range,
                    message,
                    suggestion,
                });
            }
        } else if row
            .operands
            .get(3)
            .is_some_and(|operand| operand.kind == Kind::LiteralExtInstInteger)
            && token(0).is_some_and(|ty| ty.kind == SyntaxKind::Id)
            && let Some(set) = token(2).filter(|set| set.kind == SyntaxKind::Id)
            && self
                .ids
                .get(&set.text[1..])
                .is_some_and(|facts| facts.import.is_none() && !facts.broken)
        {
            self.fail(
                Fault::Syntax,
                set,
                format!("`{}` must be an `OpExtInstImport` above this line", set.text),
            );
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
    words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn words(text: &str) -> Vec<u32> {
        assemble(text, &Options::default()).unwrap().remove(0).words.split_off(HEADER_WORDS)
    }

    #[test]
    fn a_numbers_type_decides_its_words() {
        let text = "%long = OpTypeInt 64 1 %n = OpConstant %long -2 OpSwitch %n %out 3 %out";
        assert_eq!(words(text)[4..], [0x5_002b, 1, 2, !1, !0, 0x6_00fb, 2, 3, 3, 0, 3]);
    }

    #[test]
    fn raw_words_join_an_instruction_that_has_room() {
        assert_eq!(words("OpStore %a %b\n!0x10000"), [0x4_003e, 1, 2, 0x1_0000]);
        assert_eq!(
            words("OpBranch %a\n!0x10000 \"s\" 1.0"),
            [0x2_00f9, 1, 0x1_0000, 0x73, 0x3f80_0000]
        );
        assert_eq!(words("OpUnknown(9, 2) %a !7"), [0x2_0009, 1, 7]);
    }

    #[test]
    fn each_module_has_its_own_ids_and_version() {
        let text = "; SPIR-V\n; Version: 1.3\n%9 = OpTypeVoid\n; SPIR-V\n%a = OpTypeBool %1 = OpTypeVoid\n";
        let modules =
            assemble(text, &Options { preserve_numeric_ids: true, ..Options::default() }).unwrap();
        assert_eq!(modules[0].words[1..], [0x1_0300, 0, 10, 0, 0x2_0013, 9]);
        assert_eq!(modules[1].words[1..], [0x1_0600, 0, 3, 0, 0x2_0014, 2, 0x2_0013, 1]);
    }

    #[test]
    fn every_mistake_is_reported_once() {
        let text = "%int = OpTypeInt 32\n%one = OpConstant %int 1\n%byte = OpTypeInt 8 0\n%big = OpConstant %byte 256\n\
                    %glsl = OpExtInstImport \"GLSL.std.45\"\n%x = OpExtInst %byte %glsl Sqrt %big\nOpRetrun";
        let errors = assemble(text, &Options::default()).unwrap_err();
        let line = |error: &Error| {
            format!("{}: {} {:?}\n", &text[error.range], error.message, error.suggestion)
        };
        expect![[r#"
            32: `OpTypeInt` needs a number (Signedness) next None
            256: `256` does not fit in u8, which holds 0 to 255 None
            "GLSL.std.45": no extended instruction set has this name Some("\"GLSL.std.450\"")
            OpRetrun: `OpRetrun` is not an instruction Some("OpReturn")
        "#]]
        .assert_eq(&errors.iter().map(line).collect::<String>());
    }
}
