//! The formats that an image can have, and the conversion of their texels.

use half::f16;

use self::Numeric::{Float, Sint, Snorm, Srgb, Uint, Unorm};

/// Red, green, blue and alpha as a shader sees them: the bits of `f32`s, or integers that are
/// extended to 64 bits.
pub type Texel = [u64; 4];

/// How the bits of a channel stand for a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numeric {
    /// An unsigned integer that stands for 0 to 1.
    Unorm,
    /// A signed integer that stands for -1 to 1.
    Snorm,
    /// Like `Unorm`, with the sRGB transfer function on red, green and blue.
    Srgb,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float of 32 or 16 bits, or one of 11 or 10 bits without a sign.
    Float,
}

/// An image format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    /// Its name in SPIR-V or, if it has none there, one in the same style.
    pub name: &'static str,
    /// The `VkFormat`.
    pub vulkan: i32,
    /// The width of each channel in bits, from the least significant.
    pub widths: &'static [u32],
    /// What the channels hold.
    pub numeric: Numeric,
}

const fn row(name: &'static str, vulkan: i32, widths: &'static [u32], numeric: Numeric) -> Format {
    Format { name, vulkan, widths, numeric }
}

const BGRA8: i32 = 44;
const D16: i32 = 124;
const D32F: i32 = 126;

/// Every format.
pub const FORMATS: &[Format] = &[
    row("R8", 9, &[8], Unorm),
    row("R8Snorm", 10, &[8], Snorm),
    row("R8ui", 13, &[8], Uint),
    row("R8i", 14, &[8], Sint),
    row("Rg8", 16, &[8; 2], Unorm),
    row("Rg8Snorm", 17, &[8; 2], Snorm),
    row("Rg8ui", 20, &[8; 2], Uint),
    row("Rg8i", 21, &[8; 2], Sint),
    row("Rgba8", 37, &[8; 4], Unorm),
    row("Rgba8Snorm", 38, &[8; 4], Snorm),
    row("Rgba8ui", 41, &[8; 4], Uint),
    row("Rgba8i", 42, &[8; 4], Sint),
    row("Rgba8Srgb", 43, &[8; 4], Srgb),
    row("Bgra8", BGRA8, &[8; 4], Unorm),
    row("Rgb10A2", 64, &[10, 10, 10, 2], Unorm),
    row("Rgb10a2ui", 68, &[10, 10, 10, 2], Uint),
    row("R16", 70, &[16], Unorm),
    row("R16Snorm", 71, &[16], Snorm),
    row("R16ui", 74, &[16], Uint),
    row("R16i", 75, &[16], Sint),
    row("R16f", 76, &[16], Float),
    row("Rg16", 77, &[16; 2], Unorm),
    row("Rg16Snorm", 78, &[16; 2], Snorm),
    row("Rg16ui", 81, &[16; 2], Uint),
    row("Rg16i", 82, &[16; 2], Sint),
    row("Rg16f", 83, &[16; 2], Float),
    row("Rgba16", 91, &[16; 4], Unorm),
    row("Rgba16Snorm", 92, &[16; 4], Snorm),
    row("Rgba16ui", 95, &[16; 4], Uint),
    row("Rgba16i", 96, &[16; 4], Sint),
    row("Rgba16f", 97, &[16; 4], Float),
    row("R32ui", 98, &[32], Uint),
    row("R32i", 99, &[32], Sint),
    row("R32f", 100, &[32], Float),
    row("Rg32ui", 101, &[32; 2], Uint),
    row("Rg32i", 102, &[32; 2], Sint),
    row("Rg32f", 103, &[32; 2], Float),
    row("Rgba32ui", 107, &[32; 4], Uint),
    row("Rgba32i", 108, &[32; 4], Sint),
    row("Rgba32f", 109, &[32; 4], Float),
    row("R64ui", 110, &[64], Uint),
    row("R64i", 111, &[64], Sint),
    row("R11fG11fB10f", 122, &[11, 11, 10], Float),
    row("D16", D16, &[16], Unorm),
    row("D32f", D32F, &[32], Float),
];

