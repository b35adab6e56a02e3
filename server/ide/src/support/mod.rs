//! What the features of several groups share.

pub mod describe;
pub mod manual;
pub mod markdown;
pub mod mention;
pub mod walk;
pub(crate) mod writer;
