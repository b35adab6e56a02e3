//! The versions, capabilities and extensions that a target takes.

use spvasm_grammar::Capability as C;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Capability], capability),
    check(&[Op::Extension], extension),
    Rule::Module(version),
];

/// The capabilities that a version of a client API adds.
struct Added {
    since: Version,
    capabilities: &'static [Capability],
}

const fn since(major: u8, minor: u8, capabilities: &'static [Capability]) -> Added {
    Added { since: Version(major, minor), capabilities }
}

/// What each version of Vulkan adds without an extension.
#[rustfmt::skip]
const VULKAN: &[Added] = &[
    since(1, 0, &[
        C::Matrix, C::Shader, C::Geometry, C::Tessellation, C::Float16, C::Float64, C::Int64,
        C::Int64Atomics, C::Int16, C::Int8, C::TessellationPointSize, C::GeometryPointSize,
        C::ImageGatherExtended, C::StorageImageMultisample, C::UniformBufferArrayDynamicIndexing,
        C::SampledImageArrayDynamicIndexing, C::StorageBufferArrayDynamicIndexing,
        C::StorageImageArrayDynamicIndexing, C::ClipDistance, C::CullDistance, C::ImageCubeArray,
        C::SampleRateShading, C::InputAttachment, C::SparseResidency, C::MinLod, C::Sampled1D,
        C::Image1D, C::SampledCubeArray, C::SampledBuffer, C::ImageBuffer, C::ImageMSArray,
        C::StorageImageExtendedFormats, C::ImageQuery, C::DerivativeControl,
        C::InterpolationFunction, C::TransformFeedback, C::GeometryStreams, C::MultiViewport,
        C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat, C::Float8EXT,
        C::BFloat16TypeKHR, C::PushConstantBanksNV,
    ]),
    since(1, 1, &[
        C::GroupNonUniform, C::GroupNonUniformVote, C::GroupNonUniformArithmetic,
        C::GroupNonUniformBallot, C::GroupNonUniformShuffle, C::GroupNonUniformShuffleRelative,
        C::GroupNonUniformClustered, C::GroupNonUniformQuad, C::DrawParameters,
        C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess,
        C::StoragePushConstant16, C::StorageInputOutput16, C::DeviceGroup, C::MultiView,
        C::VariablePointersStorageBuffer, C::VariablePointers,
    ]),
    since(1, 2, &[
        C::ShaderLayer, C::ShaderViewportIndex, C::StorageBuffer8BitAccess,
        C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8, C::DenormPreserve,
        C::DenormFlushToZero, C::SignedZeroInfNanPreserve, C::RoundingModeRTE, C::RoundingModeRTZ,
        C::ShaderNonUniform, C::RuntimeDescriptorArray, C::InputAttachmentArrayDynamicIndexing,
        C::UniformTexelBufferArrayDynamicIndexing, C::StorageTexelBufferArrayDynamicIndexing,
        C::UniformBufferArrayNonUniformIndexing, C::SampledImageArrayNonUniformIndexing,
        C::StorageBufferArrayNonUniformIndexing, C::StorageImageArrayNonUniformIndexing,
        C::InputAttachmentArrayNonUniformIndexing, C::UniformTexelBufferArrayNonUniformIndexing,
        C::StorageTexelBufferArrayNonUniformIndexing, C::VulkanMemoryModel,
        C::VulkanMemoryModelDeviceScope, C::PhysicalStorageBufferAddresses,
    ]),
    since(1, 3, &[
        C::DemoteToHelperInvocation, C::DotProductInputAll, C::DotProductInput4x8Bit,
        C::DotProductInput4x8BitPacked, C::DotProduct,
    ]),
    since(1, 4, &[C::FloatControls2, C::GroupNonUniformRotateKHR, C::ExpectAssumeKHR]),
];

/// What each version of OpenCL adds. The embedded profile lacks `Int64`.
#[rustfmt::skip]
const OPENCL: &[Added] = &[
    since(1, 2, &[
        C::Addresses, C::Linkage, C::Kernel, C::Vector16, C::Float16Buffer, C::Float16, C::Float64,
        C::Int64, C::Int16, C::Int8, C::ImageBasic,
    ]),
    since(2, 0, &[C::Pipes, C::Groups, C::DeviceEnqueue, C::GenericPointer]),
    since(2, 2, &[C::SubgroupDispatch, C::PipeStorage]),
];

/// What each version of OpenCL adds for a module with `ImageBasic`.
const OPENCL_IMAGES: &[Added] = &[
    since(1, 2, &[C::LiteralSampler, C::Sampled1D, C::Image1D, C::SampledBuffer, C::ImageBuffer]),
    since(2, 0, &[C::ImageReadWrite]),
];

