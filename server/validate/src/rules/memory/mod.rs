//! Variables, pointers, loads and stores.

mod access;
mod chains;
mod consumers;
mod copies;
mod heaps;
pub(crate) mod memory_operands;
mod narrow;
mod pointer_flow;
pub(crate) mod pointers;
mod predicated;
mod storage;
mod variable_pointers;
mod variables;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    variables::RULES,
    storage::RULES,
    access::RULES,
    chains::RULES,
    pointers::RULES,
    variable_pointers::RULES,
    consumers::RULES,
    heaps::RULES,
    copies::RULES,
    predicated::RULES,
];
