//! What holds a module together: syntax, ids, sections, and what enables each instruction.

pub(crate) mod availability;
mod debug;
pub(crate) mod encoding;
pub(crate) mod environment;
mod foreign_extensions;
pub(crate) mod forward_references;
pub(crate) mod ids;
mod models;
pub(crate) mod order;
pub(crate) mod syntax;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[
    syntax::RULES,
    ids::RULES,
    encoding::RULES,
    environment::RULES,
    debug::RULES,
    models::RULES,
    foreign_extensions::RULES,
];
