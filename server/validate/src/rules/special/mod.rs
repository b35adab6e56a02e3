//! Instructions for special hardware: rays, cooperative matrices and vectors, tensors and graphs.

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[];
