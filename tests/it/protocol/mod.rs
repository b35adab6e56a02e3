//! The language server, through the protocol.

mod binaries;
mod capabilities;
mod commands;
mod configuration;
mod reading;
mod run;
mod support;
mod survival;
mod sync;
mod writing;
