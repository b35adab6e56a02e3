//! A run that a debugger moves through, in both directions.
//!
//! A run is deterministic, so a *moment*, the number of steps taken, names one state. [`Replay`]
//! reaches an earlier moment from a checkpoint before it.

mod checkpoints;
mod effects;
mod invocations;
mod pages;
mod replay;
mod values;
mod watches;

pub use self::effects::{Caught, EarlierAccess, Effects, Hit};
pub use self::invocations::Activity;
pub use self::replay::Replay;
pub use self::values::{Extent, Home, Sample, Undefined};
pub use self::watches::Watch;
pub use crate::launch::Invocation;
pub use crate::program::{Site, part_at};
