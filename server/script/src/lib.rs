//! The `;!` statements of a module, and the job that they describe.
//!
//! A [`Script`] holds a module's statements. [`Plan`] joins them with the module's [`Interface`]
//! into a job, which any backend can run. [`Script::check`] goes the same way without files or
//! buffers, for the editor.

mod check;
pub mod data;
mod descend;
mod interface;
mod limits;
mod locate;
mod plan;
mod port;
mod problem;
pub mod reflect;
mod starter;
mod syntax;

pub use descend::descend;
pub use interface::{Entry, ImageType, Interface, Role, SamplerType, SpecConstant, Variable};
pub use plan::{
    Block, Expectation, Plan, RUNNABLE, Selection, Settings, Unset, image_members,
    why_it_cannot_run,
};
pub use port::{Location, Port, StageVariable};
pub use problem::{Problem, Span};
pub use starter::{above_code, entry_label, missing_entry, starter, starter_statements};
pub use syntax::*;
