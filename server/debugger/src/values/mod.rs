//! Typed values in registers and in memory.

mod ids;
mod places;
mod pointers;
mod show;
mod value;

pub use self::ids::Context;
pub use self::places::Place;
pub use self::value::{Store, Value};
