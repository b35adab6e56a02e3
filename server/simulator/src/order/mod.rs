//! Happens-before, as the Vulkan and OpenCL memory models define it.
//!
//! Each subgroup counts its releases, and an access is stamped with that count. An invocation's
//! [`Knowledge`] says, for every other invocation, which of its stamps happen before its own next
//! access. Lanes that run in step learn nothing of each other.

mod clocks;
mod knowledge;

pub use self::clocks::{Clocks, Member, Releases, Visit, control_barrier};
pub use self::knowledge::Knowledge;
