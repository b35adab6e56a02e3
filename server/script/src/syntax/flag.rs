//! The statements that flags stand for.

use std::path::Path;

use super::cursor::Cursor;
use super::parse::{directive, whole};
use super::place::place;
use super::statement::{Directive, Place, Statement, Value, ValueKind};
use super::value::value;
use crate::problem::{Problem, Result};

/// The statement that a flag stands for, from its name without dashes and the text after it. Its
/// files are looked for in `folder`.
pub fn parse_flag(flag: &str, text: &str, folder: &Path) -> Result<Statement> {
    let name = format!("--{flag}");
    let directive = flag_directive(flag, text, folder).map_err(|it| it.of_flag(Some(&name)))?;
    // There may be several expectations, and their verdicts must tell them apart.
    let name = if flag == "expect" { format!("{name} {text}") } else { name };
    Ok(Statement { directive, span: 0..0, flag: Some(name) })
}

/// A place that stands alone, as in `--save PLACE=FILE`.
pub fn parse_place(text: &str) -> Result<Place> {
    alone(text, place)
}

fn flag_directive(flag: &str, text: &str, folder: &Path) -> Result<Directive> {
    let input = |place: &str, value: &str| {
        Ok(Directive::Input(parse_place(place)?, flag_value(value, folder)?))
    };
    match (flag, text.split_once('=')) {
        ("push", _) => input("push", text),
        ("spec", Some((id, value))) if !id.starts_with('%') => input(&format!("spec {id}"), value),
        ("input" | "buffer" | "spec", Some((place, value))) => input(place, value),
        ("input" | "buffer" | "spec", None) => {
            Err(Problem::new(format!("expected `NAME=VALUE`, not `{text}`")))
        }
        _ => {
            let mut parsed = alone(&format!("{flag} {text}"), directive)?;
            if let Directive::Expect(_, value, _) = &mut parsed {
                move_files(value, folder);
            }
            Ok(parsed)
        }
    }
}

/// A file's name is all that follows the `@`, as the shell has already dealt with quotes.
fn flag_value(text: &str, folder: &Path) -> Result<Value> {
    let mut parsed = match text.trim_start().strip_prefix('@') {
        Some(path) => Value { kind: ValueKind::File(path.into()), span: 0..0 },
        None => alone(text, value)?,
    };
    move_files(&mut parsed, folder);
    Ok(parsed)
}

fn alone<T>(text: &str, parse: fn(&mut Cursor) -> Result<T>) -> Result<T> {
    let line = text.replace('\n', " ");
    whole(&mut Cursor::new([(0, &*line)]), parse)
}

/// Makes the names of a value's files start in a folder.
fn move_files(value: &mut Value, folder: &Path) {
    let parts: Vec<&mut Value> = match &mut value.kind {
        ValueKind::File(path) => {
            *path = folder.join(&path);
            return;
        }
        ValueKind::List(items) => items.iter_mut().collect(),
        ValueKind::Corners(items) => items.iter_mut().collect(),
        ValueKind::Record(members) => members.iter_mut().map(|(_, value)| value).collect(),
        ValueKind::Fill(inner, _) | ValueKind::Packed(_, inner) | ValueKind::NewBuffer(inner) => {
            vec![inner]
        }
        _ => return,
    };
    for part in parts {
        move_files(part, folder);
    }
}
