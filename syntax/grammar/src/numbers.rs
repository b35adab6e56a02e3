//! Numbers with named constants.

use std::fmt;

/// An opcode: `Op::IAdd`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub u16);

/// An operand kind, as an index into a [`Grammar`](crate::Grammar): `Kind::StorageClass`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind(pub u16);

/// The value of an enumerated operand, such as `StorageClass::Uniform`. It prints as in assembly.
pub trait Number: Copy + Eq + fmt::Display + From<u32> + Into<u32> {
    /// The operand kind that it belongs to.
    const KIND: Kind;
}

/// Gives a type named constants.
macro_rules! constants {
    ($type:ident: $($name:ident = $value:literal,)*) => {
        #[allow(non_upper_case_globals, missing_docs, reason = "the names are the specification's")]
        impl $type {
            $(pub const $name: Self = Self($value);)*
        }
    };
}

/// Declares the type of an enumerated operand kind, with its constants.
macro_rules! values {
    ($type:ident: $($rest:tt)*) => {
        #[doc = concat!("A `", stringify!($type), "` operand.")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $type(pub u32);
        constants!($type: $($rest)*);
        impl crate::numbers::Number for $type {
            const KIND: Kind = Kind::$type;
        }
        impl From<u32> for $type {
            fn from(word: u32) -> Self {
                Self(word)
            }
        }
        impl From<$type> for u32 {
            fn from(value: $type) -> u32 {
                value.0
            }
        }
    };
}

/// Like `values`, for a kind whose values are bits.
macro_rules! mask {
    ($type:ident: $($rest:tt)*) => {
        values!($type: $($rest)*);
        impl $type {
            /// Whether any of these bits is set.
            pub const fn has(self, bits: Self) -> bool {
                self.0 & bits.0 != 0
            }
        }
        impl std::ops::BitOr for $type {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

pub(crate) use constants;
pub(crate) use mask;
pub(crate) use values;
