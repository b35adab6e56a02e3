//! Values to bytes and back, by the module's layout.

mod amount;
pub(crate) mod encode;
mod export;
pub(crate) mod files;
pub(crate) mod layout;
mod memory;
mod npy;
mod picture;
pub(crate) mod scalar;
mod sequence;
pub(crate) mod signedness;
mod table;

pub use self::export::export;
pub use self::files::Files;
pub use self::layout::{Layout, List, ListKind, Member, Shape};
pub use self::picture::{preview, to_png};
pub use self::scalar::{Number, Scalar};
pub use self::table::{Row, Table};
