//! The `;!` statements of a module, and the job that they describe.
//!
//! A [`Script`] holds a module's statements. [`Plan`] joins them with the module's [`Interface`]
//! into a job, which any backend can run. [`Script::check`] goes the same way without files or
//! buffers, for the editor.

mod check;
pub mod data;
mod interface;
mod plan;
mod port;
mod problem;
pub mod reflect;
mod syntax;

pub use interface::{Entry, ImageType, Interface, Role, SamplerType, SpecConstant, Variable};
pub use plan::{
    Block, Expectation, Plan, RUNNABLE, Selection, Settings, image_members, why_it_cannot_run,
};
pub use port::{Location, Port, StageVariable};
pub use problem::{Problem, Span};
pub use syntax::*;

/// The most bytes in all of a run's buffers and images.
const MAX_BYTES: usize = 1 << 30;
/// The most buffers, images and samplers in a run.
const MAX_RESOURCES: usize = 2048;
/// The most dispatches in a run.
const MAX_DISPATCHES: usize = 10_000;
/// The deepest nesting of a value, or of a type in a buffer.
const MAX_NESTING: usize = 64;
