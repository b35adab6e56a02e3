//! What a type holds at any depth, computed once for each type.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::prelude::*;

/// The parts of a type that limit where it may be stored. What a pointer points to is no part of
/// it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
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

impl Contents {
    pub fn has(self, kinds: u16) -> bool {
        self.kinds & kinds != 0
    }

    fn own(ty: Ty<'_>) -> Contents {
        let long = || if ty.lanes().is_some_and(|lanes| lanes > 4) { HOLDS_LONG_VECTOR } else { 0 };
        let (kinds, largest_scalar) = match ty.op() {
            Op::TypeInt | Op::TypeFloat => match ty.inst.arg(0).and_then(Arg::word).unwrap_or(0) {
                8 if ty.is_int() => (HOLDS_INT8, 1),
                16 if ty.is_int() => (HOLDS_INT16, 2),
                16 if ty.encoding().is_none() => (HOLDS_FLOAT16, 2),
                width => (0, width / 8),
            },
            Op::TypeBool => (HOLDS_BOOLEAN, 0),
            Op::TypeVector => (long(), 0),
            Op::TypeVectorIdEXT => (HOLDS_VECTOR_BY_ID | long(), 0),
            Op::TypeMatrix => (HOLDS_MATRIX, 0),
            Op::TypeRuntimeArray => (HOLDS_RUNTIME_ARRAY, 0),
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => (HOLDS_HANDLE, 0),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                (HOLDS_COOPERATIVE_MATRIX, 0)
            }
            _ if ty.storage() == Some(StorageClass::PhysicalStorageBuffer) => (0, 8),
            _ if ty.is_pointer() => (HOLDS_LOGICAL_POINTER, 0),
            _ => (0, 0),
        };
        Contents { kinds, largest_scalar }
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
            Contents::own(ty).with(ty.element().map(Contents::own).unwrap_or_default())
        }
        _ => cx.memo(|memo: &mut FxHashMap<Id, Contents>| {
            ty.fold(memo, |ty, known| {
                ty.parts().fold(Contents::own(ty), |all, part| all.with(known[&part.id()]))
            })
        }),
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
    matches!(ty.op(), Op::TypeSampler | Op::TypeImage | Op::TypeSampledImage | Op::TypeBufferEXT)
        || matches!(ty.op(), Op::TypeAccelerationStructureKHR | Op::TypeTensorARM)
}
