//! Moves a run as the user asks.

mod arrivals;
mod commands;
mod ending;
mod state;

pub use self::state::{Debugger, Question, Start};
