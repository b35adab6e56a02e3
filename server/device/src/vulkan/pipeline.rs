//! Binds a job's resources, and compiles its entry points.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::CString;
use std::ops::BitOr;

use ash::vk;
use spvasm_job::{Dispatch, Error, Job, Stage};

use super::graphics::{self, Target};
use super::resources::{Object, descriptor_type};
use super::{Attempt, Gpu};

pub struct Pipelines {
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
    /// The stages that run, each of which sees every descriptor and the push constants.
    pub stages: vk::ShaderStageFlags,
    by_entry: BTreeMap<(vk::ShaderStageFlags, String), Pipeline>,
}

/// A compiled entry point.
pub struct Pipeline {
    pub handle: vk::Pipeline,
    /// What it draws into, if it is a fragment shader.
    pub target: Option<Target>,
}

impl Pipelines {
    pub fn of(&self, dispatch: &Dispatch) -> &Pipeline {
        &self.by_entry[&(stage_of(dispatch), dispatch.entry.clone())]
    }
}

fn stage_of(dispatch: &Dispatch) -> vk::ShaderStageFlags {
    match dispatch.stage {
        Stage::Fragment(_) => vk::ShaderStageFlags::FRAGMENT,
        _ => vk::ShaderStageFlags::COMPUTE,
    }
}

pub fn create(gpu: &Gpu, job: &Job, objects: &[Object]) -> Result<Pipelines, Error> {
    let stages = job.dispatches.iter().map(stage_of).fold(Default::default(), BitOr::bitor);
    let (set_layouts, sets) = descriptor_sets(gpu, job, stages)?;
    bind(gpu, job, objects, &sets);
    let push_size =
        job.dispatches.iter().map(|it| it.push.len() as u32).max().filter(|&size| size > 0);
    let push = push_size.map(|size| vk::PushConstantRange { stage_flags: stages, offset: 0, size });
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&set_layouts)
        .push_constant_ranges(push.as_slice());
    let layout =
        unsafe { gpu.device.create_pipeline_layout(&info, None) }.to("lay out the pipeline")?;

    let info = vk::ShaderModuleCreateInfo::default().code(&job.words);
    let module = unsafe { gpu.device.create_shader_module(&info, None) }.to("load the module")?;
    let mut by_entry = BTreeMap::new();
    for dispatch in &job.dispatches {
        if let Entry::Vacant(entry) = by_entry.entry((stage_of(dispatch), dispatch.entry.clone())) {
            entry.insert(compile(gpu, job, objects, module, layout, dispatch)?);
        }
    }
    Ok(Pipelines { layout, sets, stages, by_entry })
}

fn descriptor_sets(
    gpu: &Gpu,
    job: &Job,
    stages: vk::ShaderStageFlags,
) -> Result<(Vec<vk::DescriptorSetLayout>, Vec<vk::DescriptorSet>), Error> {
    let mut bindings = BTreeMap::new();
    for (resource, slot) in job.resources.iter().filter_map(|it| Some((it, it.slot?))) {
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(slot.binding)
            .descriptor_type(descriptor_type(resource.kind))
            .stage_flags(stages);
        let binding = bindings.entry((slot.set, slot.binding)).or_insert(binding);
        binding.descriptor_count = binding.descriptor_count.max(slot.element + 1);
    }
    let Some(&(last_set, _)) = bindings.keys().last() else { return Ok(Default::default()) };
    let layouts = (0..=last_set).map(|set| {
        let of_set: Vec<_> =
            bindings.range((set, 0)..=(set, u32::MAX)).map(|(_, binding)| *binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&of_set);
        unsafe { gpu.device.create_descriptor_set_layout(&info, None) }
            .to("lay out the descriptors")
    });
    let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
    let size = |it: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
        ty: it.descriptor_type,
        descriptor_count: it.descriptor_count,
    };
    let sizes: Vec<_> = bindings.values().map(size).collect();
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
    let pool =
        unsafe { gpu.device.create_descriptor_pool(&info, None) }.to("allocate the descriptors")?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let sets =
        unsafe { gpu.device.allocate_descriptor_sets(&info) }.to("allocate the descriptors")?;
    Ok((layouts, sets))
}

fn bind(gpu: &Gpu, job: &Job, objects: &[Object], sets: &[vk::DescriptorSet]) {
    for (resource, object) in job.resources.iter().zip(objects) {
        let Some(slot) = resource.slot else { continue };
        // The buffer is rounded up to whole words, which `OpArrayLength` must not count.
        let buffer = [vk::DescriptorBufferInfo {
            buffer: object.buffer,
            offset: 0,
            range: resource.bytes.len() as u64,
        }];
        let image_layout = vk::ImageLayout::GENERAL;
        let image = [vk::DescriptorImageInfo {
            sampler: object.sampler,
            image_view: object.view,
            image_layout,
        }];
        let texels = [object.texels];
        // Vulkan reads only the one of the three that the descriptor's type calls for.
        let write = vk::WriteDescriptorSet::default()
            .dst_set(sets[slot.set as usize])
            .dst_binding(slot.binding)
            .dst_array_element(slot.element)
            .descriptor_type(descriptor_type(resource.kind))
            .buffer_info(&buffer)
            .image_info(&image)
            .texel_buffer_view(&texels);
        unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
    }
}

fn compile(
    gpu: &Gpu,
    job: &Job,
    objects: &[Object],
    module: vk::ShaderModule,
    layout: vk::PipelineLayout,
    dispatch: &Dispatch,
) -> Result<Pipeline, Error> {
    let mut entries = Vec::new();
    let mut data = Vec::new();
    for (constant_id, bytes) in &job.specialization {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *constant_id,
            offset: data.len() as u32,
            size: bytes.len(),
        });
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(8), 0);
    }
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let name = CString::new(&*dispatch.entry).unwrap_or_default();
    let mut stage = vk::PipelineShaderStageCreateInfo::default()
        .stage(stage_of(dispatch))
        .module(module)
        .name(&name)
        .specialization_info(&specialization);
    let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
    if let Some(size) = job.subgroup_size {
        required.required_subgroup_size = size;
        stage = stage.push_next(&mut required);
    }
    let action = format!("compile `{}`", dispatch.entry);
    if let Stage::Fragment(frame) = &dispatch.stage {
        let target = Target::new(gpu, job, frame, objects)?;
        let handle = graphics::compile(gpu, frame, &target, stage, layout).to(&action)?;
        return Ok(Pipeline { handle, target: Some(target) });
    }
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    let made =
        unsafe { gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
    let handle = made.map_err(|(_, result)| result).to(&action)?[0];
    Ok(Pipeline { handle, target: None })
}
