//! The bytes of a run, and the records that show races on them.

mod buffer;
mod claims;
mod local;
mod shadow;

pub use self::buffer::Buffer;
pub use self::claims::{Claim, Claims, Use};
pub use self::local::LocalMemory;
pub use self::shadow::{Accessor, Record, Shadow};
