//! Memory, images, and the instructions that order access to them.

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[];
