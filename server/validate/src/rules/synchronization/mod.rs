//! Scopes, memory semantics, atomics and barriers.

mod atomics;
mod barriers;
pub(crate) mod scopes;
mod semantics;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[atomics::RULES, barriers::RULES];
