//! What `generator` writes from Khronos's grammar files.

pub(crate) mod names;
pub(crate) mod tables;
