//! What a module and its target state about layout.

use spvasm_grammar::{AddressingModel, Decoration, Op, StorageClass};

use crate::decorations::Decorated;
use crate::module::Module;
use crate::target::DescriptorLayout;
use crate::types::Ty;

/// What a struct member's decorations say of the matrices in it, under any number of arrays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// Its `MatrixStride`.
    pub stride: Option<u64>,
    /// Whether it is `RowMajor`.
    pub is_row_major: bool,
}

impl MatrixLayout {
    /// Reads the decorations of one member.
    pub fn of(decorations: &[Decorated<'_>]) -> MatrixLayout {
        let stride = find(decorations, Decoration::MatrixStride).and_then(Decorated::word);
        MatrixLayout {
            stride: stride.map(u64::from),
            is_row_major: find(decorations, Decoration::RowMajor).is_some(),
        }
    }
}

fn find<'a>(decorations: &[Decorated<'a>], wanted: Decoration) -> Option<Decorated<'a>> {
    decorations.iter().copied().find(|found| found.decoration == wanted)
}

/// The `Offset` or `OffsetIdEXT` among the decorations of one member.
pub fn offset_decoration<'a>(decorations: &[Decorated<'a>]) -> Option<Decorated<'a>> {
    find(decorations, Decoration::Offset).or_else(|| find(decorations, Decoration::OffsetIdEXT))
}

/// The `ArrayStride` or `ArrayStrideIdEXT` of an array or a pointer.
pub fn stride_decoration(ty: Ty<'_>) -> Option<Decorated<'_>> {
    ty.module.decorations(ty.id()).find(|found| {
        matches!(found.decoration, Decoration::ArrayStride | Decoration::ArrayStrideIdEXT)
    })
}

/// The bytes of an offset or a stride, if they are known before specialization.
pub fn stated_bytes(module: Module<'_>, found: Decorated<'_>) -> Option<u64> {
    let parameter = found.parameter()?;
    if let Some(word) = parameter.word() {
        return Some(word.into());
    }
    let constant = module.def_of(parameter)?;
    if constant.op() == Op::ConstantSizeOfEXT {
        let descriptor = module.ty(constant.arg(0)?.id()?)?;
        return Some(descriptor_layout(descriptor)?.size.into());
    }
    module.int(parameter.id()?)
}

/// The size and alignment of a descriptor, if `OpSamplerImageAddressingModeNV` or a flag gives
/// them.
pub fn descriptor_layout(ty: Ty<'_>) -> Option<DescriptorLayout> {
    if let Some(size) = bindless_handle_size(ty) {
        return Some(DescriptorLayout { size, align: size });
    }
    let options = &ty.module.target().options;
    match ty.op() {
        Op::TypeSampler => options.sampler_descriptor_layout,
        Op::TypeImage => options.image_descriptor_layout,
        Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => options.buffer_descriptor_layout,
        Op::TypeTensorARM => options.tensor_descriptor_layout,
        _ => None,
    }
}

fn bindless_handle_size(ty: Ty<'_>) -> Option<u32> {
    if !matches!(ty.op(), Op::TypeSampler | Op::TypeImage | Op::TypeSampledImage) {
        return None;
    }
    let mode = ty.module.all(Op::SamplerImageAddressingModeNV).first()?;
    Some(mode.arg(0)?.word()? / 8)
}

/// The size of a pointer into a storage class: 4 under `Physical32` addressing, and otherwise 8.
pub fn pointer_size(module: Module<'_>, class: StorageClass) -> u64 {
    let memory_model = module.all(Op::MemoryModel).first();
    let addressing = memory_model.and_then(|inst| inst.arg(0)?.get::<AddressingModel>());
    let is_narrow = addressing == Some(AddressingModel::Physical32)
        && class != StorageClass::PhysicalStorageBuffer;
    if is_narrow { 4 } else { 8 }
}
