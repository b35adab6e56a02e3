//! Makes the buffers, images and samplers of a job.

use ash::vk::{self, BufferUsageFlags as Usage, DescriptorType, MemoryPropertyFlags as Memory};
use spvasm_job::{Dim, Error, Image, Kind, Resource, Sampler, Wrap};

use super::{Attempt, Gpu};

const ON_DEVICE: &[Memory] = &[Memory::DEVICE_LOCAL, Memory::empty()];

/// The handles of one resource. Those that its kind does not have are null.
#[derive(Default)]
pub struct Object {
    pub buffer: vk::Buffer,
    pub texels: vk::BufferView,
    pub address: u64,
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// The whole image, as a copy names it.
    pub region: vk::BufferImageCopy,
    pub sampler: vk::Sampler,
}

pub const ALL_LAYERS: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: vk::REMAINING_ARRAY_LAYERS,
};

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
            Ok(Object { sampler, ..image(gpu, &shape)? })
        }
    }
}

fn image(gpu: &Gpu, shape: &Image) -> Result<Object, Error> {
    use vk::{ImageType as Type, ImageUsageFlags as Usage, ImageViewType as View};
    let [width, height, depth] = shape.size;
    let (image_type, views, [height, depth, layers]) = match shape.dim {
        Dim::D1 | Dim::Buffer => {
            (Type::TYPE_1D, [View::TYPE_1D, View::TYPE_1D_ARRAY], [1, 1, height])
        }
        Dim::D2 | Dim::Subpass => {
            (Type::TYPE_2D, [View::TYPE_2D, View::TYPE_2D_ARRAY], [height, 1, depth])
        }
        Dim::Cube => (Type::TYPE_2D, [View::CUBE, View::CUBE_ARRAY], [height, 1, depth]),
        Dim::D3 => (Type::TYPE_3D, [View::TYPE_3D; 2], [height, depth, 1]),
    };
    let extent = vk::Extent3D { width, height, depth };
    let format = vk::Format::from_raw(shape.format);
    let usage = if shape.storage { Usage::STORAGE } else { Usage::SAMPLED };
    let info = vk::ImageCreateInfo::default()
        .flags(if shape.dim == Dim::Cube {
            vk::ImageCreateFlags::CUBE_COMPATIBLE
        } else {
            Default::default()
        })
        .image_type(image_type)
        .format(format)
        .extent(extent)
        .mip_levels(1)
        .array_layers(layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let image = unsafe { gpu.device.create_image(&info, None) }.to("make an image")?;
    let memory =
        gpu.allocate(unsafe { gpu.device.get_image_memory_requirements(image) }, ON_DEVICE, false)?;
    unsafe { gpu.device.bind_image_memory(image, memory, 0) }.to("make an image")?;
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(views[usize::from(shape.arrayed)])
        .format(format)
        .subresource_range(ALL_LAYERS);
    let view = unsafe { gpu.device.create_image_view(&info, None) }.to("make an image")?;
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(layers);
    let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent);
    Ok(Object { image, view, region, ..Object::default() })
}

fn sampler(gpu: &Gpu, how: Sampler) -> Result<vk::Sampler, Error> {
    let filter = if how.is_linear() { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let wrap = match how.wrap[0] {
        Wrap::Clamp | Wrap::None => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        Wrap::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
    };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .address_mode_u(wrap)
        .address_mode_v(wrap)
        .address_mode_w(wrap)
        .max_lod(vk::LOD_CLAMP_NONE);
    unsafe { gpu.device.create_sampler(&info, None) }.to("make a sampler")
}
