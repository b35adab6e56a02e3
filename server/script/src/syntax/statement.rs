//! Statements and values as they are written. A module's layout gives values their types later.

use std::path::PathBuf;

use crate::data::scalar::Scalar;
use crate::port::Port;
use crate::problem::Span;

/// A directive with what follows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it says.
    pub directive: Directive,
    /// Where it stands.
    pub span: Span,
    /// The flag that it came from, if it is not in the file. Its spans then mean nothing.
    pub flag: Option<String>,
}

/// What a statement says.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    /// `target ENV`, which the checker acts on.
    Target(Name),
    /// `allow CODE...`, which the checker acts on.
    Allow(Vec<Name>),
    /// `warn CODE...` or `deny CODE...`, which the checker acts on.
    Level(Vec<Name>),
    /// `entry NAME`.
    Entry(Name),
    /// `groups X, Y, Z`.
    Groups([u32; 3]),
    /// `local X, Y, Z`.
    Local([u32; 3]),
    /// `size WIDTH, HEIGHT`.
    Size([u32; 2]),
    /// `vertices N`.
    Vertices(u32),
    /// `subgroup N`.
    Subgroup(u32),
    /// `dispatch NAME ...`.
    Dispatch(Dispatch),
    /// `PLACE = VALUE`.
    Input(Place, Value),
    /// `expect PLACE = VALUE`.
    Expect(Place, Value, Tolerance),
}

/// A word and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The word.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// One step of a sequence of dispatches.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispatch {
    /// The entry point.
    pub entry: Name,
    /// Its workgroups, instead of the file's.
    pub groups: Option<[u32; 3]>,
    /// Its push constants, instead of the file's.
    pub push: Option<Value>,
    /// How often it runs.
    pub times: u32,
}

/// A resource or a constant, or a part of one: `%particles[2].position`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Where it starts.
    pub root: Root,
    /// Where the root stands.
    pub span: Span,
    /// The way into it.
    pub steps: Vec<(Step, Span)>,
}

/// How a place names a resource or a constant.
#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    /// `%name`, with the `%`.
    Id(String),
    /// `SET:BINDING` and, in an array of descriptors, `:ELEMENT`.
    Slot(u32, u32, Option<u32>),
    /// `arg:INDEX`, `in:LOCATION`, `out:LOCATION` or `out:BUILT_IN`.
    Port(Port),
    /// `push`.
    Push,
    /// `spec ID`.
    Spec(u32),
}

/// A step into a composite.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `.name` or `.0`.
    Member(String),
    /// `[3]`.
    Index(usize),
    /// `[0..3]`, where the end is left out and may be missing.
    Slice(usize, Option<usize>),
    /// The second slice of `[0..3, 4..8]`, which applies to each element of the first.
    Columns(usize, Option<usize>),
}

/// How far a value may be from the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Not at all.
    Exact,
    /// By this much.
    Absolute(f64),
    /// By this share of the expected value.
    Relative(f64),
    /// By this many representable values.
    Ulp(f64),
}

/// A value and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// What it is.
    pub kind: ValueKind,
    /// Where it stands.
    pub span: Span,
}

/// The forms of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueKind {
    /// A number or a word: `-1.5`, `true`, `linear`.
    Atom(String),
    /// `[a, b]`.
    List(Vec<Value>),
    /// `{ name: a }`.
    Record(Vec<(Name, Value)>),
    /// `range(start, end, step)`.
    Range(Name, Name, Option<Name>),
    /// `fill(value, count)`.
    Fill(Box<Value>, Option<usize>),
    /// `random(low, high, count, seed)`.
    Random(Name, Name, Option<usize>, u64),
    /// `corners(top_left, top_right, bottom_left)`.
    Corners(Box<[Value; 3]>),
    /// `local(bytes)`.
    Local(u64),
    /// `f32(value)`: a packed array of one type, whatever the module declares.
    Packed(Scalar, Box<Value>),
    /// `@path`.
    File(PathBuf),
    /// Raw bytes, as a file of them gives. Only a host file's script has them.
    Bytes(Vec<u8>),
    /// `&value`: the address of a new buffer.
    NewBuffer(Box<Value>),
    /// `&%name`: the address of a bound buffer.
    AddressOf(Place),
}

impl Value {
    /// `fill(0)`.
    pub(crate) fn zeros(span: &Span) -> Value {
        let zero = Value { kind: ValueKind::Atom("0".into()), span: span.clone() };
        Value { kind: ValueKind::Fill(zero.into(), None), span: span.clone() }
    }
}
