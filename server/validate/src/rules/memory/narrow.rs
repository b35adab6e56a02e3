//! Where 8- and 16-bit numbers may be stored by a shader that cannot compute with them.

use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_FLOAT16, HOLDS_INT8, HOLDS_INT16, contents};

/// The capabilities with which a storage class holds 8-bit and 16-bit numbers.
fn storage_capabilities(class: StorageClass) -> [Option<Capability>; 2] {
    match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
            [Some(Capability::StorageBuffer8BitAccess), Some(Capability::StorageBuffer16BitAccess)]
        }
        StorageClass::Uniform => [
            Some(Capability::UniformAndStorageBuffer8BitAccess),
            Some(Capability::UniformAndStorageBuffer16BitAccess),
        ],
        StorageClass::PushConstant => {
            [Some(Capability::StoragePushConstant8), Some(Capability::StoragePushConstant16)]
        }
        StorageClass::Workgroup => [
            Some(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            Some(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ],
        StorageClass::Input | StorageClass::Output => {
            [None, Some(Capability::StorageInputOutput16)]
        }
        _ => [None, None],
    }
}

/// The fewest bytes that a shader can access in a storage class.
pub(super) fn granule(cx: &Cx<'_>, class: StorageClass) -> u32 {
    let storage = if class == StorageClass::PhysicalStorageBuffer {
        [None, None]
    } else {
        storage_capabilities(class)
    };
    let mut sizes = storage.into_iter().zip([(Capability::Int8, 1), (Capability::Int16, 2)]);
    let found = sizes.find(|&(storage, (full, _))| {
        cx.has(full) || storage.is_some_and(|storage| cx.has(storage))
    });
    found.map_or(4, |(_, (_, bytes))| bytes)
}

/// The capabilities that a shader lacks to compute with all of a type.
fn lacking<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> impl Iterator<Item = Capability> {
    let held = if cx.has(Capability::Shader) { contents(cx, ty) } else { Default::default() };
    let kinds = [
        (HOLDS_INT16, Capability::Int16),
        (HOLDS_FLOAT16, Capability::Float16),
        (HOLDS_INT8, Capability::Int8),
    ];
    kinds
        .into_iter()
        .filter(move |&(kind, capability)| held.has(kind) && !cx.has(capability))
        .map(|(_, capability)| capability)
}

/// Requires that a variable's storage class can hold its type, which `arg` gives.
pub(super) fn allocation<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    class: StorageClass,
    ty: Ty<'a>,
) -> Checked {
    for full in lacking(cx, ty) {
        let is_storage_buffer = class == StorageClass::Uniform
            && cx.has_decoration(ty.unarrayed().or_poisoned()?.id(), Decoration::BufferBlock);
        let [for_8_bits, for_16_bits] = storage_capabilities(if is_storage_buffer {
            StorageClass::StorageBuffer
        } else {
            class
        });
        let (storage, bits) =
            if full == Capability::Int8 { (for_8_bits, 8) } else { (for_16_bits, 16) };
        let what = format_args!("holding {bits}-bit numbers in `{class}`");
        match storage {
            Some(storage) => cx.require(&[storage, full], arg, what)?,
            None => cx.require(&[full], arg, what)?,
        }
    }
    Ok(())
}

/// Requires that a type, which `arg` gives, can be moved by a copy, or by a load or a store of more
/// than a matrix.
pub(super) fn bulk_move<'a>(cx: &Cx<'a>, arg: Arg<'a>, ty: Ty<'a>) -> Checked {
    for full in lacking(cx, ty) {
        cx.require(&[full], arg, format_args!("`{}` of {ty}", arg.inst().op()))?;
    }
    Ok(())
}
