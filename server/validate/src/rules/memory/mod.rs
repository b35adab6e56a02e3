//! Memory, images, and the instructions that order access to them.

/// The whole name of one of Vulkan's standalone rules.
macro_rules! standalone {
    ($name:literal) => {
        concat!("VUID-StandaloneSpirv-", $name)
    };
}

mod access;
mod atomics;
mod chains;
mod consumers;
mod contents;
mod groups;
mod heaps;
mod image_operands;
mod image_queries;
mod image_types;
mod images;
mod kernels;
mod memory_operands;
mod narrow;
mod pointer_flow;
mod pointers;
mod scopes;
mod semantics;
mod storage;
mod variable_pointers;
mod variables;

pub(crate) use self::memory_operands::access_operands;
pub(crate) use self::pointers::accessed;
pub(crate) use self::scopes::{execution_scope, memory_scope, scope};

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    variables::RULES,
    storage::RULES,
    access::RULES,
    chains::RULES,
    pointers::RULES,
    variable_pointers::RULES,
    consumers::RULES,
    heaps::RULES,
    atomics::RULES,
    scopes::RULES,
    groups::RULES,
    kernels::RULES,
    image_types::RULES,
    images::RULES,
    image_queries::RULES,
];
