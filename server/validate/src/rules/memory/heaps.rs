//! Descriptor heaps.

use super::pointers::origin;
use crate::rules::prelude::*;

const BUFFER_POINTER: Pattern =
    pointer_in(&[StorageClass::Uniform, StorageClass::StorageBuffer], &ANY);

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypeBufferEXT], buffer_type),
    signature(&[Op::BufferPointerEXT], BUFFER_POINTER, &[POINTER]),
    check(&[Op::BufferPointerEXT], buffer_pointer),
    check(&[Op::ConstantSizeOfEXT], descriptor_size),
];

/// The heap that a variable is, if it is one.
pub(super) fn heap_of(cx: &Cx<'_>, variable: &Inst) -> Option<BuiltIn> {
    let built_in = cx.decoration(variable.result()?, Decoration::BuiltIn)?.get();
    built_in.filter(|&found| matches!(found, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
}

fn buffer_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, class) = inst.enumerant::<StorageClass>()?;
    let is_buffer = matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer);
    if !is_buffer {
        let message = format!("a buffer is in `Uniform` or `StorageBuffer`, not in `{class}`");
        return cx.error(code::STORAGE_CLASS, arg, message).emit_and_stop();
    }
    Ok(())
}

fn descriptor_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.expect_result(inst, &INT.bits(&[32, 64]))?;
    let arg = inst.required(0)?;
    match cx.named_type(arg)?.op() {
        Op::TypeBufferEXT
        | Op::TypeImage
        | Op::TypeSampler
        | Op::TypeAccelerationStructureKHR
        | Op::TypeTensorARM => Ok(()),
        _ => cx
            .wrong_type(arg, "the type of a descriptor")
            .help("that is a buffer, an image, a sampler, an acceleration structure or a tensor")
            .emit_and_stop(),
    }
}

fn buffer_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let buffer = inst.required(0)?;
    let variable = origin(cx, buffer).or_missing()?;
    if heap_of(cx, variable) != Some(BuiltIn::ResourceHeapEXT) {
        let message =
            format!("{} must point into the `ResourceHeapEXT` built-in", cx.show_arg(buffer));
        return cx
            .error(code::DESCRIPTOR_HEAP, buffer, message)
            .related(variable.name_place(), "it comes from here")
            .emit_and_stop();
    }
    Ok(())
}

/// A descriptor is loaded from its own kind of heap, or from a variable with a binding.
pub(super) fn loaded_descriptor<'a>(cx: &Cx<'a>, pointer: Arg<'a>, loaded: Ty<'a>) -> Checked {
    if !cx.is_vulkan() || !cx.has(Capability::DescriptorHeapEXT) {
        return Ok(());
    }
    let class = cx.value(pointer)?.storage().or_missing()?;
    if matches!(class, StorageClass::Function | StorageClass::Private) {
        return Ok(());
    }
    let (heap, vuid) = match loaded.op() {
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, standalone!("Result-11336")),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, standalone!("Result-11337")),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, standalone!("Result-11339")),
        _ => return Ok(()),
    };
    let variable = origin(cx, pointer).or_missing()?;
    if !variable.is_variable() {
        return Ok(());
    }
    let id = variable.result_id()?;
    let is_bound = cx.has_decoration(id, Decoration::DescriptorSet)
        || cx.has_decoration(id, Decoration::Binding);
    if !is_bound && heap_of(cx, variable) != Some(heap) {
        let message = format!(
            "{loaded} must be loaded from `{heap}` or from a binding, but {} is neither",
            cx.show(id)
        );
        return cx
            .error(code::DESCRIPTOR_HEAP, pointer, message)
            .vuid(vuid)
            .related(variable.name_place(), "the variable")
            .emit_and_stop();
    }
    Ok(())
}
