//! Undefined behaviour and undefined values that constants prove, and reads of unwritten variables.

mod constants;
mod guards;
pub(super) mod indexes;
mod operands;
mod pointers;
mod variables;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[constants::RULES, variables::RULES];
