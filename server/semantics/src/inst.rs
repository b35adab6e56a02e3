//! Instructions without positions, and the places in them that findings name.

use std::fmt;

use spvasm_grammar::{Instruction, Kind, Number, Op, Quantifier, StorageClass};
use triomphe::{Arc, ThinArc};

use crate::names::Id;

/// Where an instruction stands among the others of its file. Edits elsewhere do not change it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub(crate) u64);

impl Key {
    /// Roughly how far apart two instructions are, for comparing with other distances.
    pub fn distance(self, other: Key) -> u64 {
        self.0.abs_diff(other.0)
    }
}

/// A part of an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// All of it.
    Whole,
    /// Its opcode.
    Opcode,
    /// The token with this index, trivia aside.
    Token(u32),
}

/// Where a finding points. An [`Inst`] converts to its opcode, and an [`Arg`] to its token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The instruction.
    pub key: Key,
    /// Which part of it.
    pub part: Part,
}

/// What an operand's value is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    Id,
    Word,
    /// The value is an offset into the header's text.
    String,
    /// Likewise: a number that only its type can turn into words.
    Number,
    Invalid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operand {
    pub value: u32,
    /// The index of its token in the instruction, trivia aside.
    pub token: u32,
    pub kind: Kind,
    pub tag: Tag,
}

/// All of an instruction but its key and its operands.
#[derive(Clone)]
pub(crate) struct Header {
    pub row: Option<&'static Instruction>,
    /// Its strings and typed numbers, each ended by NUL.
    pub text: Box<str>,
    pub op: Op,
    /// An index into the grammar's sets.
    pub set: Option<u8>,
    /// The index of its first [argument](Inst::args) among its operands.
    pub first_arg: u8,
    /// See [`Inst::is_whole`].
    pub whole: bool,
}

impl PartialEq for Header {
    fn eq(&self, other: &Self) -> bool {
        self.row.map(std::ptr::from_ref) == other.row.map(std::ptr::from_ref)
            && self.op == other.op
            && self.set == other.set
            && self.first_arg == other.first_arg
            && self.whole == other.whole
            && self.text == other.text
    }
}

struct KeyedHeader {
    key: Key,
    header: Header,
}

/// An instruction. It is cheap to clone, and stays the same object until its own text changes.
#[derive(Clone)]
pub struct Inst {
    /// One allocation, behind a pointer of one word.
    data: ThinArc<KeyedHeader, Operand>,
}

impl PartialEq for Inst {
    fn eq(&self, other: &Self) -> bool {
        self.data.heap_ptr() == other.data.heap_ptr()
    }
}

impl Eq for Inst {}

impl fmt::Debug for Inst {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at {}", self.name(), self.key().0)
    }
}

impl Inst {
    pub(crate) fn new(key: Key, header: Header, operands: &[Operand]) -> Inst {
        Inst { data: ThinArc::from_header_and_slice(KeyedHeader { key, header }, operands) }
    }

    /// The same with another key. It is copied only if it is shared.
    #[inline]
    pub(crate) fn with_key(mut self, key: Key) -> Inst {
        let is_set = self.data.with_arc_mut(|data| {
            let Some(own) = Arc::get_mut(data) else { return false };
            own.header_mut().key = key;
            true
        });
        if is_set { self } else { Inst::new(key, self.header().clone(), self.raw()) }
    }

    /// Replaces each of its ids, while nothing else holds it yet.
    #[inline]
    pub(crate) fn renumber(&mut self, number: impl Fn(Id) -> Id) {
        self.data.with_arc_mut(|data| {
            let own = Arc::get_mut(data).expect("a draft's new instruction is not shared");
            for operand in own.slice_mut().iter_mut().filter(|operand| operand.tag == Tag::Id) {
                operand.value = number(Id(operand.value)).0;
            }
        });
    }

    /// Whether another differs from it at most in its key.
    pub(crate) fn says_the_same(&self, other: &Inst) -> bool {
        self == other || (self.header() == other.header() && self.raw() == other.raw())
    }

    #[inline]
    pub(crate) fn header(&self) -> &Header {
        &self.data.header.header.header
    }

    #[inline]
    pub(crate) fn raw(&self) -> &[Operand] {
        &self.data.slice
    }

