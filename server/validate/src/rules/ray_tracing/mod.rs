//! The ray-tracing pipeline, ray queries and hit objects.

mod hit_objects;
mod motion;
pub(crate) mod pipeline;
mod queries;
mod rays;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[hit_objects::RULES, motion::RULES, pipeline::RULES, queries::RULES, rays::RULES];
