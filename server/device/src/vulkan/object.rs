//! The Vulkan objects of one resource.

use ash::vk;

/// The handles of one resource. Those that its kind does not have are null.
#[derive(Default)]
pub struct Object {
    pub buffer: vk::Buffer,
    pub texels: vk::BufferView,
    pub address: u64,
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// The whole image, as a barrier names it.
    pub range: vk::ImageSubresourceRange,
    /// Each mip level as a copy names it, with its offset in the resource's bytes.
    pub regions: Vec<vk::BufferImageCopy>,
    pub sampler: vk::Sampler,
}

impl Object {
    pub fn is_image(&self) -> bool {
        self.image != vk::Image::null()
    }

    /// The copies of an image's levels, whose bytes start at `offset` in the staging buffer.
    pub fn regions_at(&self, offset: u64) -> Vec<vk::BufferImageCopy> {
        let moved =
            |region: &vk::BufferImageCopy| region.buffer_offset(offset + region.buffer_offset);
        self.regions.iter().map(moved).collect()
    }
}
