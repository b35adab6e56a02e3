//! Going from one place in a module to another.

pub mod call_hierarchy;
pub mod definition;
pub mod references;
pub mod source_lines;
pub mod value_sources;
