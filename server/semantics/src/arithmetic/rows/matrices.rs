//! Linear algebra. Each product and each sum is rounded, from the first term to the last.

use spvasm_grammar::Op;

use crate::arithmetic::inputs::{Composite, Operands};
use crate::arithmetic::real::Real;
use crate::arithmetic::row::Form::*;
use crate::arithmetic::row::{Row, core, glsl};
use crate::arithmetic::undefined::Undefined;

/// No valid matrix has more columns.
const LARGEST_SIDE: usize = 4;

pub(super) static ROWS: &[Row] = &[
    core(Op::Dot, Whole(|it, _| dot(it.get(0), it.get(1)).bits())),
    core(Op::OuterProduct, Whole(outer_product)),
    core(Op::VectorTimesMatrix, Whole(vector_times_matrix)),
    core(Op::MatrixTimesVector, Whole(matrix_product)),
    core(Op::MatrixTimesMatrix, Whole(matrix_product)),
    glsl("Determinant", Whole(|it, _| Minor::whole(it.get(0)).determinant().bits())),
    glsl("MatrixInverse", Whole(inverse)).wholly_undefined_if(is_singular),
];

/// The sum of one or more terms.
pub(super) fn sum(count: usize, term: impl Fn(usize) -> Real) -> Real {
    let mut total = term(0);
    for index in 1..count {
        total = total + term(index);
    }
    total
}

pub(super) fn dot(one: Composite<'_>, other: Composite<'_>) -> Real {
    sum(one.count(), |index| one.real(index) * other.real(index))
}

/// The row and the column of a component of the result.
fn position(it: &Operands<'_>, index: usize) -> (usize, usize) {
    let rows = it.result().rows;
    (index % rows, index / rows)
}

fn outer_product(it: &Operands<'_>, index: usize) -> u64 {
    let (row, column) = position(it, index);
    (it.get(0).real(row) * it.get(1).real(column)).bits()
}

fn vector_times_matrix(it: &Operands<'_>, column: usize) -> u64 {
    let vector = it.get(0);
    let matrix = it.get(1);
    sum(vector.count(), |row| vector.real(row) * matrix.at(row, column)).bits()
}

/// A vector on the right is a matrix of one column.
fn matrix_product(it: &Operands<'_>, index: usize) -> u64 {
    let (row, column) = position(it, index);
    let left = it.get(0);
    let right = it.get(1);
    sum(left.shape.columns, |inner| left.at(row, inner) * right.at(inner, column)).bits()
}

/// Some rows of a square matrix, and as many of its columns, as masks.
#[derive(Clone, Copy)]
struct Minor<'a> {
    matrix: Composite<'a>,
    rows: u32,
    columns: u32,
}

impl<'a> Minor<'a> {
    fn whole(matrix: Composite<'a>) -> Minor<'a> {
        let all = (1 << matrix.shape.columns.min(LARGEST_SIDE)) - 1;
        Minor { matrix, rows: all, columns: all }
    }

    fn without(self, row: usize, column: usize) -> Minor<'a> {
        let rows = self.rows & !(1 << (row % LARGEST_SIDE));
        let columns = self.columns & !(1 << (column % LARGEST_SIDE));
        Minor { rows, columns, ..self }
    }

    /// By expansion along the first column.
    fn determinant(self) -> Real {
        let one = self.matrix.environment.round(1.0);
        if self.columns == 0 {
            return one;
        }
        let column = self.columns.trailing_zeros() as usize;
        let rows = (0..LARGEST_SIDE).filter(|row| self.rows >> row & 1 != 0);
        let terms = rows.enumerate().map(|(rank, row)| {
            let term = self.matrix.at(row, column) * self.without(row, column).determinant();
            if rank.is_multiple_of(2) { term } else { -term }
        });
        terms.reduce(|total, term| total + term).unwrap_or(one)
    }
}

/// The transposed cofactor, divided by the determinant.
fn inverse(it: &Operands<'_>, index: usize) -> u64 {
    let (row, column) = position(it, index);
    let whole = Minor::whole(it.get(0));
    let minor = whole.without(column, row).determinant();
    let cofactor = if (row + column).is_multiple_of(2) { minor } else { -minor };
    (cofactor / whole.determinant()).bits()
}

fn is_singular(it: &Operands<'_>) -> Option<Undefined> {
    let determinant = Minor::whole(it.get(0)).determinant();
    Undefined::value_if(determinant.value == 0.0, "the matrix is singular")
}
