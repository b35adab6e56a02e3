//! What must be uniform, and is known to diverge.

mod violations;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[violations::RULES];
