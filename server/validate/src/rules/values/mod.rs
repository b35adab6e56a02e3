//! Types, constants, and the instructions that compute with values.

mod arithmetic;
mod bits;
mod composites;
mod constants;
mod conversions;
mod debug;
mod debug_info;
mod dot_products;
mod extended;
mod glsl;
mod intel;
mod logic;
mod miscellaneous;
mod narrow;
mod opencl;
mod reflection;
mod shapes;
mod source_positions;
mod structs;
mod types;

pub(super) use self::composites::logical_difference;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    types::RULES,
    structs::RULES,
    constants::RULES,
    arithmetic::RULES,
    dot_products::RULES,
    bits::RULES,
    logic::RULES,
    conversions::RULES,
    composites::RULES,
    narrow::RULES,
    miscellaneous::RULES,
    intel::RULES,
    debug::RULES,
    extended::RULES,
    glsl::RULES,
    opencl::RULES,
    debug_info::RULES,
    reflection::RULES,
];
