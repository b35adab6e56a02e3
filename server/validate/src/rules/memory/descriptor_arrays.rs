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

const UNIFORM_BUFFERS: Indexing = Indexing {
    dynamic: C::UniformBufferArrayDynamicIndexing,
    dynamic_vuid: 10127,
    non_uniform: C::UniformBufferArrayNonUniformIndexing,
};
const SAMPLED_IMAGES: Indexing = Indexing {
    dynamic: C::SampledImageArrayDynamicIndexing,
    dynamic_vuid: 10128,
    non_uniform: C::SampledImageArrayNonUniformIndexing,
};
const STORAGE_BUFFERS: Indexing = Indexing {
    dynamic: C::StorageBufferArrayDynamicIndexing,
    dynamic_vuid: 10129,
    non_uniform: C::StorageBufferArrayNonUniformIndexing,
};
const STORAGE_IMAGES: Indexing = Indexing {
    dynamic: C::StorageImageArrayDynamicIndexing,
    dynamic_vuid: 10130,
    non_uniform: C::StorageImageArrayNonUniformIndexing,
};
const INPUT_ATTACHMENTS: Indexing = Indexing {
    dynamic: C::InputAttachmentArrayDynamicIndexing,
    dynamic_vuid: 10131,
    non_uniform: C::InputAttachmentArrayNonUniformIndexing,
};
const UNIFORM_TEXEL_BUFFERS: Indexing = Indexing {
    dynamic: C::UniformTexelBufferArrayDynamicIndexing,
    dynamic_vuid: 10132,
    non_uniform: C::UniformTexelBufferArrayNonUniformIndexing,
};
const STORAGE_TEXEL_BUFFERS: Indexing = Indexing {
    dynamic: C::StorageTexelBufferArrayDynamicIndexing,
    dynamic_vuid: 10133,
    non_uniform: C::StorageTexelBufferArrayNonUniformIndexing,
};

fn indexing(class: StorageClass, element: Ty<'_>) -> Option<Indexing> {
    if class == StorageClass::Uniform && element.block_kind() == Some(Decoration::Block) {
        return Some(UNIFORM_BUFFERS);
    }
    if element.is_block() {
        return Some(STORAGE_BUFFERS);
    }
    if element.op() == Op::TypeSampler {
        return Some(SAMPLED_IMAGES);
    }
    let image = element.image()?;
    let is_sampled = image.sampled == 1;
    Some(match image.dim {
        Dim::SubpassData => INPUT_ATTACHMENTS,
        Dim::Buffer if is_sampled => UNIFORM_TEXEL_BUFFERS,
        Dim::Buffer => STORAGE_TEXEL_BUFFERS,
        _ if is_sampled => SAMPLED_IMAGES,
        _ => STORAGE_IMAGES,
    })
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
