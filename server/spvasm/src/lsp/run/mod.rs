//! Running and tracing a document.

pub mod commands;
pub mod kept;
pub mod marks;
mod message;
mod progress;
mod results;
pub mod tables;
pub mod traced;
