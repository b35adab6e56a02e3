//! Descriptor heaps, and bindless handles to images and samplers.

use super::pointers::origin;
use crate::rules::prelude::*;

const BUFFER_POINTER: Pattern =
    pointer_in(&[StorageClass::Uniform, StorageClass::StorageBuffer], &ANY);
const HANDLE: Pattern = any_of(&[INT.bits(&[32, 64]), INT32.lanes(&[2])]);

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypeBufferEXT], buffer_type),
    signature(&[Op::BufferPointerEXT], BUFFER_POINTER, &[POINTER]),
    check(&[Op::BufferPointerEXT], buffer_pointer),
    check(&[Op::ConstantSizeOfEXT], descriptor_size),
    advice(
        &[Op::ConvertUToImageNV, Op::ConvertHandleToImageINTEL],
        opaque(Op::TypeImage),
        &[HANDLE],
    ),
    advice(
        &[Op::ConvertUToSamplerNV, Op::ConvertHandleToSamplerINTEL],
        opaque(Op::TypeSampler),
        &[HANDLE],
    ),
    advice(
        &[Op::ConvertUToSampledImageNV, Op::ConvertHandleToSampledImageINTEL],
        opaque(Op::TypeSampledImage),
        &[HANDLE],
    ),
    advice(&[Op::ConvertImageToUNV], HANDLE, &[opaque(Op::TypeImage)]),
    advice(&[Op::ConvertSamplerToUNV], HANDLE, &[opaque(Op::TypeSampler)]),
    advice(&[Op::ConvertSampledImageToUNV], HANDLE, &[opaque(Op::TypeSampledImage)]),
];

/// The heap that a variable is, if it is one.
pub(super) fn heap_of(cx: &Cx<'_>, variable: &Inst) -> Option<BuiltIn> {
    let built_in = cx.decoration(variable.result()?, Decoration::BuiltIn)?.get();
    built_in.filter(|&found| matches!(found, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
}

fn buffer_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (arg, class) = inst.find::<StorageClass>()?;
    let is_buffer = matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer);
    ensure!(
        cx,
        is_buffer,
        code::STORAGE_CLASS,
        arg,
        "a buffer is in `Uniform` or `StorageBuffer`, not in `{class}`"
    );
    Some(())
}

fn descriptor_size<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.expect_result(inst, &INT.bits(&[32, 64]))?;
    let arg = inst.arg(0)?;
    match cx.named_type(arg)?.op() {
        Op::TypeBufferEXT
        | Op::TypeImage
        | Op::TypeSampler
        | Op::TypeAccelerationStructureKHR
        | Op::TypeTensorARM => Some(()),
        _ => cx
            .wrong_type(arg, "the type of a descriptor")
            .help("that is a buffer, an image, a sampler, an acceleration structure or a tensor")
            .stop(),
    }
}

fn buffer_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let buffer = inst.arg(0)?;
    let variable = origin(cx, buffer)?;
    if heap_of(cx, variable) != Some(BuiltIn::ResourceHeapEXT) {
        let message =
            format!("{} must point into the `ResourceHeapEXT` built-in", cx.show_arg(buffer));
        return cx
            .error(code::DESCRIPTOR_HEAP, buffer, message)
            .related(variable.name_place(), "it comes from here")
            .stop();
    }
    Some(())
}

/// A descriptor is loaded from its own kind of heap, or from a variable with a binding.
pub(super) fn loaded_descriptor<'a>(cx: &Cx<'a>, pointer: Arg<'a>, loaded: Ty<'a>) -> Option<()> {
    if !cx.is_vulkan() || !cx.has(Capability::DescriptorHeapEXT) {
        return Some(());
    }
    if matches!(cx.value(pointer)?.storage()?, StorageClass::Function | StorageClass::Private) {
        return Some(());
    }
    let (heap, vuid) = match loaded.op() {
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, standalone!("Result-11336")),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, standalone!("Result-11337")),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, standalone!("Result-11339")),
        _ => return Some(()),
    };
    let variable = origin(cx, pointer).filter(|def| def.is_variable())?;
    let id = variable.result()?;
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
            .stop();
    }
    Some(())
}
