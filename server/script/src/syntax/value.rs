//! Parses values.

use std::num::NonZeroU64;
use std::str::FromStr;

use super::cursor::{Cursor, is_word};
use super::place::place;
use super::statement::{Name, Value, ValueKind};
use super::tables::FUNCTIONS;
use crate::data::scalar::Scalar;
use crate::limits::MAX_NESTING;
use crate::problem::{Problem, Result, choices};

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
            return place(cursor).map(ValueKind::AddressOf);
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
    let kind = match &*function.text {
        "range" => range(cursor)?,
        "fill" => ValueKind::Fill(value(cursor)?.into(), further_count(cursor, "a count")?),
        "random" => random(cursor)?,
        "corners" => corners(cursor)?,
        "local" => {
            ValueKind::Local(cursor.count::<NonZeroU64>("a number of bytes from 1 up")?.get())
        }
        name => {
            let scalar = Scalar::named(name).ok_or_else(|| unknown_function(function))?;
            ValueKind::Packed(scalar, value(cursor)?.into())
        }
    };
    cursor.expect(")")?;
    Ok(kind)
}

fn unknown_function(function: &Name) -> Problem {
    let name = &function.text;
    let known: Vec<_> = FUNCTIONS.iter().map(|(name, ..)| name).collect();
    Problem::at(&function.span, format!("there is no function `{name}`{}", choices(name, &known)))
}

fn range(cursor: &mut Cursor) -> Result<ValueKind> {
    let start = number(cursor)?;
    cursor.expect(",")?;
    let end = number(cursor)?;
    let step = if cursor.eat(",") { Some(number(cursor)?) } else { None };
    Ok(ValueKind::Range(start, end, step))
}

fn random(cursor: &mut Cursor) -> Result<ValueKind> {
    let low = number(cursor)?;
    cursor.expect(",")?;
    let high = number(cursor)?;
    let count = further_count(cursor, "a count")?;
    let seed = further_count(cursor, "a seed")?.unwrap_or(0);
    Ok(ValueKind::Random(low, high, count, seed))
}

fn corners(cursor: &mut Cursor) -> Result<ValueKind> {
    let top_left = value(cursor)?;
    cursor.expect(",")?;
    let top_right = value(cursor)?;
    cursor.expect(",")?;
    let bottom_left = value(cursor)?;
    Ok(ValueKind::Corners([top_left, top_right, bottom_left].into()))
}

fn number(cursor: &mut Cursor) -> Result<Name> {
    cursor.number().ok_or_else(|| cursor.expected("a number"))
}

/// A whole number after a comma, if there is a comma.
fn further_count<T: FromStr>(cursor: &mut Cursor, what: &str) -> Result<Option<T>> {
    if cursor.eat(",") { cursor.count(what).map(Some) } else { Ok(None) }
}
