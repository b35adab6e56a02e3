//! Makes images and samplers.

use ash::vk::{self, ImageType as Type, ImageUsageFlags as Usage, ImageViewType as View};
use spvasm_job::{Border, Dim, Error, Filter, Image, Resource, Sampler, Wrap};

use super::attempt::Attempt;
use super::gpu::{Gpu, ON_DEVICE};
use super::object::Object;

/// What an image is for. One without a slot is part of a frame.
pub fn image_usage(resource: &Resource, shape: &Image) -> Usage {
    let usage = match resource.slot {
        Some(_) if shape.storage => Usage::STORAGE,
        Some(_) => Usage::SAMPLED,
        None if shape.format().is_depth() => Usage::DEPTH_STENCIL_ATTACHMENT,
        None => Usage::COLOR_ATTACHMENT,
    };
    usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
}

/// The type and the flags that an image is made with.
pub fn image_type(shape: &Image) -> (Type, vk::ImageCreateFlags) {
    match shape.dim {
        Dim::D1 | Dim::Buffer => (Type::TYPE_1D, vk::ImageCreateFlags::empty()),
        Dim::D2 | Dim::Subpass => (Type::TYPE_2D, vk::ImageCreateFlags::empty()),
        Dim::Cube => (Type::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
        Dim::D3 => (Type::TYPE_3D, vk::ImageCreateFlags::empty()),
    }
}

fn view_type(shape: &Image) -> View {
    match (shape.dim, shape.arrayed) {
        (Dim::D1 | Dim::Buffer, false) => View::TYPE_1D,
        (Dim::D1 | Dim::Buffer, true) => View::TYPE_1D_ARRAY,
        (Dim::D2 | Dim::Subpass, false) => View::TYPE_2D,
        (Dim::D2 | Dim::Subpass, true) => View::TYPE_2D_ARRAY,
        (Dim::Cube, false) => View::CUBE,
        (Dim::Cube, true) => View::CUBE_ARRAY,
        (Dim::D3, _) => View::TYPE_3D,
    }
}

fn extent(shape: &Image, level: u32) -> vk::Extent3D {
    let mut sides = shape.level_size(level);
    sides[shape.dim.axes()..].fill(1);
    let [width, height, depth] = sides;
    vk::Extent3D { width, height, depth }
}

pub fn image(gpu: &Gpu, shape: &Image, usage: Usage) -> Result<Object, Error> {
    let (image_type, flags) = image_type(shape);
    let format = vk::Format::from_raw(shape.format);
    let layers = shape.size.get(shape.dim.axes()).copied().unwrap_or(1);
    let info = vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(image_type)
        .format(format)
        .extent(extent(shape, 0))
        .mip_levels(shape.levels)
        .array_layers(layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage);
    let image = unsafe { gpu.device.create_image(&info, None) }.to("make an image")?;
    let needs = unsafe { gpu.device.get_image_memory_requirements(image) };
    let memory = gpu.allocate(needs, ON_DEVICE, false)?;
    unsafe { gpu.device.bind_image_memory(image, memory, 0) }.to("make an image")?;

    let is_depth = shape.format().is_depth();
    let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let range = vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(shape.levels)
        .layer_count(layers);
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(view_type(shape))
        .format(format)
        .subresource_range(range);
    let view = unsafe { gpu.device.create_image_view(&info, None) }.to("make an image")?;
    let all_layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(layers);
    let regions = (0..shape.levels).map(|level| {
        vk::BufferImageCopy::default()
            .buffer_offset(shape.level_offset(level) as u64)
            .image_subresource(all_layers.mip_level(level))
            .image_extent(extent(shape, level))
    });
    Ok(Object { image, view, range, regions: regions.collect(), ..Object::default() })
}

pub fn sampler(gpu: &Gpu, how: Sampler) -> Result<vk::Sampler, Error> {
    let filter = |filter| match filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    };
    let mipmap = match how.mipmap {
        Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
        Filter::Linear => vk::SamplerMipmapMode::LINEAR,
    };
    let [wrap_u, wrap_v, wrap_w] = how.wrap.map(|wrap| match wrap {
        Wrap::Clamp | Wrap::None => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
    });
    let border = match (how.border, how.integer_border) {
        (Border::Transparent, false) => vk::BorderColor::FLOAT_TRANSPARENT_BLACK,
        (Border::Transparent, true) => vk::BorderColor::INT_TRANSPARENT_BLACK,
        (Border::Black, false) => vk::BorderColor::FLOAT_OPAQUE_BLACK,
        (Border::Black, true) => vk::BorderColor::INT_OPAQUE_BLACK,
        (Border::White, false) => vk::BorderColor::FLOAT_OPAQUE_WHITE,
        (Border::White, true) => vk::BorderColor::INT_OPAQUE_WHITE,
    };
    let mut info = vk::SamplerCreateInfo::default()
        .mag_filter(filter(how.magnify))
        .min_filter(filter(how.minify))
        .mipmap_mode(mipmap)
        .address_mode_u(wrap_u)
        .address_mode_v(wrap_v)
        .address_mode_w(wrap_w)
        .border_color(border)
        .unnormalized_coordinates(!how.normalized);
    if how.normalized {
        info = info.mip_lod_bias(how.lod_bias).min_lod(how.min_lod).max_lod(how.max_lod);
    }
    if let Some(compare) = how.compare {
        info = info.compare_enable(true).compare_op(vk::CompareOp::from_raw(compare as i32));
    }
    unsafe { gpu.device.create_sampler(&info, None) }.to("make a sampler")
}
