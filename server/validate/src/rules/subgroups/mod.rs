//! Group, subgroup and non-uniform instructions.

mod groups;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[groups::RULES];
