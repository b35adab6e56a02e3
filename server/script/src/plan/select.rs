//! Finds the bytes that a place such as `%particles[2].position` stands for.

use spvasm_job::Slot;

use super::{Block, Plan};
use crate::data::{Layout, List, ListKind, Member, Shape, no_member};
use crate::problem::Result;
use crate::syntax::{Place, Step};
use crate::{Problem, Span};

/// A part of a resource.
pub struct Selection {
    pub resource: usize,
    pub offset: usize,
    pub layout: Layout,
    /// The place as messages write it, without a slice at its end.
    pub path: String,
    /// The index at which that slice starts.
    pub first: usize,
    /// The index at which the slice of each row starts, if it is a region.
    pub first_column: Option<usize>,
}

impl Selection {
    /// Its bytes, among the contents of all resources.
    pub fn bytes<'a>(&self, contents: &'a [Vec<u8>]) -> &'a [u8] {
        let rest = contents[self.resource].get(self.offset..).unwrap_or_default();
        &rest[..rest.len().min(self.layout.size)]
    }

    /// Its bytes and their layout, without what lies between the rows of a region.
    pub fn gathered(&self, contents: &[Vec<u8>]) -> (Vec<u8>, Layout) {
        let bytes = self.bytes(contents);
        match &self.layout.shape {
            Shape::List(rows) if self.first_column.is_some() => {
                let row = &*rows.element;
                let kept = bytes.chunks(rows.stride).flat_map(|bytes| bytes.iter().take(row.size));
                (kept.copied().collect(), Layout::packed(rows.kind, row.clone(), rows.len))
            }
            _ => (bytes.to_vec(), self.layout.clone()),
        }
    }

    /// The full path of a scalar within it.
    pub fn path_of(&self, n: usize) -> String {
        let inner = self.layout.nth_scalar(n).map(|it| it.0).unwrap_or_default();
        let mut path = self.path.clone();
        let mut rest = &*inner;
        for first in [self.first].into_iter().chain(self.first_column) {
            if let Some((index, after)) = leading_index(rest) {
                path += &format!("[{}]", first + index);
                rest = after;
            }
        }
        path + rest
    }
}

/// The index that a path starts with, and what follows it.
fn leading_index(path: &str) -> Option<(usize, &str)> {
    let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}

impl Block {
    /// What to call the buffer that the address at an offset points to.
    pub(super) fn path_to(&self, offset: usize) -> String {
        let mut path = self.name.clone();
        let mut layout = self.layout.as_ref();
        let mut offset = offset;
        while let Some(shape) = layout.map(|it| &it.shape) {
            layout = match shape {
                Shape::List(list) if list.kind == ListKind::Array => {
                    path += &format!("[{}]", offset / list.stride.max(1));
                    offset %= list.stride.max(1);
                    Some(&list.element)
                }
                Shape::Struct(_, members) => {
                    members.iter().filter(|it| it.offset <= offset).max_by_key(|it| it.offset).map(
                        |it| {
                            path += &format!(".{}", it.name);
                            offset -= it.offset;
                            &it.layout
                        },
                    )
                }
                _ => None,
            };
        }
        path
    }
}

