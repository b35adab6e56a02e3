//! A job for a SPIR-V module, its outcome, and the trait of whatever runs one.
//!
//! A [`Job`] is plain data: bytes, slots and counts. A [`Backend`] runs it and gives an [`Outcome`].

mod backend;
mod error;
mod job;
mod outcome;
pub mod printf;

pub use backend::{Backend, Control};
pub use error::Error;
pub use job::*;
pub use outcome::{Outcome, Recording};
