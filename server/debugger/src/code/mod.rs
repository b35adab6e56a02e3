//! The instructions that a run can stop at, and the lines of the source that they come from.

mod instruction;
mod lines;
mod table;

pub use self::instruction::{Instruction, Level, Line, Spot, View};
pub use self::table::Code;
