//! Sizes, offsets, strides and alignments, all in bytes.
//!
//! - [`Layouts`] says where each part of a type lies: by its decorations, or by OpenCL's natural
//!   layout. Whatever reads or writes memory uses it.
//! - [`Extents`] gives the sizes and alignments that Vulkan's rules demand of those decorations.
//! - The functions here read one decoration each.

mod alignment;
mod placement;
mod stated;
#[cfg(test)]
mod tests;

pub use self::alignment::{Alignment, Extent, Extents};
pub use self::placement::{Elements, Layout, Layouts, MAX_DEPTH, Member, NoLayout, Parts};
pub use self::stated::{
    MatrixLayout, descriptor_layout, offset_decoration, pointer_size, stated_bytes,
    stride_decoration,
};
