//! Holds a job against a device's limits, which drivers do not check.

use ash::vk::{self, DescriptorType as Descriptor, FormatFeatureFlags as Feature};
use spvasm_job::{Dim, Image, Job, Kind, Resource, Stage};

use super::resources::descriptor_type;
use super::{Adapter, drawing};

/// Says what the device lacks, as the rest of a sentence.
pub fn check(adapter: &Adapter, job: &Job) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    for dispatch in &job.dispatches {
        let entry = format!("`{}`", dispatch.entry);
        let push = dispatch.push.len() as u64;
        let unit = "bytes of push constants";
        within(push, limits.max_push_constants_size, "maxPushConstantsSize", unit, &entry)?;
        match &dispatch.stage {
            Stage::Compute => {}
            Stage::Fragment(frame) => {
                drawing::frame(adapter, job, frame, &entry)?;
                continue;
            }
            Stage::Kernel(_) | Stage::Vertex(_) => {
                return Err(format!(
                    "runs only compute and fragment shaders, and {entry} is neither"
                ));
            }
        }
        for (at, axis) in ["x", "y", "z"].into_iter().enumerate() {
            let count = limits.max_compute_work_group_count[at];
            let size = limits.max_compute_work_group_size[at];
            within(
                dispatch.groups[at].into(),
                count,
                "maxComputeWorkGroupCount",
                &format!("workgroups in {axis}"),
                &entry,
            )?;
            let unit = format!("invocations in a workgroup's {axis}");
            within(
                dispatch.workgroup_size[at].into(),
                size,
                "maxComputeWorkGroupSize",
                &unit,
                &entry,
            )?;
        }
        let invocations = dispatch.workgroup_size.iter().map(|&it| u64::from(it)).product();
        for (wanted, limit, name, unit) in [
            (
                invocations,
                limits.max_compute_work_group_invocations,
                "maxComputeWorkGroupInvocations",
                "invocations in a workgroup",
            ),
            (
                dispatch.workgroup_memory,
                limits.max_compute_shared_memory_size,
                "maxComputeSharedMemorySize",
                "bytes of workgroup memory",
            ),
        ] {
            within(wanted, limit, name, unit, &entry)?;
        }
    }
    job.resources.iter().try_for_each(|it| resource(adapter, it))?;
    descriptors(limits, job)?;
    job.subgroup_size.map_or(Ok(()), |size| subgroup_size(adapter, size))
}

pub fn within(wanted: u64, limit: u32, name: &str, unit: &str, user: &str) -> Result<(), String> {
    if wanted <= limit.into() {
        Ok(())
    } else {
        Err(format!("allows {limit} {unit} (`{name}`), and {user} has {wanted}"))
    }
}

fn resource(adapter: &Adapter, resource: &Resource) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    let user = format!("`{}`", resource.name);
    let size = resource.bytes.len() as u64;
    let Some(slot) = resource.slot else { return Ok(()) };
    within(
        u64::from(slot.set) + 1,
        limits.max_bound_descriptor_sets,
        "maxBoundDescriptorSets",
        "descriptor sets",
        "the module",
    )?;
    match resource.kind {
        Kind::Storage => within(
            size,
            limits.max_storage_buffer_range,
            "maxStorageBufferRange",
            "bytes in a storage buffer",
            &user,
        ),
        Kind::Uniform => within(
            size,
            limits.max_uniform_buffer_range,
            "maxUniformBufferRange",
            "bytes in a uniform buffer",
            &user,
        ),
        Kind::Image(shape, sampler) => {
            image(adapter, &shape, sampler.is_some_and(|it| it.is_linear()), &user)?;
            drawing::texture(adapter, resource, &shape, &user)?;
            sampler.map_or(Ok(()), |sampler| drawing::sampler(adapter, &sampler, &user))
        }
        Kind::Sampler(sampler) => drawing::sampler(adapter, &sampler, &user),
    }
}

