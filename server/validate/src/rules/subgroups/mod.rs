//! Group, subgroup and non-uniform instructions.

mod advice;
mod groups;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[groups::RULES, advice::RULES];
