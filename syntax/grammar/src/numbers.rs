//! Numbers with named constants.

use std::fmt;

use crate::Grammar;

/// An opcode: `Op::IAdd`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub u16);

/// An operand kind, as an index into a [`Grammar`]: `Kind::StorageClass`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind(pub u16);

impl Kind {
    /// Whether it stands before an instruction's own arguments: a result, its type, or the name of
    /// an inner operation.
    pub fn is_leading(self) -> bool {
        matches!(
            self,
            Kind::IdResultType
                | Kind::IdResult
                | Kind::LiteralExtInstInteger
                | Kind::LiteralSpecConstantOpInteger
        )
    }
}

/// The value of an enumerated operand, such as `StorageClass::Uniform`. It prints as in assembly.
pub trait Number: Copy + Eq + fmt::Display + From<u32> + Into<u32> {
    /// The operand kind that it belongs to.
    const KIND: Kind;
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Grammar::standard().instruction(*self) {
            Some(row) => out.write_str(row.name),
            None => write!(out, "opcode {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

macro_rules! constants {
    ($type:ident: $($name:ident = $value:literal,)*) => {
        #[allow(non_upper_case_globals, missing_docs, reason = "the names are the specification's")]
        impl $type {
            $(pub const $name: Self = Self($value);)*
        }
    };
}

macro_rules! values {
    ($type:ident: $($rest:tt)*) => {
        #[doc = concat!("A `", stringify!($type), "` operand.")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $type(pub u32);
        constants!($type: $($rest)*);
        impl crate::Number for $type {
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
        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&crate::Grammar::standard().spell(Kind::$type, self.0))
            }
        }
        impl std::fmt::Debug for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, out)
            }
        }
    };
}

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