impl Format {
    /// The format with this name.
    pub fn named(name: &str) -> Option<Format> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }

    /// The format that a `VkFormat` stands for.
    pub fn of_vulkan(vulkan: i32) -> Option<Format> {
        FORMATS.iter().copied().find(|format| format.vulkan == vulkan)
    }

    /// The size of a texel.
    pub fn bytes(self) -> usize {
        self.widths.iter().sum::<u32>() as usize / 8
    }

    /// Whether a shader reads integers from it, and not floats.
    pub fn is_integer(self) -> bool {
        matches!(self.numeric, Uint | Sint)
    }

    /// Whether its one channel is a depth.
    pub fn is_depth(self) -> bool {
        matches!(self.vulkan, D16 | D32F)
    }

    /// Whether blue is stored before red.
    pub fn is_blue_first(self) -> bool {
        self.vulkan == BGRA8
    }

    /// Whether its channels share one 32-bit word.
    pub fn is_packed(self) -> bool {
        !self.widths[0].is_power_of_two()
    }

    /// What a shader sees of a texel that has the value 1 in every channel.
    pub fn one(self) -> u64 {
        if self.is_integer() { 1 } else { 1f32.to_bits().into() }
    }

    /// The little-endian number that the texel at the start of `bytes` is.
    pub fn load(self, bytes: &[u8]) -> u128 {
        let mut padded = [0; 16];
        padded[..self.bytes()].copy_from_slice(&bytes[..self.bytes()]);
        u128::from_le_bytes(padded)
    }

    /// Puts a texel, which is a little-endian number, at the start of `bytes`.
    pub fn store(self, bytes: &mut [u8], stored: u128) {
        bytes[..self.bytes()].copy_from_slice(&stored.to_le_bytes()[..self.bytes()]);
    }

    /// What a shader reads from a stored texel. A missing channel is 0, and a missing alpha 1.
    pub fn decode(self, mut stored: u128) -> Texel {
        let mut texel = [0, 0, 0, self.one()];
        for (channel, &width) in self.widths.iter().enumerate() {
            let bits = stored as u64 & largest_unsigned(width);
            texel[channel] = decode_channel(self.numeric_of(channel), width, bits);
            stored >>= width;
        }
        if self.is_blue_first() {
            texel.swap(0, 2);
        }
        texel
    }

    /// What is stored when a shader writes a texel. A value that does not fit is clamped.
    pub fn encode(self, mut texel: Texel) -> u128 {
        if self.is_blue_first() {
            texel.swap(0, 2);
        }
        let mut stored = 0;
        let mut shift = 0;
        for (channel, &width) in self.widths.iter().enumerate() {
            let bits = encode_channel(self.numeric_of(channel), width, texel[channel]);
            stored |= u128::from(bits & largest_unsigned(width)) << shift;
            shift += width;
        }
        stored
    }

    fn numeric_of(self, channel: usize) -> Numeric {
        if self.numeric == Srgb && channel == 3 { Unorm } else { self.numeric }
    }
}