/// The SPIR-V that an extension builds on, if that is later than 1.0.
fn base_version(extension: &str) -> Option<Version> {
    match extension {
        "SPV_KHR_vulkan_memory_model" | "SPV_QCOM_cooperative_matrix_conversion" => {
            Some(Version(1, 3))
        }
        "SPV_EXT_mesh_shader"
        | "SPV_EXT_shader_invocation_reorder"
        | "SPV_KHR_workgroup_memory_explicit_layout"
        | "SPV_NV_cluster_acceleration_structure"
        | "SPV_NV_linear_swept_spheres"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_QCOM_image_processing"
        | "SPV_QCOM_image_processing2" => Some(Version(1, 4)),
        _ => None,
    }
}

/// Whether a module's target takes a capability without an extension.
pub fn takes_capability(module: spvasm_semantics::Module<'_>, capability: Capability) -> bool {
    let env = module.target().env;
    let has_images = module.features().capabilities.contains(&Capability::ImageBasic);
    let has = |table: &[Added]| {
        let mut in_target = table.iter().filter(|added| added.since <= env.api_version);
        in_target.any(|added| added.capabilities.contains(&capability))
    };
    match env.api {
        Api::Vulkan => has(VULKAN),
        Api::OpenClEmbedded if capability == Capability::Int64 => false,
        Api::OpenCl | Api::OpenClEmbedded => has(OPENCL) || (has_images && has(OPENCL_IMAGES)),
        Api::Universal | Api::OpenGl => true,
    }
}

fn capability<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, capability) = inst.enumerant::<Capability>()?;
    if takes_capability(cx.module, capability) {
        return opencl_image_order(cx, arg, capability);
    }
    let row = cx.grammar().kind(Kind::Capability).valued(capability.0).or_missing()?;
    let extensions = row.needs.extensions;
    if cx.features.is_incomplete || extensions.iter().any(|name| cx.has_extension(name)) {
        return Ok(());
    }

    let env = cx.target.env;
    let api = match env.api {
        Api::Vulkan => "Vulkan",
        Api::OpenClEmbedded if capability == Capability::Int64 => "embedded OpenCL",
        _ => "OpenCL",
    };
    let name = cx.show_arg(arg);
    let mut message = format!("{api} {} does not take the capability {name}", env.api_version);
    if !extensions.is_empty() {
        message += &format!(" without the extension {}", either(extensions));
    }
    let is_unchecked = env.name == "vulkan1.1spv1.4";
    let mut error = cx
        .error(code::UNSUPPORTED_CAPABILITY, arg, message)
        .tolerated_if(is_unchecked, departures::CAPABILITIES_OF_VULKAN_1_1_SPIRV_1_4)
        .by_target();
    if let Some(extension) = extensions.first() {
        error = error.remedy(Remedy::Extension(extension));
    }
    error.emit_and_stop()
}

/// In OpenCL, the other capabilities for images must come after `ImageBasic`.
fn opencl_image_order(cx: &Cx<'_>, arg: Arg<'_>, capability: Capability) -> Checked {
    let is_for_images = OPENCL_IMAGES.iter().any(|added| added.capabilities.contains(&capability));
    if !cx.target.is_opencl() || !is_for_images {
        return Ok(());
    }
    for earlier in cx.all(Op::Capability).iter().take_while(|&other| other != arg.inst()) {
        if let Some((_, Capability::ImageBasic)) = earlier.find() {
            return Ok(());
        }
    }
    let message = format!("OpenCL takes the capability `{capability}` only after `ImageBasic`");
    cx.error(code::UNSUPPORTED_CAPABILITY, arg, message).by_target().emit_and_stop()
}

fn extension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    if let Some(needed) = base_version(name)
        && cx.target.version < needed
    {
        let message = format!("`{name}` needs SPIR-V {needed}");
        return cx.error(code::VERSION, arg, message).by_version().emit_and_stop();
    }
    Ok(())
}

fn version(cx: &Cx<'_>) -> Checked {
    let version = cx.target.version;
    let newest = cx.target.env.spirv;
    if !(Version(1, 0)..=newest).contains(&version) {
        let first = cx.code().next().or_missing()?;
        let taken = if newest == Version(1, 0) {
            "only 1.0".to_owned()
        } else {
            format!("1.0 to {newest}")
        };
        let message = format!("the module is SPIR-V {version}, but its target takes {taken}");
        cx.error(code::VERSION, first, message).by_target().emit();
    }
    Ok(())
}
