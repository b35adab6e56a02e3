//! Images, samplers and derivatives.

mod access;
mod bindless;
mod derivatives;
mod operands;
mod processing;
mod queries;
mod shapes;
mod texel_pointers;
mod types;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    access::RULES,
    bindless::RULES,
    derivatives::RULES,
    processing::RULES,
    queries::RULES,
    texel_pointers::RULES,
    types::RULES,
];
