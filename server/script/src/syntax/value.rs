//! Values as they are written. A module's layout gives them their types later.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use super::cursor::{Cursor, is_word};
use super::{Name, Place, parse};
use crate::data::Scalar;
use crate::problem::{Result, choices};
use crate::{MAX_NESTING, Problem, Span};

/// Each function, with its parameters and what it means.
pub const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("range", "(START, END[, STEP])", "The numbers from START up to, but without, END"),
    ("fill", "(VALUE[, COUNT])", "COUNT elements that are all VALUE"),
    (
        "random",
        "(LOW, HIGH[, COUNT[, SEED]])",
        "COUNT elements of numbers from LOW up to, but without, HIGH",
    ),
    (
        "corners",
        "(TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT)",
        "A fragment shader's input that is interpolated between these corners of the frame",
    ),
    ("local", "(BYTES)", "Workgroup memory for a kernel's argument"),
];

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
    /// `&value`: the address of a new buffer.
    NewBuffer(Box<Value>),
    /// `&%name`: the address of a bound buffer.
    AddressOf(Place),
}

impl Value {
    pub(super) fn move_files_to(&mut self, folder: &Path) {
        match &mut self.kind {
            ValueKind::File(path) => *path = folder.join(&path),
            ValueKind::List(items) => items.iter_mut().for_each(|it| it.move_files_to(folder)),
            ValueKind::Corners(items) => items.iter_mut().for_each(|it| it.move_files_to(folder)),
            ValueKind::Record(members) => {
                members.iter_mut().for_each(|it| it.1.move_files_to(folder))
            }
            ValueKind::Fill(inner, _)
            | ValueKind::Packed(_, inner)
            | ValueKind::NewBuffer(inner) => inner.move_files_to(folder),
            _ => {}
        }
    }

    /// `fill(0)`.
    pub(crate) fn zeros(span: &Span) -> Value {
        let zero = Value { kind: ValueKind::Atom("0".into()), span: span.clone() };
        Value { kind: ValueKind::Fill(zero.into(), None), span: span.clone() }
    }
}

pub fn value(cursor: &mut Cursor) -> Result<Value> {
    let start = cursor.mark();
    let kind = kind(cursor)?;
    Ok(Value { kind, span: cursor.since(start) })
}

fn kind(cursor: &mut Cursor) -> Result<ValueKind> {
    if let Some(number) = cursor.number() {
        return Ok(ValueKind::Atom(number.text));
    }
    if cursor.eat("[") {
        return items(cursor, "]", value).map(ValueKind::List);
    }
    if cursor.eat("{") {
        return items(cursor, "}", member).map(ValueKind::Record);
    }
    if cursor.eat("@") {
        let path =
            cursor.string("a file's name", |c| !c.is_whitespace() && !",)]};".contains(c))?;
        return Ok(ValueKind::File(path.text.into()));
    }
    if cursor.eat("&") {
        if cursor.rest().starts_with('%') || cursor.rest().starts_with("arg:") {
            return parse::place(cursor).map(ValueKind::AddressOf);
        }
        return nested(cursor, value).map(|it| ValueKind::NewBuffer(it.into()));
    }
    let word = cursor.take_while(is_word).ok_or_else(|| cursor.expected("a value"))?;
    if cursor.eat("(") {
        nested(cursor, |cursor| call(cursor, &word))
    } else {
        Ok(ValueKind::Atom(word.text))
    }
}

fn nested<T>(cursor: &mut Cursor, inner: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
    cursor.depth += 1;
    if cursor.depth > MAX_NESTING {
        return Err(cursor.expected(&format!("at most {MAX_NESTING} levels of nesting")));
    }
    let inner = inner(cursor)?;
    cursor.depth -= 1;
    Ok(inner)
}

fn items<T>(
    cursor: &mut Cursor,
    close: &str,
    item: fn(&mut Cursor) -> Result<T>,
) -> Result<Vec<T>> {
    nested(cursor, |cursor| {
        let mut items = Vec::new();
        while !cursor.eat(close) {
            items.push(item(cursor)?);
            if !cursor.eat(",") && !cursor.rest().starts_with(close) {
                return Err(cursor.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    })
}

fn member(cursor: &mut Cursor) -> Result<(Name, Value)> {
    let name = cursor.string("a member's name", is_word)?;
    cursor.expect(":")?;
    Ok((name, value(cursor)?))
}

/// What follows `function(`.
fn call(cursor: &mut Cursor, function: &Name) -> Result<ValueKind> {
    let number = |cursor: &mut Cursor| cursor.number().ok_or_else(|| cursor.expected("a number"));
    let bounds = |cursor: &mut Cursor| {
        Ok::<_, Problem>((number(cursor)?, cursor.expect(",").and_then(|()| number(cursor))?))
    };
    let count = |cursor: &mut Cursor| cursor.eat(",").then(|| cursor.count("a count")).transpose();
    let kind = match (&*function.text, Scalar::named(&function.text)) {
        ("range", _) => {
            let (start, end) = bounds(cursor)?;
            ValueKind::Range(start, end, cursor.eat(",").then(|| number(cursor)).transpose()?)
        }
        ("fill", _) => ValueKind::Fill(value(cursor)?.into(), count(cursor)?),
        ("random", _) => {
            let (low, high) = bounds(cursor)?;
            let count = count(cursor)?;
            ValueKind::Random(
                low,
                high,
                count,
                if cursor.eat(",") { cursor.count("a seed")? } else { 0 },
            )
        }
        ("corners", _) => {
            let top_left = value(cursor)?;
            cursor.expect(",")?;
            let top_right = value(cursor)?;
            cursor.expect(",")?;
            ValueKind::Corners([top_left, top_right, value(cursor)?].into())
        }
        ("local", _) => {
            ValueKind::Local(cursor.count::<NonZeroU64>("a number of bytes from 1 up")?.get())
        }
        (_, Some(scalar)) => ValueKind::Packed(scalar, value(cursor)?.into()),
        (name, None) => {
            let known: Vec<_> = FUNCTIONS.iter().map(|it| it.0).collect();
            return Err(Problem::at(
                &function.span,
                format!("there is no function `{name}`{}", choices(name, &known)),
            ));
        }
    };
    cursor.expect(")")?;
    Ok(kind)
}
