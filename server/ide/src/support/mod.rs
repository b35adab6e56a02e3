//! What the features of several groups share.

pub mod describe;
pub(crate) mod described;
pub(crate) mod diff;
pub(crate) mod friendly_names;
pub mod manual;
pub mod markdown;
pub mod mention;
pub(crate) mod needs;
pub(crate) mod renaming;
pub mod walk;
