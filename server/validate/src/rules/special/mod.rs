//! Instructions for special hardware: rays, cooperative matrices and vectors, tensors and graphs.

mod cooperative_arrays;
pub(super) mod cooperative_matrices;
mod cooperative_vectors;
mod graphs;
mod hit_objects;
mod ray_queries;
mod rays;
mod tensor_addressing;
mod tensors;

pub(super) use self::rays::TRACING;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    rays::RULES,
    ray_queries::RULES,
    hit_objects::RULES,
    hit_objects::MOTION,
    cooperative_matrices::RULES,
    cooperative_arrays::RULES,
    cooperative_vectors::RULES,
    tensor_addressing::RULES,
    tensors::RULES,
    graphs::RULES,
];
