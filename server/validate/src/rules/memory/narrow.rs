//! Where 8- and 16-bit numbers may be stored by a shader that cannot compute with them.

use Capability as C;
use StorageClass as S;

use super::contents::{self, contents};
use crate::rules::prelude::*;

/// The capabilities with which a storage class holds 8-bit and 16-bit numbers.
fn storage_capabilities(class: StorageClass) -> [Option<Capability>; 2] {
    match class {
        S::StorageBuffer | S::PhysicalStorageBuffer => {
            [Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess)]
        }
        S::Uniform => [
            Some(C::UniformAndStorageBuffer8BitAccess),
            Some(C::UniformAndStorageBuffer16BitAccess),
        ],
        S::PushConstant => [Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)],
        S::Workgroup => [
            Some(C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            Some(C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ],
        S::Input | S::Output => [None, Some(C::StorageInputOutput16)],
        _ => [None, None],
    }
}

/// The fewest bytes that a shader can access in a storage class.
pub(super) fn granule(cx: &Cx<'_>, class: StorageClass) -> u32 {
    let storage =
        if class == S::PhysicalStorageBuffer { [None, None] } else { storage_capabilities(class) };
    let mut sizes = storage.into_iter().zip([(C::Int8, 1), (C::Int16, 2)]);
    let found = sizes.find(|&(storage, (full, _))| {
        cx.has(full) || storage.is_some_and(|storage| cx.has(storage))
    });
    found.map_or(4, |(_, (_, bytes))| bytes)
}

/// The capabilities that a shader lacks to compute with all of a type.
fn lacking<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> impl Iterator<Item = Capability> {
    let held = if cx.has(C::Shader) { contents(cx, ty) } else { Default::default() };
    let kinds =
        [(contents::INT16, C::Int16), (contents::FLOAT16, C::Float16), (contents::INT8, C::Int8)];
    kinds
        .into_iter()
        .filter(move |&(kind, capability)| held.has(kind) && !cx.has(capability))
        .map(|row| row.1)
}

/// Requires that a variable's storage class can hold its type, which `arg` gives.
pub(super) fn allocation<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    class: StorageClass,
    ty: Ty<'a>,
) -> Option<()> {
    lacking(cx, ty).try_for_each(|full| {
        let is_half = full != C::Int8;
        let is_buffer = is_half
            && class == S::Uniform
            && cx.has_decoration(ty.unarrayed()?.id(), Decoration::BufferBlock);
        let storage = storage_capabilities(if is_buffer { S::StorageBuffer } else { class })
            [usize::from(is_half)];
        let any: Vec<Capability> = storage.into_iter().chain([full]).collect();
        cx.require(
            &any,
            arg,
            format_args!(
                "holding {} numbers in `{class}`",
                if is_half { "16-bit" } else { "8-bit" }
            ),
        )
    })
}

/// Requires that a type, which `arg` gives, can be moved by a copy, or by a load or a store of more than a matrix.
pub(super) fn bulk_move<'a>(cx: &Cx<'a>, arg: Arg<'a>, ty: Ty<'a>) -> Option<()> {
    lacking(cx, ty).try_for_each(|full| {
        cx.require(&[full], arg, format_args!("`{}` of {ty}", arg.inst().op()))
    })
}
