//! Functions, blocks, branches and structured control flow.

mod abort;
mod aliasing;
mod back_edges;
pub(crate) mod blocks;
mod branches;
mod calls;
mod constructs;
pub(crate) mod demands;
pub(crate) mod dominance;
mod exits;
mod flow;
mod functions;
mod graph;
mod hints;
mod structure;
mod switches;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    functions::RULES,
    calls::RULES,
    blocks::RULES,
    branches::RULES,
    graph::RULES,
    constructs::RULES,
    abort::RULES,
    hints::RULES,
    aliasing::RULES,
];
