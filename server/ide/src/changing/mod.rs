//! Changing a module on request: fixes, renames and actions on a whole file.

pub mod actions;
pub mod fixes;
pub mod rename;
pub mod target;
