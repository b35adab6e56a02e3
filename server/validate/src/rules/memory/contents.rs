//! What a type holds at any depth, computed once for each type.

use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

/// The parts of a type that limit where it may be stored. What a pointer points to is no part of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    kinds: u16,
    /// The size of its largest scalar, in bytes.
    pub largest_scalar: u32,
}

pub(super) const BOOLEAN: u16 = 1;
pub(super) const RUNTIME_ARRAY: u16 = 1 << 1;
pub(super) const MATRIX: u16 = 1 << 2;
/// An image, a sampler or an acceleration structure.
pub(super) const HANDLE: u16 = 1 << 3;
pub(super) const COOPERATIVE_MATRIX: u16 = 1 << 4;
/// A vector of more than four components.
pub(super) const LONG_VECTOR: u16 = 1 << 5;
pub(super) const LOGICAL_POINTER: u16 = 1 << 6;
pub(super) const INT8: u16 = 1 << 7;
pub(super) const INT16: u16 = 1 << 8;
pub(super) const FLOAT16: u16 = 1 << 9;
/// `OpTypeVectorIdEXT`, which is also the cooperative vector.
pub(super) const VECTOR_BY_ID: u16 = 1 << 10;

impl Contents {
    pub fn has(self, kinds: u16) -> bool {
        self.kinds & kinds != 0
    }

    fn own(ty: Ty<'_>) -> Contents {
        let long = || if ty.lanes().is_some_and(|lanes| lanes > 4) { LONG_VECTOR } else { 0 };
        let (kinds, largest_scalar) = match ty.op() {
            Op::TypeInt | Op::TypeFloat => match ty.inst.arg(0).and_then(Arg::word).unwrap_or(0) {
                8 if ty.is_int() => (INT8, 1),
                16 if ty.is_int() => (INT16, 2),
                16 if ty.encoding().is_none() => (FLOAT16, 2),
                width => (0, width / 8),
            },
            Op::TypeBool => (BOOLEAN, 0),
            Op::TypeVector => (long(), 0),
            Op::TypeVectorIdEXT => (VECTOR_BY_ID | long(), 0),
            Op::TypeMatrix => (MATRIX, 0),
            Op::TypeRuntimeArray => (RUNTIME_ARRAY, 0),
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => (HANDLE, 0),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (COOPERATIVE_MATRIX, 0),
            _ if ty.storage() == Some(StorageClass::PhysicalStorageBuffer) => (0, 8),
            _ if ty.is_pointer() => (LOGICAL_POINTER, 0),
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

pub(super) fn contents<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Contents {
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
pub(super) fn is_block_array(ty: Ty<'_>) -> bool {
    ty.is_array() && ty.element().is_some_and(Ty::is_block)
}