    /// Its rank in the file: compare keys to learn which of two instructions comes first.
    #[inline]
    pub fn key(&self) -> Key {
        self.data.header.header.key
    }

    /// Its opcode; `OpNop` if the opcode is misspelt.
    #[inline]
    pub fn op(&self) -> Op {
        self.header().op
    }

    /// Whether it has no syntax error, and so has every operand that the grammar requires.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.header().whole
    }

    /// The grammar's row for what it does: for `OpExtInst` and `OpSpecConstantOp`, the row that
    /// they name, if known.
    #[inline]
    pub fn row(&self) -> Option<&'static Instruction> {
        self.header().row
    }

    /// The name of its [`row`](Self::row): `OpIAdd`, `Sqrt`.
    pub fn name(&self) -> &'static str {
        self.row().map_or("this instruction", |row| row.name)
    }

    /// Every operand, from the result type on.
    #[inline]
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = Arg<'_>> + ExactSizeIterator + Clone {
        self.operands_from(0)
    }

    #[inline]
    fn operands_from(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = Arg<'_>> + ExactSizeIterator + Clone {
        (first..self.raw().len()).map(|index| Arg { inst: self, index })
    }

    /// The result type's operand.
    #[inline]
    pub fn type_arg(&self) -> Option<Arg<'_>> {
        self.operands().next().filter(|arg| arg.kind() == Kind::IdResultType)
    }

    /// The result's operand.
    #[inline]
    pub fn result_arg(&self) -> Option<Arg<'_>> {
        self.operands().take(2).find(|arg| arg.kind() == Kind::IdResult)
    }

    /// The id of the result type.
    #[inline]
    pub fn type_id(&self) -> Option<Id> {
        self.type_arg()?.id()
    }

    /// The id that it defines.
    #[inline]
    pub fn result(&self) -> Option<Id> {
        self.result_arg()?.id()
    }

    /// The first `N` arguments, if there are that many: `let [pointer, object] = inst.args()?`.
    ///
    /// Arguments are the operands of its [`row`](Self::row) after the result type and the result.
    /// So they leave out the set and the name in `OpExtInst`, and the operation in
    /// `OpSpecConstantOp`. An enumerant's parameters follow it.
    #[inline]
    pub fn args<const N: usize>(&self) -> Option<[Arg<'_>; N]> {
        let first = usize::from(self.header().first_arg);
        if first + N > self.raw().len() {
            return None;
        }
        Some(std::array::from_fn(|at| Arg { inst: self, index: first + at }))
    }

    /// One argument.
    #[inline]
    pub fn arg(&self, at: usize) -> Option<Arg<'_>> {
        self.args_from(at).next()
    }

    /// The arguments from one on.
    #[inline]
    pub fn args_from(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = Arg<'_>> + ExactSizeIterator + Clone {
        self.operands_from(usize::from(self.header().first_arg) + first)
    }

    /// The first operand of an enumerated kind: `inst.find::<StorageClass>()`.
    #[inline]
    pub fn find<T: Number>(&self) -> Option<(Arg<'_>, T)> {
        let arg = self.operands().find(|arg| arg.kind() == T::KIND)?;
        Some((arg, arg.get()?))
    }

    /// The ids that it uses, the result type among them.
    #[inline]
    pub fn uses(&self) -> impl Iterator<Item = (Arg<'_>, Id)> {
        self.operands()
            .filter(|arg| arg.kind() != Kind::IdResult)
            .filter_map(|arg| Some((arg, arg.id()?)))
    }

    /// Whether it declares a type.
    #[inline]
    pub fn is_type(&self) -> bool {
        self.row().is_some_and(|row| row.name.starts_with("OpType"))
            && self.op() != Op::TypeForwardPointer
    }

    /// Whether it makes a constant, a specialization constant included.
    pub fn is_constant(&self) -> bool {
        let named = self.name().starts_with("OpConstant") && self.type_arg().is_some();
        named || self.is_spec_constant()
    }

    /// Whether it makes a specialization constant.
    pub fn is_spec_constant(&self) -> bool {
        self.op() == Op::SpecConstantOp
            || (self.name().starts_with("OpSpecConstant") && self.type_arg().is_some())
    }

    /// Whether it is `OpVariable` or `OpUntypedVariableKHR`.
    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    /// A variable's storage class.
    #[inline]
    pub fn variable_class(&self) -> Option<StorageClass> {
        if self.is_variable() { self.arg(0)?.get() } else { None }
    }

    /// Whether it is a variable in the `Function` storage class.
    #[inline]
    pub fn is_local_variable(&self) -> bool {
        self.variable_class() == Some(StorageClass::Function)
    }

    /// Whether it is a variable in any other storage class.
    pub fn is_global_variable(&self) -> bool {
        self.variable_class().is_some_and(|class| class != StorageClass::Function)
    }

    /// Whether it is `OpExtInst` or `OpExtInstWithForwardRefsKHR`.
    #[inline]
    pub fn is_extended(&self) -> bool {
        matches!(self.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
    }

    /// The place of its result id, or else of its opcode.
    pub fn name_place(&self) -> Place {
        self.result_arg().map_or(self.into(), Place::from)
    }

    /// The place of all of it.
    pub fn whole_place(&self) -> Place {
        Place { key: self.key(), part: Part::Whole }
    }
}