impl Plan {
    /// A path goes on through an address that was given with `&`. The answer is `None` while settings are only
    /// checked and the resource's type is not known.
    pub fn select(&self, place: &Place) -> Result<Option<Selection>> {
        let located = self.interface.locate(place, |it| self.uses(it))?;
        let declared = &self.interface.variables[located.variable];
        let name = &declared.name;
        let wrong = |message: String| Problem::at(&place.span, message);
        let element = located.element.ok_or_else(|| {
            let parts = if declared.port.is_some() { "images" } else { "descriptors" };
            wrong(format!("`{name}` is an array of {parts}; choose one, as in `{name}[0]`"))
        })?;
        let slot = declared.binding.map(|(set, binding)| Slot { set, binding, element });
        let mut resource = match slot {
            Some(_) => self.blocks.iter().position(|it| it.slot == slot),
            None => self.ported(located.variable, element),
        };
        let pushed = || self.pushes.iter().rfind(|it| it.variable == Some(located.variable));
        let Some(mut block) = resource.map(|at| &self.blocks[at]).or_else(pushed) else {
            let is_known = self.problems.is_empty() && !self.entries.is_empty();
            return if is_known && declared.port.is_some() && self.uses(located.variable) {
                Err(wrong(format!("`{name}` has no contents after the run")))
            } else if is_known {
                Err(wrong(format!("`{name}` has no value, and the entry point does not use it")))
            } else {
                Ok(None)
            };
        };
        let Some(mut layout) = block.layout.clone() else { return Ok(None) };
        let mut path = block.name.clone();
        // Variables that share a binding each see its bytes in their own way.
        if let Some(own) = declared
            .role
            .layout()
            .filter(|_| block.variable != Some(located.variable) && path != *name)
        {
            layout = if layout.tail().is_some() { own.clone() } else { own.fitted(layout.size) };
            path = name.clone();
        }
        let mut offset = 0;
        let mut first = 0;
        let mut first_column = None;
        let mut steps = located.steps.iter().peekable();
        loop {
            let (inner, skip) = layout.unwrapped();
            let is_pointer = inner.size == 8
                && !steps.peek().is_some_and(|(step, _)| names_wrapper(&layout, step));
            if let Some(address) = block
                .addresses
                .iter()
                .find(|it| is_pointer && it.offset == skip.saturating_add(offset))
            {
                (resource, block, offset) = (Some(address.of), &self.blocks[address.of], 0);
                layout = block.layout.clone().expect("only buffers have addresses");
                if steps.peek().is_none() {
                    break;
                }
            }
            let Some((step, span)) = steps.next() else { break };
            if first_column.is_some() {
                return Err(Problem::at(span, "a place ends with its region"));
            }
            let (inner, skip) = descend(&layout, step, span)?;
            (layout, offset) = (inner, skip.saturating_add(offset));
            match step {
                Step::Member(member) => path += &format!(".{member}"),
                Step::Index(index) => path += &format!("[{}]", std::mem::take(&mut first) + index),
                Step::Slice(start, _) => first += start,
                Step::Columns(start, _) => first_column = Some(*start),
            }
        }
        let resource = resource.ok_or_else(|| {
            wrong(format!("`{name}` holds push constants, which a run cannot change"))
        })?;
        Ok(Some(Selection { resource, offset, layout, path, first, first_column }))
    }
}

fn names_wrapper(layout: &Layout, step: &Step) -> bool {
    match (&layout.shape, step) {
        (Shape::Struct(_, members), Step::Member(name)) => Member::find(members, name).is_some(),
        _ => false,
    }
}

/// One step in, and the offset that it adds. Wrappers that the step does not name are passed through.
pub(crate) fn descend(layout: &Layout, step: &Step, span: &Span) -> Result<(Layout, usize)> {
    let out_of_range =
        |len| Problem::at(span, format!("this is outside {layout}, whose indexes are below {len}"));
    match (&layout.shape, step) {
        (Shape::Struct(_, members), Step::Member(name))
            if let Some(member) = Member::find(members, name) =>
        {
            Ok((member.layout.clone(), member.offset))
        }
        (Shape::Struct(_, members), _)
            if members.len() == 1
                && (members[0].layout.scalar().is_none())
                && !matches!(
                    (&members[0].layout.shape, step),
                    (Shape::List(_), Step::Member(_))
                ) =>
        {
            descend(&members[0].layout, step, span)
                .map(|(inner, offset)| (inner, members[0].offset.saturating_add(offset)))
        }
        (_, Step::Member(name)) => Err(no_member(layout, name, span)),
        (Shape::List(list), &Step::Index(index)) => match list.len.unwrap_or(crate::MAX_BYTES) {
            len if index >= len => Err(out_of_range(len)),
            _ => Ok(((*list.element).clone(), index.saturating_mul(list.stride))),
        },
        (Shape::List(list), &Step::Slice(start, end)) => {
            match (list.len.unwrap_or(crate::MAX_BYTES), end.or(list.len)) {
                (len, end) if start >= len || end.is_some_and(|end| end > len) => {
                    Err(out_of_range(len))
                }
                (_, Some(end)) if end <= start => {
                    Err(Problem::at(span, "this slice is empty: its end is left out"))
                }
                (_, end) => Ok((
                    Shape::List(List { len: end.map(|end| end - start), ..list.clone() }).into(),
                    start.saturating_mul(list.stride),
                )),
            }
        }
        (Shape::List(rows), &Step::Columns(start, end)) => {
            let (row, offset) = descend(&rows.element, &Step::Slice(start, end), span)?;
            Ok((Shape::List(List { element: row.into(), ..rows.clone() }).into(), offset))
        }
        _ => Err(Problem::at(span, format!("{layout} has no elements"))),
    }
}
