//! Which formats an image can have, and how their texels are written.

use spvasm_grammar::ImageFormat;
use spvasm_job::{Dim, FORMATS, Format, Numeric};

use crate::data::layout::{Layout, ListKind};
use crate::data::scalar::Scalar;
use crate::interface::ImageType;

/// What a file says of the texels that it holds.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub channels: usize,
    pub scalar: Scalar,
}

/// A texel as it is stored. A packed one is a single `u32`.
pub(super) fn texel(format: Format) -> Layout {
    match format.widths.len() {
        _ if format.is_packed() => Scalar::Uint(4).into(),
        1 => channel(format).into(),
        channels => Layout::packed(ListKind::Vector, channel(format).into(), Some(channels)),
    }
}

fn channel(format: Format) -> Scalar {
    let size = (format.widths[0] / 8) as u8;
    match format.numeric {
        Numeric::Unorm | Numeric::Srgb | Numeric::Uint => Scalar::Uint(size),
        Numeric::Snorm | Numeric::Sint => Scalar::Int(size),
        Numeric::Float => Scalar::Float(size),
    }
}

impl ImageType {
    /// The formats that it can have.
    pub(super) fn formats(&self) -> Vec<(&'static str, Format)> {
        let fitting = FORMATS.iter().filter(|format| self.can_have(**format));
        fitting.map(|format| (format.name, *format)).collect()
    }

    /// Vulkan converts neither between floats, signed and unsigned integers, nor between 32 and
    /// 64 bits.
    fn can_have(&self, format: Format) -> bool {
        if self.format != ImageFormat::Unknown {
            return format.name == self.format.to_string();
        }
        if format.is_depth() && (self.storage || self.dim == Dim::Buffer) && !self.is_kernels {
            return false;
        }
        if self.is_kernels {
            return !format.is_packed() && format.widths[0] < 64;
        }
        let width = format.widths[0];
        match (self.sampled, format.numeric) {
            (Scalar::Uint(size), Numeric::Uint) | (Scalar::Int(size), Numeric::Sint) => {
                (width == 64) == (size == 8)
            }
            (sampled, _) => sampled.is_float() && !format.is_integer(),
        }
    }

    /// The format of an image whose value names none: the module's, a depth format where depths
    /// are compared, that of the file, or else the widest.
    pub(super) fn default_format(&self, stored: Option<Stored>) -> Format {
        let formats = self.formats();
        if let [(_, only)] = formats[..] {
            return only;
        }
        let widest = match self.sampled {
            Scalar::Uint(8) => "R64ui",
            Scalar::Int(8) => "R64i",
            Scalar::Uint(_) => "Rgba32ui",
            Scalar::Int(_) => "Rgba32i",
            _ if self.depth && formats.iter().any(|(_, format)| format.is_depth()) => "D32f",
            _ => "Rgba32f",
        };
        let widest = Format::named(widest).expect("the widest formats are in the table");
        let Some(stored) = stored else {
            return widest;
        };
        let like_the_file = |scalar: Scalar| {
            formats.iter().map(|(_, format)| *format).find(|&format| {
                format.widths.len() == stored.channels
                    && format.is_depth() == widest.is_depth()
                    && format.is_integer() == widest.is_integer()
                    && !format.is_packed()
                    && channel(format) == scalar
            })
        };
        like_the_file(stored.scalar).or_else(|| like_the_file(channel(widest))).unwrap_or(widest)
    }
}
