//! SPIR-V's image formats as Vulkan's, and the texels that they store.

use spvasm_grammar::ImageFormat;

use crate::data::Scalar::{Float, Int, Uint};
use crate::data::{Layout, ListKind, Scalar};

/// An image format.
#[derive(Clone, Copy)]
pub struct Format {
    pub spirv: ImageFormat,
    /// The `VkFormat`.
    pub vulkan: i32,
    channels: usize,
    /// A channel as it is stored. A packed texel is one `u32`.
    stored: Scalar,
}

const fn row(spirv: ImageFormat, vulkan: i32, channels: usize, stored: Scalar) -> Format {
    Format { spirv, vulkan, channels, stored }
}

pub const FORMATS: &[Format] = &[
    row(ImageFormat::R8, 9, 1, Uint(1)),
    row(ImageFormat::R8Snorm, 10, 1, Int(1)),
    row(ImageFormat::R8ui, 13, 1, Uint(1)),
    row(ImageFormat::R8i, 14, 1, Int(1)),
    row(ImageFormat::Rg8, 16, 2, Uint(1)),
    row(ImageFormat::Rg8Snorm, 17, 2, Int(1)),
    row(ImageFormat::Rg8ui, 20, 2, Uint(1)),
    row(ImageFormat::Rg8i, 21, 2, Int(1)),
    row(ImageFormat::Rgba8, 37, 4, Uint(1)),
    row(ImageFormat::Rgba8Snorm, 38, 4, Int(1)),
    row(ImageFormat::Rgba8ui, 41, 4, Uint(1)),
    row(ImageFormat::Rgba8i, 42, 4, Int(1)),
    row(ImageFormat::Rgb10A2, 64, 1, Uint(4)),
    row(ImageFormat::Rgb10a2ui, 68, 1, Uint(4)),
    row(ImageFormat::R16, 70, 1, Uint(2)),
    row(ImageFormat::R16Snorm, 71, 1, Int(2)),
    row(ImageFormat::R16ui, 74, 1, Uint(2)),
    row(ImageFormat::R16i, 75, 1, Int(2)),
    row(ImageFormat::R16f, 76, 1, Float(2)),
    row(ImageFormat::Rg16, 77, 2, Uint(2)),
    row(ImageFormat::Rg16Snorm, 78, 2, Int(2)),
    row(ImageFormat::Rg16ui, 81, 2, Uint(2)),
    row(ImageFormat::Rg16i, 82, 2, Int(2)),
    row(ImageFormat::Rg16f, 83, 2, Float(2)),
    row(ImageFormat::Rgba16, 91, 4, Uint(2)),
    row(ImageFormat::Rgba16Snorm, 92, 4, Int(2)),
    row(ImageFormat::Rgba16ui, 95, 4, Uint(2)),
    row(ImageFormat::Rgba16i, 96, 4, Int(2)),
    row(ImageFormat::Rgba16f, 97, 4, Float(2)),
    row(ImageFormat::R32ui, 98, 1, Uint(4)),
    row(ImageFormat::R32i, 99, 1, Int(4)),
    row(ImageFormat::R32f, 100, 1, Float(4)),
    row(ImageFormat::Rg32ui, 101, 2, Uint(4)),
    row(ImageFormat::Rg32i, 102, 2, Int(4)),
    row(ImageFormat::Rg32f, 103, 2, Float(4)),
    row(ImageFormat::Rgba32ui, 107, 4, Uint(4)),
    row(ImageFormat::Rgba32i, 108, 4, Int(4)),
    row(ImageFormat::Rgba32f, 109, 4, Float(4)),
    row(ImageFormat::R64ui, 110, 1, Uint(8)),
    row(ImageFormat::R64i, 111, 1, Int(8)),
    row(ImageFormat::R11fG11fB10f, 122, 1, Uint(4)),
];

impl Format {
    pub fn of(spirv: ImageFormat) -> Option<Format> {
        FORMATS.iter().copied().find(|it| it.spirv == spirv)
    }

    /// The format for an image that declares none: the widest for its type or, with a PNG's depth, the PNG's own.
    pub fn default_for(sampled: Scalar, deep_png: Option<bool>) -> ImageFormat {
        match (sampled, deep_png) {
            (Uint(8), _) => ImageFormat::R64ui,
            (Int(8), _) => ImageFormat::R64i,
            (Uint(_), _) => ImageFormat::Rgba32ui,
            (Int(_), _) => ImageFormat::Rgba32i,
            (_, Some(true)) => ImageFormat::Rgba16,
            (_, Some(false)) => ImageFormat::Rgba8,
            (_, None) => ImageFormat::Rgba32f,
        }
    }

    /// Whether reading it gives this kind of number: Vulkan does not convert between floats and integers.
    pub fn reads_as(self, sampled: Scalar) -> bool {
        let name = self.spirv.to_string();
        match sampled {
            _ if sampled.is_float() => !name.ends_with('i'),
            _ => name.ends_with('i') && (self.stored.size() == 8) == (sampled.size() == 8),
        }
    }

    pub fn texel(self) -> Layout {
        match self.channels {
            1 => self.stored.into(),
            channels => Layout::packed(ListKind::Vector, self.stored.into(), Some(channels)),
        }
    }
}
