//! The tables of operators, one for each family.

mod bits;
mod common;
mod comparisons;
mod conversions;
mod dot_products;
mod exponential;
mod floats;
mod geometry;
mod integer_functions;
mod integers;
mod matrices;
mod packing;
mod parts;
mod selection;
mod trigonometry;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;

use super::operator::Operator;
use super::row::Row;
use super::shape::Shape;

static TABLES: &[&[Row]] = &[
    integers::ROWS,
    bits::ROWS,
    floats::ROWS,
    comparisons::ROWS,
    conversions::ROWS,
    matrices::ROWS,
    dot_products::ROWS,
    common::ROWS,
    trigonometry::ROWS,
    exponential::ROWS,
    parts::ROWS,
    geometry::ROWS,
    packing::ROWS,
    integer_functions::ROWS,
    selection::ROWS,
];

pub(super) fn all() -> impl Iterator<Item = &'static Row> {
    TABLES.iter().copied().flatten()
}

pub(super) fn find(operator: Operator) -> Option<&'static Row> {
    static BY_OPERATOR: LazyLock<FxHashMap<Operator, &Row>> = LazyLock::new(|| {
        let mut rows = FxHashMap::default();
        for row in all() {
            rows.entry(row.operator).or_insert(row);
        }
        rows
    });
    BY_OPERATOR.get(&operator).copied()
}

/// Like [`find`], but `OpBitcast` has a row of its own where it changes the number of components.
pub(super) fn find_for(
    operator: Operator,
    results: &[Shape],
    operands: &[Shape],
) -> Option<&'static Row> {
    if operator == Operator::Core(Op::Bitcast)
        && results.first()?.components() != operands.first()?.components()
    {
        return Some(&packing::REGROUPING_BITCAST);
    }
    find(operator)
}

impl Operator {
    /// Whether it is pure arithmetic, for which there is an [`Operation`](super::Operation).
    pub fn is_arithmetic(self) -> bool {
        find(self).is_some()
    }

    /// Whether its last operand is a pointer, through which it stores its second result.
    pub fn has_output_pointer(self) -> bool {
        find(self).is_some_and(|row| row.has_output_pointer)
    }
}
