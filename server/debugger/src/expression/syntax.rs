//! An expression as it is written.

use spvasm_script::data::Number;
use spvasm_script::{Place, Step};

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(Number),
    Boolean(bool),
    /// `%name`, without the `%`.
    Id(String),
    /// A name of the source.
    Name(String),
    /// `0:1`, `arg:0`, `in:1`, `out:Position` or `spec 2`.
    Root(Place),
    /// `[a, b]`.
    Vector(Vec<Expression>),
    /// A member, or a slice.
    Part(Box<Expression>, Step),
    Index(Box<Expression>, Box<Expression>),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<Expression>, Box<Expression>),
    /// `undefined(a)`: whether any scalar of it is.
    IsUndefined(Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Negate,
    Not,
    Dereference,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each operator with its precedence, which is C's. One that begins another comes after it.
pub const BINARY_OPERATORS: &[(&str, u8, Binary)] = &[
    ("||", 1, Binary::Or),
    ("&&", 2, Binary::And),
    ("|", 3, Binary::BitOr),
    ("^", 4, Binary::BitXor),
    ("&", 5, Binary::BitAnd),
    ("==", 6, Binary::Equal),
    ("!=", 6, Binary::NotEqual),
    ("<<", 8, Binary::ShiftLeft),
    (">>", 8, Binary::ShiftRight),
    ("<=", 7, Binary::LessOrEqual),
    (">=", 7, Binary::GreaterOrEqual),
    ("<", 7, Binary::Less),
    (">", 7, Binary::Greater),
    ("+", 9, Binary::Add),
    ("-", 9, Binary::Subtract),
    ("*", 10, Binary::Multiply),
    ("/", 10, Binary::Divide),
    ("%", 10, Binary::Remainder),
];

pub const UNARY_OPERATORS: &[(&str, Unary)] =
    &[("-", Unary::Negate), ("!", Unary::Not), ("*", Unary::Dereference)];
