//! What a type holds at any depth, computed once for each type.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Db, Module, ModuleId};

use crate::rules::prelude::*;

/// The parts of a type that limit where it may be stored. What a pointer points to is no part of
/// it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Contents {
    /// The `HOLDS_` bits.
    kinds: u16,
    /// The size of its largest scalar, in bytes.
    pub largest_scalar: u32,
}

pub(crate) const HOLDS_BOOLEAN: u16 = 1;
pub(crate) const HOLDS_RUNTIME_ARRAY: u16 = 1 << 1;
pub(crate) const HOLDS_MATRIX: u16 = 1 << 2;
/// An image, a sampler or an acceleration structure.
pub(crate) const HOLDS_HANDLE: u16 = 1 << 3;
pub(crate) const HOLDS_COOPERATIVE_MATRIX: u16 = 1 << 4;
/// A vector of more than four components.
pub(crate) const HOLDS_LONG_VECTOR: u16 = 1 << 5;
pub(crate) const HOLDS_LOGICAL_POINTER: u16 = 1 << 6;
pub(crate) const HOLDS_INT8: u16 = 1 << 7;
pub(crate) const HOLDS_INT16: u16 = 1 << 8;
pub(crate) const HOLDS_FLOAT16: u16 = 1 << 9;
/// `OpTypeVectorIdEXT`, which is also the cooperative vector.
pub(crate) const HOLDS_VECTOR_BY_ID: u16 = 1 << 10;
/// An array whose length specialization gives.
pub(crate) const HOLDS_SPECIALIZED_ARRAY: u16 = 1 << 11;

impl Contents {
    pub fn has(self, kinds: u16) -> bool {
        self.kinds & kinds != 0
    }

    /// What a type is itself, whatever its parts hold.
    fn own(ty: Ty<'_>) -> Contents {
        let is_long = || ty.lanes().is_some_and(|lanes| lanes > 4);
        let kinds = match ty.op() {
            Op::TypeInt | Op::TypeFloat => return Contents::of_number(ty),
            Op::TypeBool => HOLDS_BOOLEAN,
            Op::TypeVector if is_long() => HOLDS_LONG_VECTOR,
            Op::TypeVector => 0,
            Op::TypeVectorIdEXT if is_long() => HOLDS_VECTOR_BY_ID | HOLDS_LONG_VECTOR,
            Op::TypeVectorIdEXT => HOLDS_VECTOR_BY_ID,
            Op::TypeMatrix => HOLDS_MATRIX,
            Op::TypeRuntimeArray => HOLDS_RUNTIME_ARRAY,
            Op::TypeArray if ty.is_specialized() => HOLDS_SPECIALIZED_ARRAY,
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => HOLDS_HANDLE,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => HOLDS_COOPERATIVE_MATRIX,
            _ if ty.storage() == Some(StorageClass::PhysicalStorageBuffer) => {
                return Contents { kinds: 0, largest_scalar: 8 };
            }
            _ if ty.is_pointer() => HOLDS_LOGICAL_POINTER,
            _ => 0,
        };
        Contents { kinds, largest_scalar: 0 }
    }

    fn of_number(ty: Ty<'_>) -> Contents {
        let width = ty.inst.arg(0).and_then(Arg::word).unwrap_or(0);
        let kinds = match width {
            8 if ty.is_int() => HOLDS_INT8,
            16 if ty.is_int() => HOLDS_INT16,
            16 if ty.encoding().is_none() => HOLDS_FLOAT16,
            _ => 0,
        };
        Contents { kinds, largest_scalar: width / 8 }
    }

    /// What a type holds, given what each of its parts does.
    fn from_parts(ty: Ty<'_>, known: &FxHashMap<Id, Contents>) -> Contents {
        let mut all = Contents::own(ty);
        for part in ty.parts() {
            all = all.with(known[&part.id()]);
        }
        all
    }

    fn with(self, part: Contents) -> Contents {
        Contents {
            kinds: self.kinds | part.kinds,
            largest_scalar: self.largest_scalar.max(part.largest_scalar),
        }
    }
}

pub(crate) fn contents<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Contents {
    match ty.op() {
        Op::TypeInt | Op::TypeFloat | Op::TypeBool => Contents::own(ty),
        Op::TypeVector => {
            let component = ty.element().map(Contents::own).unwrap_or_default();
            Contents::own(ty).with(component)
        }
        _ if ty.is_wide() => contents_of_wide(cx.db(), cx.id(), ty.id()),
        _ => cx.memo(|memo| ty.fold(memo, Contents::from_parts)),
    }
}

/// Every chunk that uses a wide struct shares this answer.
#[salsa::tracked(returns(copy))]
fn contents_of_wide(db: &dyn Db, module: ModuleId, ty: Id) -> Contents {
    match Module::new(db, module).ty(ty) {
        Some(ty) => ty.fold(&mut FxHashMap::default(), Contents::from_parts),
        None => Contents::default(),
    }
}

/// Whether a type is an array of blocks, each of which is a buffer of its own.
pub(crate) fn is_block_array(ty: Ty<'_>) -> bool {
    ty.is_array() && ty.element().is_some_and(Ty::is_block)
}

/// The struct itself if it is a block, or else one among its members. `spirv-val` takes either for
/// a buffer's block.
pub(crate) fn inner_block(ty: Ty<'_>) -> Option<Ty<'_>> {
    let mut pending = vec![ty];
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if ty.is_block() {
            return Some(ty);
        }
        for member in ty.members().flatten().filter(|member| member.is_struct()) {
            if seen.insert(member.id()) {
                pending.push(member);
            }
        }
    }
    None
}

/// Whether a type is a descriptor, which a heap can hold.
pub(crate) fn is_descriptor(ty: Ty<'_>) -> bool {
    matches!(
        ty.op(),
        Op::TypeSampler
            | Op::TypeImage
            | Op::TypeSampledImage
            | Op::TypeBufferEXT
            | Op::TypeAccelerationStructureKHR
            | Op::TypeTensorARM
    )
}
