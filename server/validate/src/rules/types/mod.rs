//! The declarations of types.

pub(crate) mod contents;
mod declarations;
mod scalars;
mod structs;
mod unsized_values;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[declarations::RULES, structs::RULES, scalars::RULES, unsized_values::RULES];
