//! Offsets and strides in memory that is laid out explicitly.

mod explicit;
mod offsets;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[explicit::RULES];
