//! Running and tracing a document.

mod binary;
pub mod commands;
pub mod kept;
pub mod marks;
mod message;
mod progress;
mod record;
mod results;
pub mod tables;
pub mod traced;
pub mod turns;
