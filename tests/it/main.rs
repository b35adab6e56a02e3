//! Tests that drive the binary or span crates. They share one executable, so they link once.

mod command_line;
mod dap;
mod editors;
mod fix;
mod hosts;
mod layers;
mod protocol;
mod raw_words;
mod reference;
mod run;
mod source_language;
mod text_properties;
mod validation;
