//! What a module shows to its environment: entry points, modes, decorations, layout and built-ins.

mod builtins;
mod entry;

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[entry::RULES, builtins::RULES];
