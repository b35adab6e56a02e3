//! Runs, tests and traces SPIR-V modules: a script on a backend.
//!
//! [`Prepared`] joins a module's script with the [`Options`] into a job and chooses its backend.
//! Running that gives a [`Report`].

mod backend;
mod expect;
#[doc(hidden)]
mod first_release;
mod load;
mod options;
mod prepare;
mod probe;
mod report;
mod simulated;
mod trace;
mod vertex_stage;

pub use backend::SIMULATOR;
pub use expect::Verdict;
#[doc(hidden)]
pub use first_release::*;
pub use load::{load, module_for, refusal};
pub use options::{DEFAULT_TIMEOUT, Options};
pub use prepare::Prepared;
pub use report::{Buffer, Report};
pub use spvasm_job::{Fault, Progress};
pub use trace::{Trace, TracedBlock, TracedValue};
