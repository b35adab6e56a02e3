//! What a module shows to its environment: entry points, modes, decorations, layout and built-ins.

pub(super) const FAMILIES: &[&[crate::rule::Rule]] = &[];
