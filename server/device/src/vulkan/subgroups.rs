//! Holds a job's subgroups against what a device can do.

use ash::vk;
use spvasm_job::{Dispatch, Job, Stage};

use super::adapter::Adapter;
use super::gpu::Gpu;

type Sizes = vk::PhysicalDeviceSubgroupSizeControlProperties<'static>;

/// Says what the device lacks, as the rest of a sentence.
pub fn check(gpu: &Gpu, job: &Job) -> Result<(), String> {
    let adapter = &gpu.adapter;
    let is_compute = |dispatch: &&Dispatch| matches!(dispatch.stage, Stage::Compute);
    let dispatches = job.dispatches.iter().filter(is_compute);
    if let Some(size) = job.subgroup_size {
        let sizes = controlled_sizes(adapter, size)?;
        for dispatch in dispatches.clone() {
            check_count(dispatch, size, sizes.max_compute_workgroup_subgroups)?;
        }
    }
    if gpu.full_subgroups {
        if !has_size_control(adapter) {
            return Err("lacks `computeFullSubgroups`, which cooperative matrices need".into());
        }
        let usual = adapter.more::<vk::PhysicalDeviceSubgroupProperties>().subgroup_size;
        for dispatch in dispatches {
            check_full(dispatch, job.subgroup_size.unwrap_or(usual))?;
        }
    }
    Ok(())
}

fn has_size_control(adapter: &Adapter) -> bool {
    adapter.minor >= 3 || adapter.extensions.contains("VK_EXT_subgroup_size_control")
}

/// The sizes that can be required, if `size` is among them.
fn controlled_sizes(adapter: &Adapter, size: u32) -> Result<Sizes, String> {
    let sizes: Sizes = if has_size_control(adapter) { adapter.more() } else { Sizes::default() };
    if !sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE) {
        return Err("lacks `subgroupSizeControl`, which a required subgroup size needs".into());
    }
    let least = sizes.min_subgroup_size;
    let most = sizes.max_subgroup_size;
    if (least..=most).contains(&size) {
        Ok(sizes)
    } else if least == most {
        Err(format!("has subgroups of {least} only, not of {size}"))
    } else {
        Err(format!("has subgroups of {least} to {most}, not of {size}"))
    }
}

/// VUID-VkPipelineShaderStageCreateInfo-pNext-02756.
fn check_count(dispatch: &Dispatch, size: u32, most: u32) -> Result<(), String> {
    let invocations: u64 = dispatch.workgroup_size.into_iter().map(u64::from).product();
    let count = invocations.div_ceil(size.into());
    if count > most.into() {
        return Err(format!(
            "allows {most} subgroups in a workgroup (`maxComputeWorkgroupSubgroups`), and `{}` has \
             {count} of {size} invocations",
            dispatch.entry
        ));
    }
    Ok(())
}

/// VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770 asks for full subgroups, and those for a
/// workgroup whose width they divide.
fn check_full(dispatch: &Dispatch, size: u32) -> Result<(), String> {
    let [width, ..] = dispatch.workgroup_size;
    if !width.is_multiple_of(size) {
        return Err(format!(
            "has subgroups of {size}, which cooperative matrices need to be full, but the \
             workgroup of `{}` is {width} wide",
            dispatch.entry
        ));
    }
    Ok(())
}