fn largest_unsigned(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

fn largest_signed(width: u32) -> i64 {
    i64::MAX >> (64 - width)
}

fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

fn decode_channel(numeric: Numeric, width: u32, bits: u64) -> u64 {
    let value = match numeric {
        Uint => return bits,
        Sint => return sign_extend(bits, width) as u64,
        Float if width == 32 => return bits,
        Float if width == 16 => f16::from_bits(bits as u16).to_f32(),
        // A small float is an `f16` without its sign and the last bits of its fraction.
        Float => f16::from_bits((bits as u16) << (15 - width)).to_f32(),
        Unorm => bits as f32 / largest_unsigned(width) as f32,
        Snorm => (sign_extend(bits, width) as f32 / largest_signed(width) as f32).max(-1.0),
        Srgb => srgb_to_linear(bits as f64 / largest_unsigned(width) as f64) as f32,
    };
    value.to_bits().into()
}

fn encode_channel(numeric: Numeric, width: u32, bits: u64) -> u64 {
    let value = f32::from_bits(bits as u32);
    let unorm = |share: f64| (share * largest_unsigned(width) as f64).round_ties_even() as u64;
    match numeric {
        Uint if width >= 32 => bits,
        Sint if width >= 32 => bits,
        // A shader's texel has 32-bit channels here, whatever the caller extended them with.
        Uint => u64::from(bits as u32).min(largest_unsigned(width)),
        Sint => {
            let largest = largest_signed(width);
            i64::from(bits as i32).clamp(-largest - 1, largest) as u64
        }
        Float if width == 32 => bits,
        Float if width == 16 => f16::from_f32(value).to_bits().into(),
        Float => encode_small_float(value, width),
        Unorm => unorm(f64::from(value).clamp(0.0, 1.0)),
        Srgb => unorm(linear_to_srgb(f64::from(value).clamp(0.0, 1.0))),
        Snorm => {
            let scaled = f64::from(value).clamp(-1.0, 1.0) * largest_signed(width) as f64;
            scaled.round_ties_even() as i64 as u64
        }
    }
}

/// Rounds toward zero. A negative number becomes 0, and a finite one stays finite.
fn encode_small_float(value: f32, width: u32) -> u64 {
    if value.is_nan() {
        return largest_unsigned(width);
    }
    if value <= 0.0 {
        return 0;
    }
    let nearest = f16::from_f32(value);
    let mut bits = nearest.to_bits();
    if nearest.to_f32() > value {
        bits -= 1;
    }
    u64::from(bits >> (15 - width))
}

fn srgb_to_linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) }
}

fn linear_to_srgb(linear: f64) -> f64 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(values: [f32; 4]) -> Texel {
        values.map(|value| value.to_bits().into())
    }

    fn format(name: &str) -> Format {
        Format::named(name).unwrap()
    }

    #[test]
    fn missing_channels_are_zero_and_missing_alpha_is_one() {
        assert_eq!(format("R8").decode(255), floats([1.0, 0.0, 0.0, 1.0]));
        assert_eq!(format("Rg8i").decode(0x02ff), [u64::MAX, 2, 0, 1]);
    }

    #[test]
    fn packed_and_swapped_channels_are_found() {
        assert_eq!(format("Rgb10a2ui").decode(1 | 2 << 10 | 3 << 20 | 2 << 30), [1, 2, 3, 2]);
        assert_eq!(format("Bgra8").decode(0x0000_00ff), floats([0.0, 0.0, 1.0, 0.0]));
        let stored = 0x3c0 | 0x400 << 11 | 0x1c0 << 22;
        assert_eq!(format("R11fG11fB10f").decode(stored), floats([1.0, 2.0, 0.5, 1.0]));
    }

    #[test]
    fn writes_are_clamped() {
        assert_eq!(format("Rgba8").encode(floats([-1.0, 0.5, 2.0, f32::NAN])), 0x00ff_8000);
        assert_eq!(format("Rg8Snorm").encode(floats([-2.0, 1.0, 0.0, 0.0])), 0x7f81);
        assert_eq!(format("Rg8i").encode([u64::from(-200i32 as u32), 200, 0, 0]), 0x7f80);
        let small = format("R11fG11fB10f");
        let stored = small.encode(floats([-1.0, 1e9, f32::INFINITY, 0.0]));
        assert_eq!(small.decode(stored), floats([0.0, 65024.0, f32::INFINITY, 1.0]));
    }

    #[test]
    fn srgb_leaves_alpha_linear() {
        let [red, .., alpha] = format("Rgba8Srgb").decode(0x8000_0080);
        assert!((f32::from_bits(red as u32) - 0.21586).abs() < 1e-5);
        assert_eq!(f32::from_bits(alpha as u32), 128.0 / 255.0);
    }

    #[test]
    fn every_format_stores_what_it_read() {
        for format in FORMATS {
            let stored = format.load(&[0x35, 0x12, 0x23, 0x31].repeat(4));
            assert_eq!(format.encode(format.decode(stored)), stored, "{}", format.name);
        }
    }
}
