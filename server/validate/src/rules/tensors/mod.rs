//! Tensors, their layouts and views, and data graphs.

mod access;
mod addressing;
mod graphs;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[access::RULES, addressing::RULES, graphs::RULES];
