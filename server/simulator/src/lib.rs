//! Runs a module on the CPU, and names what it does wrong.
//!
//! `compile` turns a valid module into a `program` of register code. `execute` takes its steps for
//! a whole subgroup at a time, on the state in `machine` and `memory`. `order` follows
//! happens-before, `schedule` decides who runs next, and `report` puts the faults into the author's
//! names. `stepping` lets a debugger move through a run in both directions.

mod agent;
mod compile;
mod execute;
mod fault;
mod follow;
mod lanes;
mod launch;
mod limits;
mod machine;
mod memory;
mod order;
mod program;
mod refusal;
mod report;
mod schedule;
mod simulator;
pub mod stepping;
mod texture;
mod undefined;

pub use fault::code;
pub use follow::{Byte, Departure, Followed, Writer};
pub use simulator::{DEFAULT_SUBGROUP_SIZE, NAME, Simulator};
