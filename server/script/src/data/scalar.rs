//! How a single value is stored in a buffer. Its numbers and its text are those of its
//! [`ScalarType`].

use std::fmt;

pub use spvasm_semantics::arithmetic::Number;
use spvasm_semantics::arithmetic::ScalarType;

/// A stored value: a [`ScalarType`] that fills whole bytes, or an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Four bytes, as Vulkan holds a boolean.
    Bool,
    /// An unsigned integer of this many bytes.
    Uint(u8),
    /// A signed integer of this many bytes.
    Int(u8),
    /// An IEEE 754 float of this many bytes.
    Float(u8),
    /// A bfloat16.
    BFloat16,
    /// An 8-bit float with 4 bits of exponent and no infinity.
    E4M3,
    /// An 8-bit float with 5 bits of exponent.
    E5M2,
    /// A buffer's device address.
    Address,
}

impl Scalar {
    /// The types that can be named, as in `f32(...)`.
    pub const NAMED: [Scalar; 14] = [
        Scalar::Uint(1),
        Scalar::Uint(2),
        Scalar::Uint(4),
        Scalar::Uint(8),
        Scalar::Int(1),
        Scalar::Int(2),
        Scalar::Int(4),
        Scalar::Int(8),
        Scalar::Float(2),
        Scalar::Float(4),
        Scalar::Float(8),
        Scalar::BFloat16,
        Scalar::E4M3,
        Scalar::E5M2,
    ];

    pub(crate) fn named(name: &str) -> Option<Scalar> {
        Scalar::NAMED.into_iter().find(|it| it.to_string() == name)
    }

    /// How a type is stored, unless it is an integer of an unusual width.
    pub fn of(ty: ScalarType) -> Option<Scalar> {
        Scalar::NAMED.into_iter().chain([Scalar::Bool]).find(|it| it.ty() == ty)
    }

    /// The type of its values. An address is a `u64`.
    pub fn ty(self) -> ScalarType {
        match self {
            Scalar::Bool => ScalarType::Bool,
            Scalar::Uint(size) => ScalarType::Int { width: u32::from(size) * 8, signed: false },
            Scalar::Int(size) => ScalarType::Int { width: u32::from(size) * 8, signed: true },
            Scalar::Float(8) => ScalarType::F64,
            Scalar::Float(4) => ScalarType::F32,
            Scalar::Float(_) => ScalarType::F16,
            Scalar::BFloat16 => ScalarType::BF16,
            Scalar::E4M3 => ScalarType::F8E4M3,
            Scalar::E5M2 => ScalarType::F8E5M2,
            Scalar::Address => ScalarType::U64,
        }
    }

    /// Its size in bytes.
    pub fn size(self) -> usize {
        self.ty().bytes()
    }

    /// Whether it is a float of any encoding.
    pub fn is_float(self) -> bool {
        self.ty().is_float()
    }

    /// The bits at an offset. Past the end, they are 0.
    pub fn read(self, bytes: &[u8], at: usize) -> u64 {
        let mut bits = [0; 8];
        if let Some(held) = bytes.get(at..at + self.size()) {
            bits[..held.len()].copy_from_slice(held);
        }
        u64::from_le_bytes(bits)
    }

    /// Stores bits at an offset.
    pub fn write(self, bytes: &mut [u8], at: usize, bits: u64) {
        bytes[at..][..self.size()].copy_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    /// See [`ScalarType::parse`].
    pub(crate) fn parse(self, text: &str) -> Result<u64, String> {
        self.ty().parse(text)
    }

    /// See [`ScalarType::encode`]. A stored Boolean may hold any word.
    pub fn bits(self, number: Number) -> Result<u64, String> {
        let ty = if self == Scalar::Bool { ScalarType::U32 } else { self.ty() };
        ty.encode(number)
    }

    /// See [`ScalarType::number`].
    pub fn number(self, bits: u64) -> Number {
        self.ty().number(bits)
    }

    /// See [`ScalarType::show`]. An address is hexadecimal.
    pub fn show(self, bits: u64) -> String {
        match self {
            Scalar::Address => format!("{bits:#x}"),
            _ => self.ty().show(bits),
        }
    }

    /// See [`ScalarType::ulps`].
    pub fn ulps(self, one: u64, other: u64) -> u128 {
        self.ty().ulps(one, other)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Address => out.write_str("address"),
            _ => self.ty().fmt(out),
        }
    }
}
