//! Control flow within functions, and calls between them.

mod block;
mod branches;
mod calls;
mod cfg;
mod dominators;
pub(crate) mod frontiers;
pub(crate) mod functions;
mod graph;
mod labels;

pub(crate) use self::block::skeleton;
pub use self::block::{Block, BlockParts, is_terminator};
pub use self::branches::{Branches, Ending};
pub use self::calls::{CallGraph, Reference};
pub use self::cfg::Cfg;
pub use self::dominators::Dominators;
pub use self::graph::{Graph, GraphBuilder};
pub use self::labels::Labels;
