//! Types, and walks over their parts.

mod ty;
mod walks;

pub use self::ty::{Image, Ty};
