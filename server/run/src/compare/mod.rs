//! Runs a module in several ways, and says whether the results agree.

mod device;
mod differences;
mod runs;
mod subgroups;

pub use self::device::compare_with_device;
pub use self::subgroups::compare_subgroup_sizes;
