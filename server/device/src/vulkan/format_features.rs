//! Holds what a job does with its images against what the device can do with their formats.

use ash::vk::{self, FormatFeatureFlags2 as Feature};
use spvasm_job::{Dim, Image, Job, Kind, Usage};

use super::adapter::Adapter;

/// Says what the device lacks, as the rest of a sentence.
pub fn check(adapter: &Adapter, job: &Job) -> Result<(), String> {
    for image_use in &job.image_uses {
        let resource = &job.resources[image_use.resource];
        let Kind::Image(image, _) = &resource.kind else { continue };
        let name = &resource.name;
        let format = image.format();
        let (needed, action) = match image_use.usage {
            Usage::LinearFilter => (Feature::SAMPLED_IMAGE_FILTER_LINEAR, "filter linearly"),
            Usage::DepthComparison => (Feature::SAMPLED_IMAGE_DEPTH_COMPARISON, "compare depths"),
            Usage::ReadWithoutFormat => {
                (Feature::STORAGE_READ_WITHOUT_FORMAT, "read without a declared format")
            }
            Usage::WriteWithoutFormat => {
                (Feature::STORAGE_WRITE_WITHOUT_FORMAT, "write without a declared format")
            }
            Usage::Atomic if image.dim == Dim::Buffer => {
                (Feature::STORAGE_TEXEL_BUFFER_ATOMIC, "use atomics")
            }
            Usage::Atomic => (Feature::STORAGE_IMAGE_ATOMIC, "use atomics"),
            Usage::Write { components } if (components as usize) < format.widths.len() => {
                return Err(format!(
                    "needs {} components to write a texel of `{}`, and `{name}` is given \
                     {components}",
                    format.widths.len(),
                    format.name
                ));
            }
            Usage::Write { .. } => continue,
        };
        if !offered(adapter, image).contains(needed) {
            let format = format.name;
            return Err(format!(
                "cannot {action} in the format `{format}` (`{needed:?}`), which `{name}` needs"
            ));
        }
    }
    Ok(())
}

fn offered(adapter: &Adapter, image: &Image) -> Feature {
    let format = vk::Format::from_raw(image.format);
    let is_buffer = image.dim == Dim::Buffer;
    if adapter.minor >= 3 || adapter.extensions.contains("VK_KHR_format_feature_flags2") {
        let mut wide = vk::FormatProperties3::default();
        let mut all = vk::FormatProperties2::default().push_next(&mut wide);
        unsafe {
            adapter.instance.get_physical_device_format_properties2(
                adapter.handle,
                format,
                &mut all,
            )
        };
        return if is_buffer { wide.buffer_features } else { wide.optimal_tiling_features };
    }
    let narrow =
        unsafe { adapter.instance.get_physical_device_format_properties(adapter.handle, format) };
    let narrow = if is_buffer { narrow.buffer_features } else { narrow.optimal_tiling_features };
    // An older device states the rest for all formats at once, as the features behind capabilities.
    let mut features = Feature::from_raw(narrow.as_raw().into())
        | Feature::STORAGE_READ_WITHOUT_FORMAT
        | Feature::STORAGE_WRITE_WITHOUT_FORMAT;
    if image.format().is_depth() {
        features |= Feature::SAMPLED_IMAGE_DEPTH_COMPARISON;
    }
    features
}
