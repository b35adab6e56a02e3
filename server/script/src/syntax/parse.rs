//! Parses one statement.

use std::num::NonZeroU32;

use super::cursor::{Cursor, PORT_WORDS, is_word};
use super::place::place;
use super::statement::{Directive, Dispatch, Name, Place, Tolerance, Value};
use super::tables::DIRECTIVES;
use super::value::value;
use crate::problem::{Problem, Result, choices};

/// Parses something that must end its line.
pub fn whole<T>(cursor: &mut Cursor, parse: fn(&mut Cursor) -> Result<T>) -> Result<T> {
    let parsed = parse(cursor)?;
    if !cursor.at_line_end() {
        return Err(cursor.expected("the end of the line"));
    }
    Ok(parsed)
}

pub fn directive(cursor: &mut Cursor) -> Result<Directive> {
    let rest = cursor.rest();
    let word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
    let is_port = PORT_WORDS.contains(&word) && rest[word.len()..].starts_with(':');
    if is_port || ["push", "spec"].contains(&word) || !word.starts_with(char::is_alphabetic) {
        let (place, value) = assignment(cursor)?;
        return Ok(Directive::Input(place, value));
    }
    let keyword = cursor.string("a directive", is_word)?;
    Ok(match &*keyword.text {
        "target" => Directive::Target(target(cursor)?),
        "allow" => Directive::Allow(cursor.arguments("a warning's code")?),
        "warn" | "deny" => Directive::Level(cursor.arguments("a warning's code")?),
        "entry" => Directive::Entry(entry_name(cursor)?),
        "groups" => Directive::Groups(groups(cursor)?),
        "local" => Directive::Local(sides(cursor, "a side of a workgroup, from 1 up")?),
        "size" => Directive::Size(frame_size(cursor)?),
        "vertices" => {
            Directive::Vertices(cursor.count::<NonZeroU32>("a number of vertices from 1 up")?.get())
        }
        "subgroup" => Directive::Subgroup(subgroup_size(cursor)?),
        "dispatch" => Directive::Dispatch(dispatch(cursor)?),
        "expect" => {
            let (place, value) = assignment(cursor)?;
            Directive::Expect(place, value, tolerance(cursor)?)
        }
        _ => return Err(unknown_directive(cursor, &keyword)),
    })
}

fn unknown_directive(cursor: &mut Cursor, keyword: &Name) -> Problem {
    let word = &keyword.text;
    let hint = if cursor.eat("=") {
        format!("; for an input, write `%{word}`")
    } else {
        let known: Vec<_> = DIRECTIVES.iter().map(|(name, ..)| name).collect();
        choices(word, &known)
    };
    Problem::at(&keyword.span, format!("`{word}` is not a directive of `;!` comments{hint}"))
}

fn target(cursor: &mut Cursor) -> Result<Name> {
    let mut words = cursor.arguments("an environment such as `vulkan1.2`")?;
    if let Some(extra) = words.get(1) {
        let message = format!("expected the end of the line, not `{}`", extra.text);
        return Err(Problem::at(&extra.span, message));
    }
    Ok(words.remove(0))
}

fn entry_name(cursor: &mut Cursor) -> Result<Name> {
    cursor.string("an entry point's name", |c| !c.is_whitespace() && !";,".contains(c))
}

fn subgroup_size(cursor: &mut Cursor) -> Result<u32> {
    let start = cursor.mark();
    let size: u32 = cursor.count("a subgroup size")?;
    if !size.is_power_of_two() {
        return Err(Problem::at(&cursor.since(start), "a subgroup's size is a power of two"));
    }
    Ok(size)
}

fn assignment(cursor: &mut Cursor) -> Result<(Place, Value)> {
    let place = place(cursor)?;
    cursor.expect("=")?;
    Ok((place, value(cursor)?))
}

fn groups(cursor: &mut Cursor) -> Result<[u32; 3]> {
    up_to_three(cursor, |cursor| cursor.count("a number of workgroups"))
}

fn sides(cursor: &mut Cursor, what: &str) -> Result<[u32; 3]> {
    up_to_three(cursor, |cursor| cursor.count(what).map(NonZeroU32::get))
}

/// A number for each axis, with or without commas. A missing one is 1.
fn up_to_three(
    cursor: &mut Cursor,
    number: impl Fn(&mut Cursor) -> Result<u32>,
) -> Result<[u32; 3]> {
    let mut numbers = [1; 3];
    for (axis, given) in numbers.iter_mut().enumerate() {
        if axis > 0 && !cursor.eat(",") && !cursor.rest().starts_with(char::is_numeric) {
            break;
        }
        *given = number(cursor)?;
    }
    Ok(numbers)
}

fn frame_size(cursor: &mut Cursor) -> Result<[u32; 2]> {
    let width: NonZeroU32 = cursor.count("a width from 1 up")?;
    cursor.eat(",");
    let height: NonZeroU32 = cursor.count("a height from 1 up")?;
    Ok([width.get(), height.get()])
}

fn dispatch(cursor: &mut Cursor) -> Result<Dispatch> {
    let mut dispatch = Dispatch { entry: entry_name(cursor)?, groups: None, push: None, times: 1 };
    while !cursor.at_line_end() {
        if cursor.eat("groups") {
            dispatch.groups = Some(groups(cursor)?);
        } else if cursor.eat("push") {
            dispatch.push = Some(value(cursor)?);
        } else if cursor.eat("times") {
            dispatch.times = cursor.count::<NonZeroU32>("a number of dispatches from 1 up")?.get();
        } else {
            return Err(cursor.expected("`groups`, `push` or `times`"));
        }
    }
    Ok(dispatch)
}

fn tolerance(cursor: &mut Cursor) -> Result<Tolerance> {
    if !cursor.eat("within") {
        return Ok(Tolerance::Exact);
    }
    let Some(number) = cursor.number() else {
        return Err(cursor.expected("a tolerance such as `1e-6`, `1e-3 relative` or `2 ulp`"));
    };
    let amount = match number.text.parse() {
        Ok(amount) if amount >= 0.0 => amount,
        _ => return Err(Problem::at(&number.span, "a tolerance is a number from 0 up")),
    };
    if cursor.eat("relative") {
        Ok(Tolerance::Relative(amount))
    } else if cursor.eat("ulp") {
        Ok(Tolerance::Ulp(amount))
    } else if cursor.eat("absolute") || cursor.at_line_end() {
        Ok(Tolerance::Absolute(amount))
    } else {
        Err(cursor.expected("`absolute`, `relative` or `ulp`"))
    }
}
