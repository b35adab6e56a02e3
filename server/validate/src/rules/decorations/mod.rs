//! Decorations, and what they can be applied to.

mod annotations;
mod float_controls;
mod linkage;
mod targets;
pub(crate) mod wording;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[linkage::RULES, float_controls::RULES, annotations::RULES];
