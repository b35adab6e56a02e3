//! The declarations of types.

pub(crate) mod contents;
mod declarations;
mod scalars;
mod structs;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[declarations::RULES, structs::RULES, scalars::RULES];
