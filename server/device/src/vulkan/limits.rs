//! Holds a job against a device's limits, which drivers do not check.

use ash::vk::{self, DescriptorType as Descriptor, FormatFeatureFlags as Feature};
use spvasm_job::{Dim, Dispatch, Image, Job, Kind, Resource, Stage};

use super::adapter::Adapter;
use super::drawing;
use super::limit::within;
use super::resources::descriptor_type;

/// Says what the device lacks, as the rest of a sentence.
pub fn check(adapter: &Adapter, job: &Job) -> Result<(), String> {
    for each in &job.dispatches {
        dispatch(adapter, job, each)?;
    }
    for each in &job.resources {
        resource(adapter, each)?;
    }
    descriptors(&adapter.properties.limits, job)
}

fn dispatch(adapter: &Adapter, job: &Job, dispatch: &Dispatch) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    let entry = format!("`{}`", dispatch.entry);
    let push = dispatch.push.len() as u64;
    let unit = "bytes of push constants";
    within(push, limits.max_push_constants_size, "maxPushConstantsSize", unit, &entry)?;
    match &dispatch.stage {
        Stage::Compute => workgroups(limits, dispatch, &entry),
        Stage::Fragment(frame) => drawing::frame(adapter, job, frame, &entry),
        Stage::Kernel(_) | Stage::Vertex(_) => {
            Err(format!("runs only compute and fragment shaders, and {entry} is neither"))
        }
    }
}

fn workgroups(
    limits: &vk::PhysicalDeviceLimits,
    dispatch: &Dispatch,
    entry: &str,
) -> Result<(), String> {
    for (index, axis) in ["x", "y", "z"].into_iter().enumerate() {
        let limit = limits.max_compute_work_group_count[index];
        let unit = format!("workgroups in {axis}");
        within(dispatch.groups[index].into(), limit, "maxComputeWorkGroupCount", &unit, entry)?;

        let limit = limits.max_compute_work_group_size[index];
        let unit = format!("invocations in a workgroup's {axis}");
        let side = dispatch.workgroup_size[index].into();
        within(side, limit, "maxComputeWorkGroupSize", &unit, entry)?;
    }
    let invocations = dispatch.workgroup_size.into_iter().map(u64::from).product();
    let limit = limits.max_compute_work_group_invocations;
    let unit = "invocations in a workgroup";
    within(invocations, limit, "maxComputeWorkGroupInvocations", unit, entry)?;

    let limit = limits.max_compute_shared_memory_size;
    let unit = "bytes of workgroup memory";
    within(dispatch.workgroup_memory, limit, "maxComputeSharedMemorySize", unit, entry)
}

fn resource(adapter: &Adapter, resource: &Resource) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    let user = format!("`{}`", resource.name);
    let size = resource.bytes.len() as u64;
    let Some(slot) = resource.slot else { return Ok(()) };
    let sets = u64::from(slot.set) + 1;
    let limit = limits.max_bound_descriptor_sets;
    within(sets, limit, "maxBoundDescriptorSets", "descriptor sets", "the module")?;
    match resource.kind {
        Kind::Storage => {
            let limit = limits.max_storage_buffer_range;
            within(size, limit, "maxStorageBufferRange", "bytes in a storage buffer", &user)
        }
        Kind::Uniform => {
            let limit = limits.max_uniform_buffer_range;
            within(size, limit, "maxUniformBufferRange", "bytes in a uniform buffer", &user)
        }
        Kind::Image(shape, sampler) => {
            image(adapter, &shape, &user)?;
            drawing::texture(adapter, resource, &shape, &user)?;
            sampler.map_or(Ok(()), |sampler| drawing::sampler(adapter, &sampler, &user))
        }
        Kind::Sampler(sampler) => drawing::sampler(adapter, &sampler, &user),
    }
}

fn image(adapter: &Adapter, image: &Image, user: &str) -> Result<(), String> {
    let limits = &adapter.properties.limits;
    let (limit, name, axes) = match image.dim {
        Dim::Buffer => (limits.max_texel_buffer_elements, "maxTexelBufferElements", 1),
        Dim::D1 => (limits.max_image_dimension1_d, "maxImageDimension1D", 1),
        Dim::D2 | Dim::Subpass => (limits.max_image_dimension2_d, "maxImageDimension2D", 2),
        Dim::Cube => (limits.max_image_dimension_cube, "maxImageDimensionCube", 2),
        Dim::D3 => (limits.max_image_dimension3_d, "maxImageDimension3D", 3),
    };
    let (sides, layers) = image.size.split_at(axes);
    for &side in sides {
        within(side.into(), limit, name, "texels on a side", user)?;
    }
    for &count in layers {
        within(count.into(), limits.max_image_array_layers, "maxImageArrayLayers", "layers", user)?;
    }

    let format = vk::Format::from_raw(image.format);
    let offered =
        unsafe { adapter.instance.get_physical_device_format_properties(adapter.handle, format) };
    let (offered, needed) = match (image.dim, image.storage) {
        (Dim::Buffer, true) => (offered.buffer_features, Feature::STORAGE_TEXEL_BUFFER),
        (Dim::Buffer, false) => (offered.buffer_features, Feature::UNIFORM_TEXEL_BUFFER),
        (_, true) => (offered.optimal_tiling_features, Feature::STORAGE_IMAGE),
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
    let bound = job.resources.iter().filter(|resource| resource.slot.is_some());
    let all: Vec<Descriptor> = bound.map(|resource| descriptor_type(resource.kind)).collect();
    for (types, limit, name) in counted {
        let count = all.iter().filter(|ty| types.contains(ty)).count() as u64;
        let name = format!("maxPerStageDescriptor{name}");
        within(count, limit, &name, "descriptors of a kind", "the module")?;
    }
    Ok(())
}
