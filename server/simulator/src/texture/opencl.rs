//! An image's format in OpenCL's terms.

use spvasm_grammar::{ImageChannelDataType as DataType, ImageChannelOrder as Order};
use spvasm_job::Numeric;

use super::Texture;

impl Texture {
    /// The result of `OpImageQueryOrder`.
    pub fn channel_order(&self) -> Order {
        match self.format.widths.len() {
            _ if self.format.is_depth() => Order::Depth,
            _ if self.format.is_blue_first() => Order::BGRA,
            _ if self.format.numeric == Numeric::Srgb => Order::sRGBA,
            1 => Order::R,
            2 => Order::RG,
            3 => Order::RGB,
            _ => Order::RGBA,
        }
    }

    /// The result of `OpImageQueryFormat`, unless OpenCL has no such format.
    pub fn channel_data_type(&self) -> Option<DataType> {
        Some(match (self.format.numeric, self.format.widths[0]) {
            (Numeric::Snorm, 8) => DataType::SnormInt8,
            (Numeric::Snorm, 16) => DataType::SnormInt16,
            (Numeric::Unorm | Numeric::Srgb, 8) => DataType::UnormInt8,
            (Numeric::Unorm, 16) => DataType::UnormInt16,
            (Numeric::Sint, 8) => DataType::SignedInt8,
            (Numeric::Sint, 16) => DataType::SignedInt16,
            (Numeric::Sint, 32) => DataType::SignedInt32,
            (Numeric::Uint, 8) => DataType::UnsignedInt8,
            (Numeric::Uint, 16) => DataType::UnsignedInt16,
            (Numeric::Uint, 32) => DataType::UnsignedInt32,
            (Numeric::Float, 16) => DataType::HalfFloat,
            (Numeric::Float, 32) => DataType::Float,
            _ => return None,
        })
    }
}
