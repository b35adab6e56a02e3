//! Going from one place to another: within a module, and between it and its source.

pub mod call_hierarchy;
pub mod definition;
pub mod origin;
pub mod references;
pub mod source_files;
pub mod source_lines;
pub mod value_sources;
