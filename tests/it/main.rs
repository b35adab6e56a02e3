//! Tests that drive the binary or span crates. They share one executable, so they link once.

mod protocol;
mod command_line;
mod reference;
mod text_properties;
