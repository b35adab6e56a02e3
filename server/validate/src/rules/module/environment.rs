//! The versions, capabilities and extensions that a target takes.

use spvasm_grammar::Capability as C;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Capability], capability),
    check(&[Op::Extension], extension),
    Rule::Module(version),
];

/// What each version of Vulkan adds without an extension.
#[rustfmt::skip]
const VULKAN: &[(Version, &[Capability])] = &[
    (Version(1, 0), &[
        C::Matrix, C::Shader, C::Geometry, C::Tessellation, C::Float16, C::Float64, C::Int64,
        C::Int64Atomics, C::Int16,
        C::Int8, C::TessellationPointSize, C::GeometryPointSize, C::ImageGatherExtended,
        C::StorageImageMultisample,
        C::UniformBufferArrayDynamicIndexing, C::SampledImageArrayDynamicIndexing,
        C::StorageBufferArrayDynamicIndexing,
        C::StorageImageArrayDynamicIndexing, C::ClipDistance, C::CullDistance, C::ImageCubeArray,
        C::SampleRateShading,
        C::InputAttachment, C::SparseResidency, C::MinLod, C::Sampled1D, C::Image1D,
        C::SampledCubeArray,
        C::SampledBuffer, C::ImageBuffer, C::ImageMSArray, C::StorageImageExtendedFormats,
        C::ImageQuery,
        C::DerivativeControl, C::InterpolationFunction, C::TransformFeedback, C::GeometryStreams,
        C::MultiViewport,
        C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat, C::Float8EXT,
        C::BFloat16TypeKHR,
        C::PushConstantBanksNV,
    ]),
    (Version(1, 1), &[
        C::GroupNonUniform, C::GroupNonUniformVote, C::GroupNonUniformArithmetic,
        C::GroupNonUniformBallot,
        C::GroupNonUniformShuffle, C::GroupNonUniformShuffleRelative, C::GroupNonUniformClustered,
        C::GroupNonUniformQuad, C::DrawParameters, C::StorageBuffer16BitAccess,
        C::UniformAndStorageBuffer16BitAccess,
        C::StoragePushConstant16, C::StorageInputOutput16, C::DeviceGroup, C::MultiView,
        C::VariablePointersStorageBuffer, C::VariablePointers,
    ]),
    (Version(1, 2), &[
        C::ShaderLayer, C::ShaderViewportIndex, C::StorageBuffer8BitAccess,
        C::UniformAndStorageBuffer8BitAccess,
        C::StoragePushConstant8, C::DenormPreserve, C::DenormFlushToZero,
        C::SignedZeroInfNanPreserve,
        C::RoundingModeRTE, C::RoundingModeRTZ, C::ShaderNonUniform, C::RuntimeDescriptorArray,
        C::InputAttachmentArrayDynamicIndexing, C::UniformTexelBufferArrayDynamicIndexing,
        C::StorageTexelBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing,
        C::SampledImageArrayNonUniformIndexing, C::StorageBufferArrayNonUniformIndexing,
        C::StorageImageArrayNonUniformIndexing, C::InputAttachmentArrayNonUniformIndexing,
        C::UniformTexelBufferArrayNonUniformIndexing, C::StorageTexelBufferArrayNonUniformIndexing,
        C::VulkanMemoryModel, C::VulkanMemoryModelDeviceScope, C::PhysicalStorageBufferAddresses,
    ]),
    (Version(1, 3), &[
        C::DemoteToHelperInvocation, C::DotProductInputAll, C::DotProductInput4x8Bit,
        C::DotProductInput4x8BitPacked,
        C::DotProduct,
    ]),
    (Version(1, 4), &[C::FloatControls2, C::GroupNonUniformRotateKHR, C::ExpectAssumeKHR]),
];

/// What each version of OpenCL adds. The embedded profile lacks `Int64`.
#[rustfmt::skip]
const OPENCL: &[(Version, &[Capability])] = &[
    (Version(1, 2), &[
        C::Addresses, C::Linkage, C::Kernel, C::Vector16, C::Float16Buffer, C::Float16, C::Float64,
        C::Int64, C::Int16,
        C::Int8, C::ImageBasic,
    ]),
    (Version(2, 0), &[C::Pipes, C::Groups, C::DeviceEnqueue, C::GenericPointer]),
    (Version(2, 2), &[C::SubgroupDispatch, C::PipeStorage]),
];

/// What each version of OpenCL adds for a module with `ImageBasic`.
const OPENCL_IMAGES: &[(Version, &[Capability])] = &[
    (
        Version(1, 2),
        &[
            Capability::LiteralSampler,
            Capability::Sampled1D,
            Capability::Image1D,
            Capability::SampledBuffer,
            Capability::ImageBuffer,
        ],
    ),
    (Version(2, 0), &[Capability::ImageReadWrite]),
];

/// The extensions that build on a later SPIR-V than 1.0, with its minor version.
const LATE_EXTENSIONS: &[(&str, u8)] = &[
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_QCOM_cooperative_matrix_conversion", 3),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_EXT_shader_invocation_reorder", 4),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

/// Whether a module's target takes a capability without an extension.
pub fn takes_capability(module: spvasm_semantics::Module<'_>, capability: Capability) -> bool {
    let env = module.target().env;
    let has_images = module.features().capabilities.contains(&Capability::ImageBasic);
    let has = |table: &[(Version, &[Capability])]| {
        table.iter().any(|(since, added)| *since <= env.api_version && added.contains(&capability))
    };
    match env.api {
        Api::Vulkan => has(VULKAN),
        Api::OpenClEmbedded if capability == Capability::Int64 => false,
        Api::OpenCl | Api::OpenClEmbedded => has(OPENCL) || has_images && has(OPENCL_IMAGES),
        Api::Universal | Api::OpenGl => true,
    }
}

fn capability<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, capability) = inst.enumerant::<Capability>()?;
    let env = cx.target.env;
    let is_core = takes_capability(cx.module, capability);
    if is_core
        && cx.target.is_opencl()
        && OPENCL_IMAGES.iter().any(|(_, added)| added.contains(&capability))
    {
        let mut earlier =
            cx.all(Op::Capability).iter().take_while(|&other| other != inst).filter_map(Inst::find);
        if !earlier.any(|(_, declared)| Capability::ImageBasic == declared) {
            let message =
                format!("OpenCL takes the capability `{capability}` only after `ImageBasic`");
            return cx
                .error(code::UNSUPPORTED_CAPABILITY, arg, message)
                .by_target()
                .emit_and_stop();
        }
    }
    let api = match env.api {
        Api::Vulkan => "Vulkan",
        Api::OpenClEmbedded if capability == Capability::Int64 => "embedded OpenCL",
        _ => "OpenCL",
    };
    let extensions =
        cx.grammar().kind(Kind::Capability).valued(capability.0).or_missing()?.needs.extensions;
    if is_core || cx.features.is_incomplete || extensions.iter().any(|name| cx.has_extension(name))
    {
        return Ok(());
    }
    let unless = if extensions.is_empty() {
        String::new()
    } else {
        format!(" without the extension {}", either(extensions))
    };
    let message = format!(
        "{api} {} does not take the capability {}{unless}",
        env.api_version,
        cx.show_arg(arg)
    );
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

fn extension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    let Some(&(_, minor)) =
        LATE_EXTENSIONS.iter().find(|&&(late, minor)| late == name && !cx.since(minor))
    else {
        return Ok(());
    };
    cx.error(code::VERSION, arg, format!("`{name}` needs SPIR-V 1.{minor}"))
        .by_version()
        .emit_and_stop()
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
