//! A job for a SPIR-V module, its outcome, and the trait of whatever runs one.
//!
//! A [`Job`] is plain data: bytes, slots and counts. A [`Backend`] runs it and gives an
//! [`Outcome`].

mod backend;
mod error;
mod format;
mod image;
mod job;
mod outcome;
pub mod printf;
mod progress;
mod stage;

pub use backend::{Backend, Control};
pub use error::Error;
pub use format::{FORMATS, Format, Numeric, Texel};
pub use image::{Border, Compare, Dim, Filter, Image, Sampler, Wrap};
pub use job::*;
pub use outcome::{ASK_FOR_A_TURN, Fault, Outcome, Recording, Related};
pub use progress::Progress;
pub use stage::{
    Argument, Attachment, Column, Conversion, Frame, Interpolant, Stage, Varying, Vertices,
};
