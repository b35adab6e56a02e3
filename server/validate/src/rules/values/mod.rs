//! Types, constants, and the instructions that compute with values.

mod arithmetic;
mod bits;
mod composites;
mod constants;
mod conversions;
mod dot_products;
mod logic;
mod narrow;
mod shapes;
mod types;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    types::RULES,
    constants::RULES,
    arithmetic::RULES,
    dot_products::RULES,
    bits::RULES,
    logic::RULES,
    conversions::RULES,
    composites::RULES,
    narrow::RULES,
];
