//! The text of a snapshot, and the way between it and instructions. Salsa tracks none of the
//! positions.

pub(crate) mod extent;
mod pieces;
mod positions;
mod remarks;
mod similar_names;
mod source_map;

pub use self::extent::{Encoding, LineColumn};
pub use self::pieces::Piece;
pub use self::positions::Positions;
pub use self::source_map::Hit;
