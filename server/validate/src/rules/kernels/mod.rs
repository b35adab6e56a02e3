//! What only kernels have.

mod intel;
mod pipes_and_queues;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[intel::RULES, pipes_and_queues::RULES];
