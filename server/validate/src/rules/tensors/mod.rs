//! Tensors, their layouts and views, and data graphs.

mod access;
mod addressing;
mod graph_ports;
mod graphs;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] =
    &[access::RULES, addressing::RULES, graph_ports::RULES, graphs::RULES];