/// One operand of an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arg<'a> {
    inst: &'a Inst,
    index: usize,
}

impl<'a> Arg<'a> {
    #[inline]
    fn operand(self) -> Operand {
        self.inst.raw()[self.index]
    }

    #[inline]
    fn value(self, tag: Tag) -> Option<u32> {
        let operand = self.operand();
        if operand.tag == tag { Some(operand.value) } else { None }
    }

    fn text(self, tag: Tag) -> Option<&'a str> {
        let start = self.value(tag)? as usize;
        let rest = &self.inst.header().text[start..];
        let length = rest.bytes().position(|byte| byte == 0)?;
        Some(&rest[..length])
    }

    /// Its instruction.
    #[inline]
    pub fn inst(self) -> &'a Inst {
        self.inst
    }

    /// Its index among the [arguments](Inst::args), if it is one.
    #[inline]
    pub fn position(self) -> Option<usize> {
        self.index.checked_sub(self.inst.header().first_arg.into())
    }

    /// The operands after it, such as an enumerant's parameters.
    pub fn following(self) -> impl DoubleEndedIterator<Item = Arg<'a>> + ExactSizeIterator + Clone {
        self.inst.operands_from(self.index + 1)
    }

    /// Its kind in the grammar.
    #[inline]
    pub fn kind(self) -> Kind {
        self.operand().kind
    }

    /// The grammar's name for it, such as `Pointer`. The parameters of enumerants have none.
    pub fn role(self) -> Option<&'static str> {
        let all = self.inst.row()?.operands.iter();
        let mut arguments =
            all.filter(|row| !matches!(row.kind, Kind::IdResultType | Kind::IdResult));
        let last = arguments.clone().next_back();
        let repeated = last.filter(|last| last.quantifier == Quantifier::Many);
        let row = arguments.nth(self.position()?).or(repeated)?;
        if !row.name.is_empty() && row.kind == self.kind() { Some(row.name) } else { None }
    }

    /// The id, if it is one.
    #[inline]
    pub fn id(self) -> Option<Id> {
        self.value(Tag::Id).map(Id)
    }

    /// The value of a 32-bit literal, an enumerant, a mask or a `!` word.
    #[inline]
    pub fn word(self) -> Option<u32> {
        self.value(Tag::Word)
    }

    /// The enumerant or mask, if it is of that kind: `arg.get::<Dim>()`.
    #[inline]
    pub fn get<T: Number>(self) -> Option<T> {
        if self.kind() == T::KIND { self.word().map(T::from) } else { None }
    }

    /// The value of a string.
    pub fn string(self) -> Option<&'a str> {
        self.text(Tag::String)
    }

    /// The text of a number whose type decides its words.
    /// [`Module::literal`](crate::Module::literal) reads it.
    pub fn number(self) -> Option<&'a str> {
        self.text(Tag::Number)
    }
}

impl From<Arg<'_>> for Place {
    #[inline]
    fn from(arg: Arg<'_>) -> Place {
        Place { key: arg.inst.key(), part: Part::Token(arg.operand().token) }
    }
}

impl From<&Inst> for Place {
    #[inline]
    fn from(inst: &Inst) -> Place {
        Place { key: inst.key(), part: Part::Opcode }
    }
}
