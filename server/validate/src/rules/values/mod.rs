//! Types, constants, and the instructions that compute with values.

mod arithmetic;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[arithmetic::RULES];
