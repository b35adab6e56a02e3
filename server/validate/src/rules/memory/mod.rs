//! Variables, pointers, loads and stores.

mod access;
mod addresses;
mod buffers;
mod chains;
mod consumers;
mod copies;
mod descriptor_arrays;
mod handles;
mod heaps;
pub(crate) mod memory_operands;
mod narrow;
pub(crate) mod paths;
mod physical_matrices;
mod pointer_flow;
pub(crate) mod pointers;
mod predicated;
mod promises;
mod storage;
mod strides;
mod variable_pointers;
mod variables;
mod writes;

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
    buffers::RULES,
    descriptor_arrays::RULES,
    physical_matrices::RULES,
    handles::RULES,
    promises::RULES,
    writes::RULES,
    strides::RULES,
    addresses::RULES,
];
