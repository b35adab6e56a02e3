//! Control flow within functions, and calls between them.

mod calls;
mod cfg;
mod dominators;
pub(crate) mod frontiers;
pub(crate) mod functions;
mod graph;
mod labels;

pub use self::calls::{CallGraph, Reference};
pub(crate) use self::cfg::skeleton;
pub use self::cfg::{Block, Cfg, is_terminator};
pub use self::dominators::Dominators;
pub use self::graph::Graph;
pub use self::labels::Labels;
