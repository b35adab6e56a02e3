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
mod ray_tracing;
mod subgroups;
mod synchronization;
mod tensors;
mod types;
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
];

/// What a family's file needs.
mod prelude {
    pub(crate) use spvasm_grammar::*;
    pub(crate) use spvasm_semantics::{
        Arg, Decorated, EntryPoint, Function, Id, Image, Inst, Place, Ty,
    };

    pub(crate) use crate::checked::{Checked, KeepGoing, OrStop, Stop};
    pub(crate) use crate::code::{self, Code};
    pub(crate) use crate::context::Cx;
    pub(crate) use crate::departures;
    pub(crate) use crate::draft::Draft;
    pub(crate) use crate::finding::{Remedy, Severity};
    pub(crate) use crate::pattern::*;
    pub(crate) use crate::phrases::either;
    pub(crate) use crate::required::{RequiredOperands, RequiredValue};

    pub(crate) use crate::rule::{
        Rule, advice, check, ext_advice, ext_check, ext_signature, signature,
    };
}
