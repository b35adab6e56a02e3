//! Makes the buffers, images and samplers of a job.

use ash::vk::{self, BufferUsageFlags as Usage, DescriptorType};
use spvasm_job::{Dim, Error, Image, Kind, Resource};

use super::attempt::Attempt;
use super::gpu::{Gpu, ON_DEVICE};
use super::images::{image, image_usage, sampler};
use super::object::Object;

pub fn descriptor_type(kind: Kind) -> DescriptorType {
    match kind {
        Kind::Storage => DescriptorType::STORAGE_BUFFER,
        Kind::Uniform => DescriptorType::UNIFORM_BUFFER,
        Kind::Sampler(_) => DescriptorType::SAMPLER,
        Kind::Image(Image { dim: Dim::Buffer, storage: true, .. }, _) => {
            DescriptorType::STORAGE_TEXEL_BUFFER
        }
        Kind::Image(Image { dim: Dim::Buffer, .. }, _) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        Kind::Image(Image { storage: true, .. }, _) => DescriptorType::STORAGE_IMAGE,
        Kind::Image(_, Some(_)) => DescriptorType::COMBINED_IMAGE_SAMPLER,
        Kind::Image(_, None) => DescriptorType::SAMPLED_IMAGE,
    }
}

pub fn create(gpu: &Gpu, resource: &Resource, addressed: bool) -> Result<Object, Error> {
    let buffer = |usage: Usage| {
        let usage = if addressed { usage | Usage::SHADER_DEVICE_ADDRESS } else { usage };
        let (buffer, _) = gpu.buffer(resource.bytes.len(), usage, ON_DEVICE)?;
        Ok(Object {
            buffer,
            address: if addressed { gpu.address(buffer) } else { 0 },
            ..Object::default()
        })
    };
    match resource.kind {
        Kind::Storage => buffer(Usage::STORAGE_BUFFER),
        Kind::Uniform => buffer(Usage::UNIFORM_BUFFER),
        Kind::Sampler(how) => Ok(Object { sampler: sampler(gpu, how)?, ..Object::default() }),
        Kind::Image(Image { dim: Dim::Buffer, storage, format, .. }, _) => {
            let object = buffer(if storage {
                Usage::STORAGE_TEXEL_BUFFER
            } else {
                Usage::UNIFORM_TEXEL_BUFFER
            })?;
            let info = vk::BufferViewCreateInfo::default()
                .buffer(object.buffer)
                .format(vk::Format::from_raw(format))
                .range(resource.bytes.len() as u64);
            let texels =
                unsafe { gpu.device.create_buffer_view(&info, None) }.to("make a texel buffer")?;
            Ok(Object { texels, ..object })
        }
        Kind::Image(shape, how) => {
            let sampler = how.map(|how| sampler(gpu, how)).transpose()?.unwrap_or_default();
            Ok(Object { sampler, ..image(gpu, &shape, image_usage(resource, &shape))? })
        }
    }
}
