//! The extended instruction sets.

mod amd;
mod common;
mod debug_definitions;
mod debug_info;
mod debug_operands;
mod glsl;
mod graph_debug_info;
mod opencl;
mod reflection;
mod source_positions;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    common::RULES,
    glsl::RULES,
    opencl::RULES,
    debug_info::RULES,
    amd::RULES,
    graph_debug_info::RULES,
    reflection::RULES,
    debug_definitions::RULES,
];
