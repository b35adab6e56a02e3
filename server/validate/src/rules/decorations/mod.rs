//! Decorations, and what they can be applied to.

mod annotations;
mod clashes;
mod float_controls;
mod linkage;
mod meaning;
mod memory_qualifiers;
pub(crate) mod parameter_attributes;
mod precision;
mod targets;
pub(crate) mod wording;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    linkage::RULES,
    float_controls::RULES,
    annotations::RULES,
    clashes::RULES,
    memory_qualifiers::RULES,
];
