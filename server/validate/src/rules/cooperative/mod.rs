//! Cooperative matrices and vectors.

mod arrays;
pub(crate) mod conversions;
pub(crate) mod matrices;
mod vectors;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[conversions::RULES, arrays::RULES, matrices::RULES, vectors::RULES];
