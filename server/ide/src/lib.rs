//! Editor features for SPIR-V assembly, in terms of offsets and plain data. No type of the protocol appears here.

pub mod actions;
mod allowances;
pub mod call_hierarchy;
pub mod completion;
pub mod config;
pub mod cursor;
pub mod describe;
pub mod diagnostics;
pub mod fixes;
#[cfg(test)]
mod fixture;
pub mod folding;
pub mod graph;
pub mod hover;
pub mod inlay_hints;
pub mod manual;
pub mod markdown;
pub mod navigation;
mod near_misses;
pub mod references;
pub mod rename;
pub mod run_comments;
pub mod semantic_tokens;
pub mod signature_help;
pub mod source_lines;
pub mod sources;
pub mod symbols;
pub mod target;
mod typing;
pub mod unused;
pub mod walk;
mod writer;
