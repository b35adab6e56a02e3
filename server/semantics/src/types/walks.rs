//! Walks over the parts of types. None recurses, and none follows a pointer.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::ty::Ty;
use crate::names::Id;

/// A step of [`Ty::fold`].
#[derive(Clone, Copy)]
enum Visit<'a> {
    /// Its parts are yet to be looked at.
    Enter(Ty<'a>),
    /// Its parts have their values.
    Leave(Ty<'a>),
}

impl<'a> Ty<'a> {
    /// Its members or its element, the poisoned ones aside. A pointer has no parts.
    pub fn parts(self) -> impl Iterator<Item = Ty<'a>> {
        self.members().flatten().chain(self.element())
    }

    /// The first type that passes `test`, among itself and all its [`parts`](Self::parts) at any depth.
    pub fn find(self, mut test: impl FnMut(Ty<'a>) -> bool) -> Option<Ty<'a>> {
        let mut pending: SmallVec<[Ty<'a>; 8]> = smallvec![self];
        let mut seen_structs = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if test(ty) {
                return Some(ty);
            }
            for part in ty.parts() {
                let is_repeated = part.is_struct() && !seen_structs.insert(part.id());
                if !is_repeated {
                    pending.push(part);
                }
            }
        }
        None
    }

    /// Walks two types side by side, and gives each pair of unequal parts that `are_alike` refuses.
    ///
    /// It goes on into the members or the elements of a pair that is accepted.
    pub fn differences(
        self,
        other: Ty<'a>,
        are_alike: impl Fn(Ty<'a>, Ty<'a>) -> bool,
    ) -> impl Iterator<Item = (Ty<'a>, Ty<'a>)> {
        let mut pending = vec![(self, other)];
        let mut seen = FxHashSet::default();
        let parts = |ty: Ty<'a>| ty.members().chain([ty.element()]);
        std::iter::from_fn(move || {
            while let Some((one, other)) = pending.pop() {
                if one == other {
                    continue;
                }
                let is_new = seen.insert((one.id(), other.id()));
                if !is_new {
                    continue;
                }
                if !are_alike(one, other) {
                    return Some((one, other));
                }
                for (own_part, other_part) in parts(one).zip(parts(other)) {
                    pending.extend(own_part.zip(other_part));
                }
            }
            None
        })
    }

    /// Computes something of a type from that of its [`parts`](Self::parts), once for each type.
    ///
    /// When `compute` is called, `memo` holds the value of each part.
    pub fn fold<T: Clone>(
        self,
        memo: &mut FxHashMap<Id, T>,
        mut compute: impl FnMut(Ty<'a>, &FxHashMap<Id, T>) -> T,
    ) -> T {
        let mut pending: SmallVec<[Visit<'a>; 8]> = smallvec![Visit::Enter(self)];
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter(ty) if memo.contains_key(&ty.id()) => {}
                Visit::Enter(ty) => {
                    pending.push(Visit::Leave(ty));
                    pending.extend(ty.parts().map(Visit::Enter));
                }
                Visit::Leave(ty) => {
                    let value = compute(ty, memo);
                    memo.insert(ty.id(), value);
                }
            }
        }
        memo[&self.id()].clone()
    }
}
