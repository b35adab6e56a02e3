//! Takes one step of a place into a type.

use crate::data::layout::{Layout, List, Member, Shape};
use crate::limits::MAX_BYTES;
use crate::problem::{Problem, Result, Span, choices};
use crate::syntax::statement::Step;

/// The part that a step leads to, and its offset. A struct of one member that the step does not
/// name is passed through.
pub fn descend(layout: &Layout, step: &Step, span: &Span) -> Result<(Layout, usize)> {
    if let Some(member) = named_member(layout, step) {
        return Ok((member.layout.clone(), member.offset));
    }
    if let Some(member) = passed_member(layout, step) {
        let (part, offset) = descend(&member.layout, step, span)?;
        return Ok((part, member.offset.saturating_add(offset)));
    }
    let outside =
        |len| Problem::at(span, format!("this is outside {layout}, whose indexes are below {len}"));
    match (&layout.shape, step) {
        (_, Step::Member(name)) => Err(no_member(layout, name, span)),
        (Shape::List(list), &Step::Index(index)) => {
            let len = list.len.unwrap_or(MAX_BYTES);
            if index >= len {
                return Err(outside(len));
            }
            Ok(((*list.element).clone(), index.saturating_mul(list.stride)))
        }
        (Shape::List(list), &Step::Slice(start, end)) => {
            let len = list.len.unwrap_or(MAX_BYTES);
            let end = end.or(list.len);
            if start >= len || end.is_some_and(|end| end > len) {
                return Err(outside(len));
            }
            if end.is_some_and(|end| end <= start) {
                return Err(Problem::at(span, "this slice is empty: its end is left out"));
            }
            let slice = List { len: end.map(|end| end - start), ..list.clone() };
            Ok((Shape::List(slice).into(), start.saturating_mul(list.stride)))
        }
        (Shape::List(rows), &Step::Columns(start, end)) => {
            let (row, offset) = descend(&rows.element, &Step::Slice(start, end), span)?;
            Ok((Shape::List(List { element: row.into(), ..rows.clone() }).into(), offset))
        }
        _ => Err(Problem::at(span, format!("{layout} has no elements"))),
    }
}

/// The member of a struct that a step names.
pub fn named_member<'a>(layout: &'a Layout, step: &Step) -> Option<&'a Member> {
    match (&layout.shape, step) {
        (Shape::Struct(_, members), Step::Member(name)) => Member::find(members, name),
        _ => None,
    }
}

/// The only member of a struct, if the step can go on into it.
fn passed_member<'a>(layout: &'a Layout, step: &Step) -> Option<&'a Member> {
    let Shape::Struct(_, members) = &layout.shape else { return None };
    let [only] = &members[..] else { return None };
    match (&only.layout.shape, step) {
        (Shape::Scalar(_) | Shape::Pointer(_), _) | (Shape::List(_), Step::Member(_)) => None,
        _ => Some(only),
    }
}

pub fn no_member(layout: &Layout, name: &str, span: &Span) -> Problem {
    let names = match &layout.shape {
        Shape::Struct(_, members) => members.iter().map(|member| &*member.name).collect(),
        _ => Vec::new(),
    };
    Problem::at(span, format!("{layout} has no member `{name}`{}", choices(name, &names)))
}
