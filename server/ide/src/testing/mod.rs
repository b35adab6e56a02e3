//! What the tests of this crate share, and the test that spans its features.

mod damaged_files;
mod fixture;
mod modules;

pub use self::fixture::Fixture;
pub use self::modules::{EXAMPLE, assert_valid, load, shader, words};
