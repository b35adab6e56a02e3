//! The rules, filed by the specification's subjects. A file with a table `RULES` is a family.

/// The whole name of one of Vulkan's standalone rules.
macro_rules! standalone {
    ($name:literal) => {
        concat!("VUID-StandaloneSpirv-", $name)
    };
}

pub(crate) mod control_flow;
mod cooperative;
mod decorations;
mod extended_sets;
mod images;
mod interface;
mod kernels;
mod layout;
mod memory;
pub(crate) mod module;
mod prelude;
mod ray_tracing;
mod subgroups;
mod synchronization;
mod tensors;
mod types;
mod undefined;
mod uniformity;
mod values;

pub(crate) const SUBJECTS: &[&[&[crate::rule::Rule]]] = &[
    module::FAMILIES,
    control_flow::FAMILIES,
    types::FAMILIES,
    values::FAMILIES,
    extended_sets::FAMILIES,
    memory::FAMILIES,
    synchronization::FAMILIES,
    subgroups::FAMILIES,
    kernels::FAMILIES,
    images::FAMILIES,
    interface::FAMILIES,
    decorations::FAMILIES,
    layout::FAMILIES,
    ray_tracing::FAMILIES,
    cooperative::FAMILIES,
    tensors::FAMILIES,
    undefined::FAMILIES,
    uniformity::FAMILIES,
];
