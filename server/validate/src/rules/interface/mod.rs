//! Entry points, execution modes, built-ins, and the variables that a stage shares.

mod builtin_access;
mod builtin_interface;
mod builtin_table;
pub(crate) mod builtins;
mod descriptors;
mod entry_points;
mod interpolation;
mod io_advice;
mod io_decorations;
mod io_parts;
mod io_types;
pub(crate) mod locations;
mod mesh_indexes;
mod milestones;
mod mode_advice;
mod mode_ids;
mod modes;
mod resources;
mod sequences;
mod stage_io;
pub(crate) mod stage_sets;
mod stages;
mod tally;
mod transform_feedback;
mod views;
mod workgroup_size;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    entry_points::RULES,
    modes::RULES,
    workgroup_size::RULES,
    resources::RULES,
    stage_io::RULES,
    locations::RULES,
    builtins::RULES,
    builtin_interface::RULES,
    stages::RULES,
    builtin_access::RULES,
    io_advice::RULES,
    sequences::RULES,
    mesh_indexes::RULES,
    views::RULES,
    mode_advice::RULES,
    descriptors::RULES,
];
