//! Cooperative matrices and vectors.

mod arithmetic;
mod arrays;
mod buffers;
pub(crate) mod callbacks;
pub(crate) mod conversions;
pub(crate) mod matrices;
mod vectors;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    conversions::RULES,
    arrays::RULES,
    matrices::RULES,
    arithmetic::RULES,
    vectors::RULES,
    buffers::RULES,
];