fn image(adapter: &Adapter, image: &Image, linear: bool, user: &str) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    let (limit, name, axes) = match image.dim {
        Dim::Buffer => (limits.max_texel_buffer_elements, "maxTexelBufferElements", 1),
        Dim::D1 => (limits.max_image_dimension1_d, "maxImageDimension1D", 1),
        Dim::D2 | Dim::Subpass => (limits.max_image_dimension2_d, "maxImageDimension2D", 2),
        Dim::Cube => (limits.max_image_dimension_cube, "maxImageDimensionCube", 2),
        Dim::D3 => (limits.max_image_dimension3_d, "maxImageDimension3D", 3),
    };
    let (sides, layers) = image.size.split_at(axes);
    sides
        .iter()
        .try_for_each(|&side| within(side.into(), limit, name, "texels on a side", user))?;
    layers.iter().try_for_each(|&it| {
        within(it.into(), limits.max_image_array_layers, "maxImageArrayLayers", "layers", user)
    })?;

    let format = vk::Format::from_raw(image.format);
    let offered =
        unsafe { adapter.instance.get_physical_device_format_properties(adapter.handle, format) };
    let (offered, needed) = match (image.dim, image.storage) {
        (Dim::Buffer, true) => (offered.buffer_features, Feature::STORAGE_TEXEL_BUFFER),
        (Dim::Buffer, false) => (offered.buffer_features, Feature::UNIFORM_TEXEL_BUFFER),
        (_, true) => (offered.optimal_tiling_features, Feature::STORAGE_IMAGE),
        (_, false) if linear => {
            (offered.optimal_tiling_features, Feature::SAMPLED_IMAGE_FILTER_LINEAR)
        }
        (_, false) => (offered.optimal_tiling_features, Feature::SAMPLED_IMAGE),
    };
    if offered.contains(needed) {
        Ok(())
    } else {
        Err(format!("lacks `{needed:?}` for the format `{format:?}`, which {user} needs"))
    }
}

fn descriptors(limits: &vk::PhysicalDeviceLimits, job: &Job) -> Result<(), String> {
    let counted: [(&[Descriptor], u32, &str); 5] = [
        (
            &[Descriptor::STORAGE_BUFFER],
            limits.max_per_stage_descriptor_storage_buffers,
            "StorageBuffers",
        ),
        (
            &[Descriptor::UNIFORM_BUFFER],
            limits.max_per_stage_descriptor_uniform_buffers,
            "UniformBuffers",
        ),
        (
            &[Descriptor::SAMPLER, Descriptor::COMBINED_IMAGE_SAMPLER],
            limits.max_per_stage_descriptor_samplers,
            "Samplers",
        ),
        (
            &[Descriptor::STORAGE_IMAGE, Descriptor::STORAGE_TEXEL_BUFFER],
            limits.max_per_stage_descriptor_storage_images,
            "StorageImages",
        ),
        (
            &[
                Descriptor::SAMPLED_IMAGE,
                Descriptor::COMBINED_IMAGE_SAMPLER,
                Descriptor::UNIFORM_TEXEL_BUFFER,
            ],
            limits.max_per_stage_descriptor_sampled_images,
            "SampledImages",
        ),
    ];
    counted.into_iter().try_for_each(|(types, limit, name)| {
        let count = job
            .resources
            .iter()
            .filter(|it| it.slot.is_some() && types.contains(&descriptor_type(it.kind)))
            .count();
        within(
            count as u64,
            limit,
            &format!("maxPerStageDescriptor{name}"),
            "descriptors of a kind",
            "the module",
        )
    })
}

fn subgroup_size(adapter: &Adapter, size: u32) -> Result<(), String> {
    let known = adapter.minor >= 3 || adapter.extensions.contains("VK_EXT_subgroup_size_control");
    let sizes = known.then(|| adapter.more::<vk::PhysicalDeviceSubgroupSizeControlProperties>());
    let Some(sizes) =
        sizes.filter(|it| it.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE))
    else {
        return Err("lacks `subgroupSizeControl`, which a required subgroup size needs".into());
    };
    match (sizes.min_subgroup_size, sizes.max_subgroup_size) {
        (min, max) if (min..=max).contains(&size) => Ok(()),
        (min, max) if min == max => Err(format!("has subgroups of {min} only, not of {size}")),
        (min, max) => Err(format!("has subgroups of {min} to {max}, not of {size}")),
    }
}
