//! Runs, tests and traces SPIR-V compute modules.
//!
//! A [`Script`] holds a module's `;!` comments. [`Prepared`] joins it with the module's [`Interface`] into a job, and
//! running that gives a [`Report`]. [`Script::check`] goes the same way without files or buffers, for the editor.

pub mod data;
mod expect;
mod interface;
mod plan;
mod prepare;
mod probe;
mod problem;
mod reflect;
mod report;
pub mod script;

pub use expect::Verdict;
pub use interface::{Entry, ImageType, Interface, Role, SpecConstant, Variable};
pub use plan::image_members;
pub use prepare::{Options, Prepared, load, module_for, refusal};
pub use probe::{Trace, TracedBlock, TracedValue};
pub use problem::{Problem, Span};
pub use report::{Buffer, Report};
pub use script::Script;
pub use spvasm_grammar::counted;

/// The most bytes in all of a run's buffers and images.
const MAX_BYTES: usize = 1 << 30;
/// The most buffers, images and samplers in a run.
const MAX_RESOURCES: usize = 2048;
/// The most dispatches in a run.
const MAX_DISPATCHES: usize = 10_000;
/// The deepest nesting of a value, or of a type in a buffer.
const MAX_NESTING: usize = 64;
/// The seconds that a run may take, unless the user gives another limit.
pub const DEFAULT_TIMEOUT: f64 = 30.0;
