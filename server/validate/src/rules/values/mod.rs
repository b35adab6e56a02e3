//! Constants, and the instructions that compute with values.

mod arithmetic;
mod bits;
mod casts;
pub(crate) mod composites;
mod constants;
pub(crate) mod conversions;
mod dot_products;
mod logic;
mod microscaling;
mod miscellaneous;
pub(crate) mod narrow;
pub(crate) mod shapes;
pub(crate) mod sources;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    constants::RULES,
    arithmetic::RULES,
    dot_products::RULES,
    bits::RULES,
    logic::RULES,
    conversions::RULES,
    composites::RULES,
    narrow::RULES,
    miscellaneous::RULES,
    microscaling::RULES,
    casts::RULES,
];
