//! Decides which subgroup runs next, in the same way on every run.

mod execution;
mod meeting;
mod parallel;
mod run;
mod supervisor;
mod workgroup;

pub use self::execution::{Execution, Plan};
pub use self::run::run;
pub use self::supervisor::{Ending, Supervisor};
pub use self::workgroup::{Pause, Workgroup};
