//! The state of a run. It is plain data, so a copy of it is a checkpoint.

mod flow;
mod log;
mod registers;
mod subgroup;

pub use self::flow::{Flow, State};
pub use self::log::{Log, Message, Touch, Trace};
pub use self::registers::Registers;
pub use self::subgroup::{Constants, Subgroup, WorkgroupMemory};
