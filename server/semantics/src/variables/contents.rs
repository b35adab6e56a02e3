//! Which scalars of each version of a variable are undefined on every path.
//!
//! The masks start full and only shrink, so `sum += x` in a loop stays undefined if `sum` was.

use super::globals::starts_unwritten;
use super::masks::{Mask, extract, full, insert};
use super::versions::{Linked, Version, Versions};
use crate::db::Db;
use crate::db::inputs::Function;
use crate::inst::Place;
use crate::names::Id;

/// How a value matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It is written to a buffer or an image.
    Memory,
    /// It is written to an output.
    Output,
    /// It decides a branch.
    Branch,
    /// It is an index, a coordinate or a pointer.
    Address,
    /// It is a ray query, and is used as one.
    Query,
    /// It is all that a function returns.
    Result,
}

/// A read that finds something unwritten.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub variable: Id,
    pub read: Place,
    pub is_partial: bool,
}

/// The undefined scalars of a value or a version, and a read that they come from.
#[derive(Clone, Copy, Default)]
pub(super) struct Taint {
    pub mask: Mask,
    pub origin: Option<Origin>,
}

impl Taint {
    /// What a pass assumes of whatever it has not got to yet.
    pub const UNVISITED: Taint = Taint { mask: Mask::MAX, origin: None };

    pub fn on_every_path(taints: impl Iterator<Item = Taint>) -> Taint {
        let meet = |one: Taint, other: Taint| Taint {
            mask: one.mask & other.mask,
            origin: one.origin.or(other.origin),
        };
        taints.fold(Taint::UNVISITED, meet)
    }
}

/// What a function does with a parameter that is, or points to, an undefined value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Fate {
    pub matters: Option<(Place, Effect)>,
    /// The undefined scalars of the result.
    pub returned: Mask,
    /// Those of what the parameter points to, after the call.
    pub left: Mask,
}

/// The masks of a function's versions.
pub(super) struct Contents<'a> {
    versions: &'a Versions,
    initial: Vec<Mask>,
    written: Vec<Taint>,
    merged: Vec<Taint>,
    /// Whether a mask has changed in this pass.
    pub has_changed: bool,
}

impl<'a> Contents<'a> {
    pub fn new(versions: &'a Versions, initial: Vec<Mask>) -> Contents<'a> {
        let written = vec![Taint::UNVISITED; versions.accesses.len()];
        let merged = vec![Taint::UNVISITED; versions.merges.len()];
        Contents { versions, initial, written, merged, has_changed: false }
    }

    pub fn of(&self, variable: u32, version: Version) -> Taint {
        match version {
            Version::Initial => Taint { mask: self.initial[variable as usize], origin: None },
            Version::Written(index) => self.written[index as usize],
            Version::Merged(index) => self.merged[index as usize],
        }
    }

    /// Takes the accesses and the merges from some indexes on as defined.
    pub fn define_from(&mut self, access: usize, merge: usize) {
        self.written[access..].fill(Taint::default());
        self.merged[merge..].fill(Taint::default());
    }

    fn total(&self, linked: &Linked) -> u32 {
        self.versions.variables[linked.variable as usize].variable.scalars
    }

    pub fn merge(&mut self, index: usize) {
        let merge = &self.versions.merges[index];
        let inputs = merge.inputs.iter().map(|&input| self.of(merge.variable, input));
        let taint = Taint::on_every_path(inputs);
        self.has_changed |= self.merged[index].mask != taint.mask;
        self.merged[index] = taint;
    }

    pub fn read(&self, linked: &Linked) -> Taint {
        let whole = self.of(linked.variable, linked.before);
        let total = self.total(linked);
        let mask = extract(whole.mask, total, linked.access.part);
        if mask == 0 {
            return Taint::default();
        }
        let Some(pointer) = linked.access.pointer() else { return Taint::default() };
        let is_partial = whole.mask & full(total) != full(total);
        let own = Origin { variable: linked.access.variable, read: pointer.into(), is_partial };
        Taint { mask, origin: whole.origin.or(Some(own)) }
    }

    pub fn write(&mut self, index: usize, value: Taint) {
        let linked = &self.versions.accesses[index];
        let old = self.of(linked.variable, linked.before);
        let mask = insert(old.mask, self.total(linked), linked.access.part, value.mask);
        let kept = insert(old.mask, self.total(linked), linked.access.part, 0);
        let origin = if kept == 0 { value.origin } else { old.origin };
        self.has_changed |= self.written[index].mask != mask;
        self.written[index] = Taint { mask, origin };
    }

    /// Applies a call to a variable whose pointer it gets. Gives what it passes, and its fate.
    pub fn pass(&mut self, index: usize, fate: impl FnOnce() -> Fate) -> (Taint, Fate) {
        let linked = &self.versions.accesses[index];
        let passed = self.read(linked);
        let fate = if passed.mask == Mask::MAX { fate() } else { Fate::default() };
        self.write(index, Taint { mask: fate.left, origin: None });
        (passed, fate)
    }
}

/// For each variable, what is undefined when the function starts.
pub(super) fn own_initial_masks(db: &dyn Db, function: Function, versions: &Versions) -> Vec<Mask> {
    let mut masks = Vec::new();
    for it in &versions.variables {
        let is_unwritten = it.is_read && !it.escapes && starts_unwritten(db, function, it.variable);
        masks.push(if is_unwritten { full(it.variable.scalars) } else { 0 });
    }
    masks
}
