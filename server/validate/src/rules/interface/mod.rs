//! Entry points, execution modes, built-ins, and the variables that a stage shares.

mod builtin_interface;
mod builtin_table;
pub(crate) mod builtins;
mod entry_points;
pub(crate) mod locations;
mod modes;
mod resources;
mod stage_io;
pub(crate) mod stage_sets;
mod stages;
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
];
