//! Finds the bytes that a place such as `%particles[2].position` stands for.

use spvasm_job::Slot;

use super::state::{Block, Plan};
use crate::data::layout::{Layout, ListKind, Shape};
use crate::descend::{descend, named_member};
use crate::locate::Located;
use crate::problem::{Problem, Result, Span};
use crate::syntax::statement::{Place, Step};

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
    pub(super) fn path_to(&self, mut offset: usize) -> String {
        let mut path = self.name.clone();
        let Some(mut layout) = self.layout.as_ref() else { return path };
        loop {
            match &layout.shape {
                Shape::List(list) if list.kind == ListKind::Array => {
                    path += &format!("[{}]", offset / list.stride.max(1));
                    offset %= list.stride.max(1);
                    layout = &list.element;
                }
                Shape::Struct(_, members) => {
                    let before = members.iter().filter(|member| member.offset <= offset);
                    let Some(member) = before.max_by_key(|member| member.offset) else {
                        return path;
                    };
                    path += &format!(".{}", member.label());
                    offset -= member.offset;
                    layout = &member.layout;
                }
                _ => return path,
            }
        }
    }
}

/// The part of a block that the steps of a place have led to so far.
struct Walk<'a> {
    block: &'a Block,
    /// Push constants have none.
    resource: Option<usize>,
    offset: usize,
    layout: Layout,
    path: String,
    first: usize,
    first_column: Option<usize>,
}

impl<'a> Walk<'a> {
    /// Goes on to the buffer that it points to, if it is an address that was given with `&`.
    fn follow_address(&mut self, blocks: &'a [Block]) {
        let (inner, skipped) = self.layout.unwrapped();
        let offset = skipped.saturating_add(self.offset);
        let address = self.block.addresses.iter().find(|address| address.offset == offset);
        if let Some(address) = address
            && inner.size == 8
        {
            self.resource = Some(address.of);
            self.block = &blocks[address.of];
            self.offset = 0;
            self.layout = self.block.layout.clone().expect("only buffers have addresses");
        }
    }

    fn step(&mut self, step: &Step, span: &Span) -> Result<()> {
        if self.first_column.is_some() {
            return Err(Problem::at(span, "a place ends with its region"));
        }
        let (layout, offset) = descend(&self.layout, step, span)?;
        self.layout = layout;
        self.offset = self.offset.saturating_add(offset);
        match step {
            Step::Member(member) => self.path += &format!(".{member}"),
            Step::Index(index) => {
                self.path += &format!("[{}]", self.first + index);
                self.first = 0;
            }
            Step::Slice(start, _) => self.first += start,
            Step::Columns(start, _) => self.first_column = Some(*start),
        }
        Ok(())
    }
}

impl Plan {
    /// A path goes on through an address that was given with `&`. The answer is `None` while
    /// settings are only checked and the resource's type is not known.
    pub fn select(&self, place: &Place) -> Result<Option<Selection>> {
        let located = self.interface.locate(place, |variable| self.uses(variable))?;
        let wrong = |why: &str| {
            let name = &self.interface.variables[located.variable].name;
            Problem::at(&place.span, format!("`{name}` {why}"))
        };
        let Some(mut walk) = self.start_walk(&located).map_err(|why| wrong(&why))? else {
            return Ok(None);
        };
        for (step, span) in located.steps {
            if named_member(&walk.layout, step).is_none() {
                walk.follow_address(&self.blocks);
            }
            walk.step(step, span)?;
        }
        walk.follow_address(&self.blocks);
        let Walk { resource, offset, layout, path, first, first_column, .. } = walk;
        let Some(resource) = resource else {
            return Err(wrong("holds push constants, which a run cannot change"));
        };
        Ok(Some(Selection { resource, offset, layout, path, first, first_column }))
    }

    /// The whole of a place's root. An error is the rest of a sentence about the variable.
    fn start_walk(&self, located: &Located) -> Result<Option<Walk<'_>>, String> {
        let variable = located.variable;
        let declared = &self.interface.variables[variable];
        let Some(element) = located.element else {
            let parts = if declared.port.is_some() { "images" } else { "descriptors" };
            return Err(format!(
                "is an array of {parts}; choose one, as in `{}[0]`",
                declared.name
            ));
        };
        let slot = declared.binding.map(|(set, binding)| Slot { set, binding, element });
        let resource = match slot {
            Some(_) => self.blocks.iter().position(|block| block.slot == slot),
            None => self.ported(variable, element),
        };
        let block = match resource {
            Some(index) => Some(&self.blocks[index]),
            None => self.pushes.iter().rfind(|push| push.variable == Some(variable)),
        };
        let Some(block) = block else {
            if !self.problems.is_empty() || self.entries.is_empty() {
                return Ok(None);
            }
            return Err(match declared.port {
                Some(_) if self.uses(variable) => "has no contents after the run".into(),
                None if self.uses(variable) => format!("has no descriptor {element}"),
                _ => "has no value, and the entry point does not use it".into(),
            });
        };
        let Some(mut layout) = block.layout.clone() else { return Ok(None) };
        let mut path = block.name.clone();
        // Variables that share a binding each see its bytes in their own way.
        if block.variable != Some(variable)
            && path != declared.name
            && let Some(own) = declared.role.layout()
        {
            layout = if layout.tail().is_some() { own.clone() } else { own.fitted(layout.size) };
            path = declared.name.clone();
        }
        Ok(Some(Walk { block, resource, offset: 0, layout, path, first: 0, first_column: None }))
    }
}
