//! The capabilities that an index into an array of descriptors needs.

use spvasm_grammar::Capability as C;

use crate::rules::prelude::*;
use crate::rules::values::sources::is_constant_expression;

pub(super) const RULES: &[Rule] = &[Rule::When(
    |cx| cx.is_vulkan(),
    &[check(&[Op::AccessChain, Op::InBoundsAccessChain], index)],
)];

/// What one kind of descriptor needs. Each VUID has its capability's name and a number.
struct Indexing {
    dynamic: Capability,
    dynamic_vuid: u32,
    non_uniform: Capability,
}

/// The VUIDs of the non-uniform capabilities are in the same order as the others, this much later.
const TO_NON_UNIFORM_VUID: u32 = 7;

#[rustfmt::skip]
fn indexing(class: StorageClass, element: Ty<'_>) -> Option<Indexing> {
    let needs = |dynamic, dynamic_vuid, non_uniform| Some(Indexing { dynamic, dynamic_vuid, non_uniform });
    if class == StorageClass::Uniform && element.block_kind() == Some(Decoration::Block) {
        return needs(C::UniformBufferArrayDynamicIndexing, 10127, C::UniformBufferArrayNonUniformIndexing);
    }
    if element.is_block() {
        return needs(C::StorageBufferArrayDynamicIndexing, 10129, C::StorageBufferArrayNonUniformIndexing);
    }
    let (dim, sampled) = match element.op() {
        Op::TypeSampler => (Dim::_2D, 1),
        _ => element.image().map(|image| (image.dim, image.sampled))?,
    };
    match (dim, sampled) {
        (Dim::SubpassData, _) => needs(C::InputAttachmentArrayDynamicIndexing, 10131, C::InputAttachmentArrayNonUniformIndexing),
        (Dim::Buffer, 1) => needs(C::UniformTexelBufferArrayDynamicIndexing, 10132, C::UniformTexelBufferArrayNonUniformIndexing),
        (Dim::Buffer, _) => needs(C::StorageTexelBufferArrayDynamicIndexing, 10133, C::StorageTexelBufferArrayNonUniformIndexing),
        (_, 1) => needs(C::SampledImageArrayDynamicIndexing, 10128, C::SampledImageArrayNonUniformIndexing),
        _ => needs(C::StorageImageArrayDynamicIndexing, 10130, C::StorageImageArrayNonUniformIndexing),
    }
}

fn index<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [base, index] = inst.required_args()?;
    if cx.definition(index)?.is_constant() {
        return Ok(());
    }
    let variable = cx.definition(base)?;
    let class = variable.variable_class().or_missing()?;
    if !matches!(
        class,
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant
    ) {
        return Ok(());
    }
    let array = cx.variable_type(variable).filter(|ty| ty.is_array()).or_missing()?;
    let needs = indexing(class, array.element().or_poisoned()?).or_missing()?;
    if cx.has(needs.non_uniform) || is_constant_expression(cx, index) {
        return Ok(());
    }
    let is_non_uniform = cx.has_decoration(inst.result_id()?, Decoration::NonUniform)
        || cx.has_decoration(index.required_id()?, Decoration::NonUniform);
    if is_non_uniform {
        let needed = needs.non_uniform;
        let what = format!("a `NonUniform` index into {}", cx.show_arg(base));
        let error = cx.capability_error(&[needed], index, what).or_missing()?;
        let number = needs.dynamic_vuid + TO_NON_UNIFORM_VUID;
        return error
            .into_warning(code::NON_UNIFORM_INDEXING)
            .vuid(format!("VUID-RuntimeSpirv-{needed}-{number}"))
            .defined(base)
            .emit_and_stop();
    }
    let needed = needs.dynamic;
    let error =
        cx.capability_error(&[needed], index, "a computed index into an array of descriptors");
    error
        .or_missing()?
        .into_warning(code::DYNAMIC_INDEXING)
        .vuid(format!("VUID-StandaloneSpirv-{needed}-{}", needs.dynamic_vuid))
        .defined(base)
        .emit_and_stop()
}
