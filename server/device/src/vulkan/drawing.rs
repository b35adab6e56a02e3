//! Holds frames, textures and samplers against what a device can do.
//!
//! Each function says what the device lacks, as the rest of a sentence.

use ash::vk::{self, FormatFeatureFlags as Feature};
use spvasm_job::{Dim, Frame, Image, Job, Kind, Resource, Sampler};

use super::adapter::Adapter;
use super::images::{image_type, image_usage};
use super::limit::within;

pub fn frame(adapter: &Adapter, job: &Job, frame: &Frame, entry: &str) -> Result<(), String> {
    if !adapter.can_draw {
        return Err(format!("cannot draw, and {entry} is a fragment shader"));
    }
    if job.subgroup_size.is_some() {
        return Err(format!(
            "takes a subgroup size only for compute shaders, and {entry} is a fragment shader"
        ));
    }
    let limits = &adapter.properties.limits;
    let [width, height] = frame.size.map(u64::from);
    within(width, limits.max_framebuffer_width, "maxFramebufferWidth", "pixels in a row", entry)?;
    within(height, limits.max_framebuffer_height, "maxFramebufferHeight", "rows of pixels", entry)?;
    let components = 4 * u64::from(frame.input_locations);
    let limit = limits.max_fragment_input_components;
    within(components, limit, "maxFragmentInputComponents", "components of inputs", entry)?;
    for attachment in &frame.attachments {
        let needed = match attachment.location {
            Some(location) => {
                let count = u64::from(location) + 1;
                let limit = limits.max_color_attachments;
                within(count, limit, "maxColorAttachments", "locations of outputs", entry)?;
                Feature::COLOR_ATTACHMENT
            }
            None => Feature::DEPTH_STENCIL_ATTACHMENT,
        };
        let Kind::Image(image, _) = job.resources[attachment.resource].kind else {
            continue;
        };
        let format = vk::Format::from_raw(image.format);
        let offered = unsafe {
            adapter.instance.get_physical_device_format_properties(adapter.handle, format)
        };
        if !offered.optimal_tiling_features.contains(needed) {
            return Err(format!(
                "lacks `{needed:?}` for the format `{format:?}`, which {entry} needs"
            ));
        }
    }
    Ok(())
}

pub fn texture(
    adapter: &Adapter,
    resource: &Resource,
    image: &Image,
    user: &str,
) -> Result<(), String> {
    if image.dim == Dim::Buffer {
        return Ok(());
    }
    if image.dim == Dim::Subpass || image.samples > 1 {
        return Err(format!("cannot be given the texels of {user}"));
    }
    let format = vk::Format::from_raw(image.format);
    let (image_type, flags) = image_type(image);
    let offered = unsafe {
        adapter.instance.get_physical_device_image_format_properties(
            adapter.handle,
            format,
            image_type,
            vk::ImageTiling::OPTIMAL,
            image_usage(resource, image),
            flags,
        )
    };
    let Ok(offered) = offered else {
        return Err(format!(
            "has no `{image_type:?}` image of the format `{format:?}`, as {user} is"
        ));
    };
    within(image.levels.into(), offered.max_mip_levels, "maxMipLevels", "mip levels", user)?;
    if format == vk::Format::D32_SFLOAT {
        let (depths, _) = resource.bytes.as_chunks();
        let mut depths = depths.iter().map(|&bytes| f32::from_le_bytes(bytes));
        if let Some(depth) = depths.find(|depth| !(0.0..=1.0).contains(depth)) {
            return Err(format!("holds depths from 0 to 1, and {user} has {depth}"));
        }
    }
    Ok(())
}

pub fn sampler(adapter: &Adapter, sampler: &Sampler, user: &str) -> Result<(), String> {
    let limit = adapter.properties.limits.max_sampler_lod_bias;
    let bias = sampler.lod_bias;
    if bias.abs() > limit {
        return Err(format!(
            "allows a bias of {limit} (`maxSamplerLodBias`), and {user} has {bias}"
        ));
    }
    Ok(())
}
