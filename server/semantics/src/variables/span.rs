//! Parts of a value, as runs of its scalars.

use rustc_hash::FxHashMap;

use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

/// Consecutive scalars of a value, counted in the order of its members and elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub first: u32,
    pub count: u32,
}

impl Span {
    /// The whole of any value.
    pub const ALL: Span = Span { first: 0, count: u32::MAX };

    pub fn one(index: u32) -> Span {
        Span { first: index, count: 1 }
    }

    pub fn end(self) -> u32 {
        self.first.saturating_add(self.count)
    }

    pub fn covers(self, other: Span) -> bool {
        self.first <= other.first && other.end() <= self.end()
    }

    /// What it shares with `part`, counted from the start of `part`.
    pub fn seen_from(self, part: Span) -> Option<Span> {
        let first = self.first.max(part.first);
        let end = self.end().min(part.end());
        if first < end {
            Some(Span { first: first - part.first, count: end - first })
        } else {
            None
        }
    }

    /// Takes it as a span of `part`, and counts it from the start of the whole.
    pub fn placed_in(self, part: Span) -> Span {
        let first = part.first.saturating_add(self.first);
        Span { first, count: self.count.min(part.end().saturating_sub(first)) }
    }
}

/// Finds the spans of the parts of types, and remembers their sizes.
#[derive(Default)]
pub(crate) struct Sizes {
    scalars: FxHashMap<Id, u32>,
    /// For each struct, where each member starts.
    starts: FxHashMap<Id, Vec<u32>>,
}

impl Sizes {
    /// The scalars of a type. An array of unknown length counts as one element, and an image or a
    /// pointer as one scalar.
    pub fn scalars(&mut self, ty: Ty<'_>) -> u32 {
        if ty.is_scalar() {
            return 1;
        }
        if let Some(&known) = self.scalars.get(&ty.id()) {
            return known;
        }
        ty.fold(&mut self.scalars, |ty, known| {
            let parts = ty.parts().map(|part| known[&part.id()]);
            let sum = parts.fold(0, u32::saturating_add);
            let repeats = if ty.is_struct() { 1 } else { ty.count().unwrap_or(1) };
            sum.saturating_mul(u32::try_from(repeats).unwrap_or(u32::MAX)).max(1)
        })
    }

    /// The scalars of the value that an operand names.
    pub fn scalars_at(&mut self, module: Module<'_>, arg: Arg<'_>) -> Option<u32> {
        Some(self.scalars(module.type_of(arg.id()?)?))
    }

    /// The type and the span of a member or an element, if the type has it for certain.
    pub fn child<'a>(&mut self, ty: Ty<'a>, index: u64) -> Option<(Ty<'a>, Span)> {
        if index >= ty.count()? || self.scalars(ty) == u32::MAX {
            return None;
        }
        let child = ty.child(index)?;
        let count = self.scalars(child);
        let first = match ty.is_struct() {
            true => self.member_starts(ty)[index as usize],
            false => index as u32 * count,
        };
        Some((child, Span { first, count }))
    }

    fn member_starts(&mut self, ty: Ty<'_>) -> &[u32] {
        if !self.starts.contains_key(&ty.id()) {
            let mut starts = Vec::new();
            let mut next = 0;
            for member in ty.members() {
                starts.push(next);
                next += member.map_or(0, |member| self.scalars(member));
            }
            self.starts.insert(ty.id(), starts);
        }
        &self.starts[&ty.id()]
    }

    /// The span that the literal indexes after a composite select in it.
    pub fn selected(&mut self, module: Module<'_>, composite: Arg<'_>) -> Option<Span> {
        let mut ty = module.type_of(composite.id()?)?;
        let mut span = Span::ALL;
        for index in composite.following() {
            let (child, part) = self.child(ty, index.word()?.into())?;
            ty = child;
            span = part.placed_in(span);
        }
        Some(span)
    }

    /// The operands of `OpCompositeConstruct`, each with the span that it fills.
    pub fn constituents(&mut self, module: Module<'_>, inst: &Inst) -> Vec<(Id, Span)> {
        let mut parts = Vec::new();
        let mut first = 0;
        for arg in inst.args_from(0) {
            let (Some(id), Some(count)) = (arg.id(), self.scalars_at(module, arg)) else { break };
            let span = Span { first, count };
            parts.push((id, span));
            first = span.end();
        }
        parts
    }

    /// For each component of `OpVectorShuffle`, the vector and the component that it comes from.
    pub fn shuffled(&mut self, module: Module<'_>, inst: &Inst) -> Option<Vec<Option<(Id, u32)>>> {
        let [first, second] = inst.args()?;
        let first_count = self.scalars_at(module, first)?;
        let source = |arg: Arg<'_>| match arg.word()? {
            u32::MAX => None,
            index if index < first_count => Some((first.id()?, index)),
            index => Some((second.id()?, index - first_count)),
        };
        Some(second.following().map(source).collect())
    }
}
