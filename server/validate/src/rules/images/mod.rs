//! Images, samplers and derivatives.

mod access;
mod advice;
mod bindless;
mod derivatives;
mod operands;
mod processing;
mod processing_advice;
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
    advice::RULES,
    processing_advice::RULES,
];
