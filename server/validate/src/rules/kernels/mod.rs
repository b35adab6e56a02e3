//! What only kernels have.

mod environment;
mod intel;
mod objects;
mod pipes_and_queues;
mod printf;
mod scopes;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    intel::RULES,
    pipes_and_queues::RULES,
    environment::RULES,
    printf::RULES,
    scopes::RULES,
    objects::RULES,
];
