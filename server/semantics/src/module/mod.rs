//! A module's ids and instructions.

mod mentions;
mod view;

pub(crate) use self::view::Direction;
pub use self::view::Module;
