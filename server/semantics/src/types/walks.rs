//! Walks over the parts of types. None recurses, and none follows a pointer.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use spvasm_grammar::Op;

use super::ty::Ty;
use crate::db::{Db, ModuleId};
use crate::module::Module;
use crate::names::Id;

/// The structs that are nested deeper than the first one that breaks the limit.
///
/// That one has the error. Walks end at the others, or each would go all the way down.
#[salsa::tracked]
fn overnested_structs(db: &dyn Db, id: ModuleId) -> FxHashSet<Id> {
    let module = Module::new(db, id);
    let first_too_deep = module.target().options.limits.struct_depth.saturating_add(1);
    let mut depths = FxHashMap::<Id, u32>::default();
    for inst in module.all(Op::TypeStruct) {
        let Some(id) = inst.result() else { continue };
        let inner_depths = inst.uses().filter_map(|(_, member)| depths.get(&member));
        let depth = inner_depths.max().unwrap_or(&0) + 1;
        depths.insert(id, depth);
    }
    depths.retain(|_, depth| *depth > first_too_deep);
    depths.into_keys().collect()
}

const FEW_MEMBERS: usize = 256;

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
    ///
    /// A member that holds a struct which is nested past the limit counts as poisoned.
    pub fn parts(self) -> impl Iterator<Item = Ty<'a>> {
        self.members().flatten().filter(|member| !member.is_overnested()).chain(self.element())
    }

    fn is_overnested(self) -> bool {
        self.is_struct()
            && overnested_structs(self.module.db(), self.module.id()).contains(&self.id())
    }

    /// Whether it is a struct of so many members that what is learnt of it is worth a query.
    pub fn is_wide(self) -> bool {
        self.members().len() > FEW_MEMBERS
    }

    /// The first type that passes `test`, among itself and all its [`parts`](Self::parts) at any
    /// depth.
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
