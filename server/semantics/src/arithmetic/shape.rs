//! The types of operands and results.

use spvasm_grammar::Op;

use super::scalar_type::ScalarType;
use crate::types::Ty;

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type of each component.
    pub scalar: ScalarType,
    /// The components of a vector or of a matrix's column; 1 for a scalar.
    pub rows: usize,
    /// The columns of a matrix; 1 for a scalar or a vector.
    pub columns: usize,
}

impl Shape {
    /// The shape of a scalar.
    pub const fn scalar(scalar: ScalarType) -> Shape {
        Shape { scalar, rows: 1, columns: 1 }
    }

    /// The shape of a vector.
    pub const fn vector(scalar: ScalarType, rows: usize) -> Shape {
        Shape { scalar, rows, columns: 1 }
    }

    /// The shape of a declared type, unless a specialization constant gives its size.
    pub fn of(ty: Ty<'_>) -> Option<Shape> {
        let scalar = ScalarType::of(ty.scalar()?)?;
        if ty.op() != Op::TypeMatrix {
            return Some(Shape::vector(scalar, ty.lanes()? as usize));
        }
        let rows = ty.element()?.lanes()? as usize;
        let columns = ty.count()? as usize;
        Some(Shape { scalar, rows, columns })
    }

    /// How many scalars it holds.
    pub fn components(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }
}
