//! Parses `arg:INDEX`, `in:LOCATION[:COMPONENT]`, `out:LOCATION[:COMPONENT]` and `out:BUILT_IN`.

use super::cursor::{Cursor, PORT_WORDS, is_word};
use crate::port::{KEPT_BUILT_INS, Location, Port};
use crate::problem::{Problem, Result, choices};

/// A port, if one starts here.
pub(super) fn port(cursor: &mut Cursor) -> Result<Option<Port>> {
    let Some(&word) = PORT_WORDS.iter().find(|word| cursor.eat(word)) else {
        return Ok(None);
    };
    cursor.expect(":")?;
    Ok(Some(match word {
        "arg" => Port::Argument(cursor.digits("the index of an argument")?),
        "in" => Port::Input(location(cursor)?),
        _ if cursor.rest().starts_with(char::is_alphabetic) => built_in(cursor)?,
        _ => Port::Output(location(cursor)?),
    }))
}

fn location(cursor: &mut Cursor) -> Result<Location> {
    let location = cursor.digits("a location")?;
    let component = if cursor.eat(":") { cursor.digits("a component")? } else { 0 };
    Ok(Location { location, component })
}

fn built_in(cursor: &mut Cursor) -> Result<Port> {
    let name = cursor.string("a built-in", is_word)?;
    let known: Vec<_> = KEPT_BUILT_INS.iter().map(ToString::to_string).collect();
    match known.iter().position(|known| known.eq_ignore_ascii_case(&name.text)) {
        Some(index) => Ok(Port::BuiltIn(KEPT_BUILT_INS[index])),
        None => {
            let hint = choices(&name.text, &known);
            let message =
                format!("`{}` is not a built-in output that a run keeps{hint}", name.text);
            Err(Problem::at(&name.span, message))
        }
    }
}
