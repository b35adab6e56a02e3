//! Puts a run's faults and its trace into the author's names.

mod faults;
mod names;
mod trace;

pub use self::faults::describe;
pub use self::names::Names;
pub use self::trace::recording;
