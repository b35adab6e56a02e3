//! Binds a job's resources.

use std::collections::BTreeMap;

use ash::vk;
use spvasm_job::{Error, Job, Kind, Resource, Slot};

use super::attempt::Attempt;
use super::gpu::Gpu;
use super::object::Object;
use super::resources::descriptor_type;

/// By set and binding.
type Bindings = BTreeMap<(u32, u32), vk::DescriptorSetLayoutBinding<'static>>;

/// Every set up to the last that the job uses.
#[derive(Default)]
pub struct Descriptors {
    pub set_layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
}

impl Descriptors {
    pub fn new(
        gpu: &Gpu,
        job: &Job,
        objects: &[Object],
        stages: vk::ShaderStageFlags,
    ) -> Result<Descriptors, Error> {
        let bindings = bindings(job, stages);
        let Some(&(last_set, _)) = bindings.keys().last() else {
            return Ok(Descriptors::default());
        };
        let mut set_layouts = Vec::new();
        for set in 0..=last_set {
            let of_set: Vec<_> =
                bindings.range((set, 0)..=(set, u32::MAX)).map(|(_, it)| *it).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&of_set);
            let layout = unsafe { gpu.device.create_descriptor_set_layout(&info, None) };
            set_layouts.push(layout.to("lay out the descriptors")?);
        }
        let sets = allocate(gpu, &bindings, &set_layouts)?;
        for (resource, object) in job.resources.iter().zip(objects) {
            if let Some(slot) = resource.slot {
                write(gpu, sets[slot.set as usize], slot, resource, object);
            }
        }
        Ok(Descriptors { set_layouts, sets })
    }
}

fn bindings(job: &Job, stages: vk::ShaderStageFlags) -> Bindings {
    let mut bindings = Bindings::new();
    for resource in &job.resources {
        let Some(slot) = resource.slot else { continue };
        let empty = vk::DescriptorSetLayoutBinding::default()
            .binding(slot.binding)
            .descriptor_type(descriptor_type(resource.kind))
            .stage_flags(stages);
        let binding = bindings.entry((slot.set, slot.binding)).or_insert(empty);
        binding.descriptor_count = binding.descriptor_count.max(slot.element + 1);
    }
    bindings
}

fn allocate(
    gpu: &Gpu,
    bindings: &Bindings,
    layouts: &[vk::DescriptorSetLayout],
) -> Result<Vec<vk::DescriptorSet>, Error> {
    const ACTION: &str = "allocate the descriptors";
    let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
        ty: binding.descriptor_type,
        descriptor_count: binding.descriptor_count,
    };
    let sizes: Vec<_> = bindings.values().map(size).collect();
    let info =
        vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
    let pool = unsafe { gpu.device.create_descriptor_pool(&info, None) }.to(ACTION)?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
    unsafe { gpu.device.allocate_descriptor_sets(&info) }.to(ACTION)
}

fn write(gpu: &Gpu, set: vk::DescriptorSet, slot: Slot, resource: &Resource, object: &Object) {
    // The buffer itself is whole words. `OpArrayLength` must not count the bytes that round it up,
    // but a driver may read a uniform buffer by words, and then misses a partial one.
    let range = match resource.kind {
        Kind::Uniform => resource.bytes.len().next_multiple_of(4),
        _ => resource.bytes.len(),
    };
    let buffer =
        [vk::DescriptorBufferInfo { buffer: object.buffer, offset: 0, range: range as u64 }];
    let image = [vk::DescriptorImageInfo {
        sampler: object.sampler,
        image_view: object.view,
        image_layout: vk::ImageLayout::GENERAL,
    }];
    let texels = [object.texels];
    // Vulkan reads only the one of the three that the descriptor's type calls for.
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(slot.binding)
        .dst_array_element(slot.element)
        .descriptor_type(descriptor_type(resource.kind))
        .buffer_info(&buffer)
        .image_info(&image)
        .texel_buffer_view(&texels);
    unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
}
