//! Scopes, memory semantics, atomics and barriers.

mod advice;
mod atomics;
mod barriers;
pub(crate) mod scopes;
mod semantics;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[atomics::RULES, barriers::RULES, advice::RULES];
