//! Negative numbers for a kernel's integers.

use super::scalar::Scalar;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Value, ValueKind};

/// Whether a module's types tell signed integers from unsigned ones.
#[derive(Clone, Copy)]
pub enum Signedness {
    Declared,
    /// A kernel declares every integer unsigned, so a negative number may stand for one.
    Unknown,
}

impl Signedness {
    /// The type that a number is read as, to be stored in a `scalar`.
    pub(super) fn reading(self, scalar: Scalar, is_negative: bool) -> Scalar {
        match (self, scalar) {
            (Signedness::Unknown, Scalar::Uint(size)) if is_negative => Scalar::Int(size),
            _ => scalar,
        }
    }

    /// The bits of a written number.
    pub(super) fn atom(self, value: &Value, scalar: Scalar) -> Result<u64> {
        let ValueKind::Atom(text) = &value.kind else { unreachable!("the caller has looked") };
        let scalar = self.reading(scalar, text.starts_with('-'));
        scalar.parse(text).map_err(|why| Problem::at(&value.span, why))
    }
}
