//! Runs, tests and traces SPIR-V modules: a script on a backend.
//!
//! [`Prepared`] joins a module's script with the [`Options`] into a job and chooses its backend.
//! Running that gives a [`Report`].

mod backend;
mod compare;
mod expect;
#[doc(hidden)]
mod first_release;
mod image_uses;
mod load;
mod notes;
mod options;
mod prepare;
mod probe;
mod record;
mod report;
mod simulated;
mod specialized;
mod trace;
mod vertex_stage;

pub use backend::SIMULATOR;
pub use compare::{compare_subgroup_sizes, compare_with_device};
pub use expect::{Verdict, WrongValue};
#[doc(hidden)]
pub use first_release::*;
pub use load::{load, module_for, refusal};
pub use options::{DEFAULT_TIMEOUT, Options};
pub use prepare::Prepared;
pub use record::{Recorded, RecordedFile};
pub use report::{Buffer, Report, Split};
pub use spvasm_job::{Fault, Progress};
pub use trace::{Trace, TracedBlock, TracedValue};
