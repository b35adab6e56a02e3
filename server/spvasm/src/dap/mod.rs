//! The debug adapter.
//!
//! One thread reads requests. Another answers them and, between two, moves the run a slice further,
//! so it needs no lock and can always be paused.
//!
//! A new request is a function of a `Server`, and a row of `router.rs`.

mod arguments;
mod breakpoints;
mod capabilities;
mod client;
mod console;
mod events;
mod frames;
mod handles;
mod hosted;
mod motion;
mod program;
mod router;
mod serve;
mod server;
mod sources;
mod text;
mod variables;
mod wishes;

use anyhow::Result;

use crate::project::Status;

/// Serves one client, until it disconnects or goes away.
pub fn run() -> Result<Status> {
    serve::serve(client::Client::connect()?);
    Ok(Status::Success)
}
