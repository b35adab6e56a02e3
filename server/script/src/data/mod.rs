//! Values to bytes and back, by the module's layout.

mod encode;
mod files;
mod layout;
mod npy;
mod picture;
mod scalar;
mod sequence;
mod table;

pub(crate) use self::encode::{Encoded, Encoder, Pointee, no_member};
pub use self::files::{Files, export};
pub use self::layout::{Layout, List, ListKind, Member, Shape};
pub(crate) use self::picture::Picture;
pub use self::picture::to_png;
pub use self::scalar::{Number, Scalar};
pub use self::table::{Row, Table};
