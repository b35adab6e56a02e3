//! `Coherent`, `Volatile` and `NonReadable`, which are for storage images and storage buffers.

use super::wording::{stray, subject};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Variable], qualified_members)];

const NEEDED: &str = "a storage image or a storage buffer";

/// Whether a variable or a parameter is a storage image, a storage buffer or a tensor.
fn is_storage<'a>(cx: &Cx<'a>, declaration: &'a Inst) -> Checked<bool> {
    let class = cx.type_of_result(declaration)?.storage().or_missing()?;
    if matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) {
        return Ok(true);
    }
    let held = cx.variable_type(declaration).or_missing()?.without_arrays().or_poisoned()?;
    Ok(match held.op() {
        Op::TypeImage => {
            let image = held.image().or_poisoned()?;
            image.sampled != 1 && image.dim != Dim::SubpassData
        }
        Op::TypeTensorARM => true,
        // The qualifier of a variable that holds an address is about the buffer there.
        Op::TypePointer => held.storage() == Some(StorageClass::PhysicalStorageBuffer),
        _ => class == StorageClass::Uniform && held.block_kind() == Some(Decoration::BufferBlock),
    })
}

/// The rule of these decorations on an id.
pub(super) fn memory_qualifier<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if found.member.is_some() || is_storage(cx, target)? {
        return Ok(());
    }
    // Vulkan and the demotion to a helper ask for it on some built-ins.
    let is_builtin = cx.has_decoration(target.result_id()?, Decoration::BuiltIn);
    if found.decoration == Decoration::Volatile && is_builtin {
        return Ok(());
    }
    stray(cx, code::MEMORY_QUALIFIER, target, found, NEEDED)
}

fn qualified_members<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    // A private variable may be a copy of a buffer's struct.
    let class = inst.variable_class().or_missing()?;
    if matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Input) {
        return Ok(());
    }
    let held = cx.variable_type(inst).or_poisoned()?.without_arrays().or_poisoned()?;
    if !held.is_struct() || is_storage(cx, inst)? {
        return Ok(());
    }
    let is_qualifier = |found: &Decorated<'_>| {
        matches!(
            found.decoration,
            Decoration::Coherent | Decoration::Volatile | Decoration::NonReadable
        )
    };
    let found = cx.decorations(held.id()).find(is_qualifier).or_missing()?;
    let message = format!(
        "`{}` is for {NEEDED}, but {} holds {} in `{class}`",
        found.decoration,
        cx.show(inst.result_id()?),
        subject(cx, held.id(), found.member)
    );
    cx.warning(code::MEMORY_QUALIFIER, found.arg, message)
        .section("SPIR-V, Decoration")
        .declared(inst)
        .emit_and_stop()
}
