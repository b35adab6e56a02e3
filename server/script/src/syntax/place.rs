//! Parses places, such as `%particles[2].position`.

use super::cursor::{Cursor, is_word};
use super::port::port;
use super::statement::{Place, Root, Step};
use crate::problem::Result;

pub fn place(cursor: &mut Cursor) -> Result<Place> {
    let start = cursor.mark();
    let root = root(cursor)?;
    let mut place = Place { root, span: cursor.since(start), steps: Vec::new() };
    loop {
        let start = cursor.mark();
        let steps = if cursor.eat(".") {
            vec![Step::Member(cursor.string("a member's name", is_word)?.text)]
        } else if cursor.eat("[") {
            subscripts(cursor)?
        } else {
            return Ok(place);
        };
        place.steps.extend(steps.into_iter().map(|step| (step, cursor.since(start))));
    }
}

fn root(cursor: &mut Cursor) -> Result<Root> {
    if let Some(id) = cursor.id() {
        return Ok(Root::Id(id.text));
    }
    if let Some(port) = port(cursor)? {
        return Ok(Root::Port(port));
    }
    if cursor.eat("push") {
        return Ok(Root::Push);
    }
    if cursor.eat("spec") {
        return Ok(Root::Spec(cursor.count("a `SpecId`")?));
    }
    let set = cursor.digits("`%name` or `SET:BINDING`")?;
    cursor.expect(":")?;
    let binding = cursor.digits("a binding")?;
    let element = if cursor.eat(":") { Some(cursor.digits("an element")?) } else { None };
    Ok(Root::Slot(set, binding, element))
}

/// What follows `[`: one subscript, or one for the rows and one for the columns.
fn subscripts(cursor: &mut Cursor) -> Result<Vec<Step>> {
    let mut steps = vec![subscript(cursor)?];
    if cursor.eat(",") {
        steps.push(match (&steps[0], subscript(cursor)?) {
            (Step::Slice(..), Step::Slice(start, end)) => Step::Columns(start, end),
            (Step::Slice(..), Step::Index(index)) => Step::Columns(index, index.checked_add(1)),
            (_, within_row) => within_row,
        });
    }
    cursor.expect("]")?;
    Ok(steps)
}

fn subscript(cursor: &mut Cursor) -> Result<Step> {
    let start = if cursor.rest().starts_with("..") { 0 } else { cursor.count("an index")? };
    if !cursor.eat("..") {
        return Ok(Step::Index(start));
    }
    if cursor.rest().starts_with([']', ',']) {
        return Ok(Step::Slice(start, None));
    }
    Ok(Step::Slice(start, Some(cursor.count("an index")?)))
}
