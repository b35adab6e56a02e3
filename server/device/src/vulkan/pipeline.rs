//! Compiles a job's entry points.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::CString;
use std::ops::BitOr;

use ash::vk;
use spvasm_job::{Dispatch, Error, Job, Stage};

use super::attempt::Attempt;
use super::descriptors::Descriptors;
use super::gpu::Gpu;
use super::graphics::{self, Target};
use super::object::Object;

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
    let Descriptors { set_layouts, sets } = Descriptors::new(gpu, job, objects, stages)?;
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
    if gpu.full_subgroups && matches!(dispatch.stage, Stage::Compute) {
        stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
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
