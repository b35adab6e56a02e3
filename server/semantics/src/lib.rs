//! Incremental queries over SPIR-V assembly.
//!
//! A [`Document`] takes edits and keeps salsa's inputs current. A [`Snapshot`] reads one state of
//! it, on any thread. A [`Module`] answers what ids mean, in terms of [`Inst`]s, which hold no
//! positions: [`Snapshot::range`] turns a [`Place`] into text last.

mod allowances;
pub mod arithmetic;
mod constants;
mod db;
pub mod debug_info;
mod decorations;
mod edit;
mod entry;
mod features;
mod flow;
pub mod folding;
mod index;
mod inst;
pub mod layout;
mod levels;
mod module;
mod names;
mod parallel;
mod pointers;
mod section;
mod specialized;
mod target;
mod text;
mod type_name;
mod types;
pub mod uniformity;
pub mod variables;
pub mod writer;

pub use allowances::Allowances;
pub use arithmetic::Scalar;
pub use db::{Chunk, Db, Function, FunctionPart, ModuleId, Snapshot};
pub use decorations::Decorated;
pub use edit::Document;
pub use entry::EntryPoint;
pub use features::Features;
pub use flow::{
    Block, BlockParts, Branches, CallGraph, Cfg, Dominators, Ending, Graph, GraphBuilder, Labels,
    Reference, is_terminator,
};
pub use inst::{Arg, Inst, Key, Part, Place};
pub use levels::{Level, Levels};
pub use module::Module;
pub use names::Id;
pub use pointers::{Chain, written};
pub use salsa::Cancelled;
pub use section::{Section, is_unknown_declaration};
pub use specialized::Specialized;
pub use spvasm_tree::literal::{NumberType, distortion};
pub use spvasm_tree::{Fault, Import, SyntaxError, TextRange, TextSize, advice};
pub use target::{DescriptorLayout, IgnoredVersion, Limits, Options, Settings, Target};
pub use text::{Encoding, Hit, LineColumn, Piece, Positions};
pub use types::{Image, Ty};
