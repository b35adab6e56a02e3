//! Tests that drive the binary or span crates. They share one executable, so they link once.

mod protocol;
mod reference;
mod text_properties;
