//! Where 8- and 16-bit numbers may be stored by a shader that cannot compute with them.

use crate::rules::prelude::*;
use crate::rules::types::contents::{HOLDS_FLOAT16, HOLDS_INT8, HOLDS_INT16, contents};

/// The capability with which a storage class holds 8-bit numbers.
pub(super) fn storage_of_8_bits(class: StorageClass) -> Option<Capability> {
    match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
            Some(Capability::StorageBuffer8BitAccess)
        }
        StorageClass::Uniform => Some(Capability::UniformAndStorageBuffer8BitAccess),
        StorageClass::PushConstant => Some(Capability::StoragePushConstant8),
        StorageClass::Workgroup => Some(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR),
        _ => None,
    }
}

/// The capability with which a storage class holds 16-bit numbers.
pub(super) fn storage_of_16_bits(class: StorageClass) -> Option<Capability> {
    match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
            Some(Capability::StorageBuffer16BitAccess)
        }
        StorageClass::Uniform => Some(Capability::UniformAndStorageBuffer16BitAccess),
        StorageClass::PushConstant => Some(Capability::StoragePushConstant16),
        StorageClass::Workgroup => Some(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR),
        StorageClass::Input | StorageClass::Output => Some(Capability::StorageInputOutput16),
        _ => None,
    }
}

/// The fewest bytes that a shader can access in a storage class.
pub(super) fn smallest_access(cx: &Cx<'_>, class: StorageClass) -> u32 {
    let has_storage = |storage: Option<Capability>| {
        class != StorageClass::PhysicalStorageBuffer && storage.is_some_and(|it| cx.has(it))
    };
    if cx.has(Capability::Int8) || has_storage(storage_of_8_bits(class)) {
        1
    } else if cx.has(Capability::Int16) || has_storage(storage_of_16_bits(class)) {
        2
    } else {
        4
    }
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
    for arithmetic in lacking(cx, ty) {
        let is_buffer_block = class == StorageClass::Uniform
            && cx.has_decoration(ty.unarrayed().or_poisoned()?.id(), Decoration::BufferBlock);
        let counts_as = if is_buffer_block { StorageClass::StorageBuffer } else { class };
        let is_byte = arithmetic == Capability::Int8;
        let storage =
            if is_byte { storage_of_8_bits(counts_as) } else { storage_of_16_bits(counts_as) };
        let bits = if is_byte { 8 } else { 16 };
        let what = format_args!("holding {bits}-bit numbers in `{class}`");
        match storage {
            Some(storage) => cx.require(&[storage, arithmetic], arg, what)?,
            None => cx.require(&[arithmetic], arg, what)?,
        }
    }
    Ok(())
}

/// Requires that a type, which `arg` gives, can be moved whole: by `OpCopyMemory`, or by loading or
/// storing an array or a struct.
pub(super) fn bulk_move<'a>(cx: &Cx<'a>, arg: Arg<'a>, ty: Ty<'a>) -> Checked {
    for arithmetic in lacking(cx, ty) {
        cx.require(&[arithmetic], arg, format_args!("`{}` of {ty}", arg.inst().op()))?;
    }
    Ok(())
}
