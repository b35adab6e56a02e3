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
}

impl Selection {
    /// Its bytes, among the contents of all resources.
    pub fn bytes<'a>(&self, contents: &'a [Vec<u8>]) -> &'a [u8] {
        let rest = contents[self.resource].get(self.offset..).unwrap_or_default();
        &rest[..rest.len().min(self.layout.size)]
    }

    /// The full path of a scalar within it.
    pub fn path_of(&self, n: usize) -> String {
        let inner = self.layout.nth_scalar(n).map(|it| it.0).unwrap_or_default();
        let index = inner.strip_prefix('[').and_then(|it| it.split_once(']'));
        match index.and_then(|(index, rest)| Some((index.parse::<usize>().ok()?, rest))) {
            Some((index, rest)) => format!("{}[{}]{rest}", self.path, self.first + index),
            None => format!("{}{inner}", self.path),
        }
    }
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
            wrong(format!("`{name}` is an array of descriptors; choose one, as in `{name}[0]`"))
        })?;
        let slot = declared.binding.map(|(set, binding)| Slot { set, binding, element });
        let mut resource = self.blocks.iter().position(|it| slot.is_some() && it.slot == slot);
        let pushed = || self.pushes.iter().rfind(|it| it.variable == Some(located.variable));
        let Some(mut block) = resource.map(|at| &self.blocks[at]).or_else(pushed) else {
            let is_known = self.problems.is_empty() && !self.entries.is_empty();
            return if is_known {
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
            let (inner, skip) = descend(&layout, step, span)?;
            (layout, offset) = (inner, skip.saturating_add(offset));
            match step {
                Step::Member(member) => path += &format!(".{member}"),
                Step::Index(index) => path += &format!("[{}]", std::mem::take(&mut first) + index),
                Step::Slice(start, _) => first += start,
            }
        }
        let resource = resource.ok_or_else(|| {
            wrong(format!("`{name}` holds push constants, which a run cannot change"))
        })?;
        Ok(Some(Selection { resource, offset, layout, path, first }))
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
        _ => Err(Problem::at(span, format!("{layout} has no elements"))),
    }
}
