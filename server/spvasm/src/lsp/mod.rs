//! The language server.
//!
//! One thread reads messages and owns the documents. It polls each handler once before it reads on,
//! so whatever a handler does before its first `await` happens in the client's order: an edit is
//! applied, and a request takes its snapshot. Requests other than completion then run on worker
//! threads, and one more thread writes to the client.
//!
//! A new request is a function of a `File`, a row of `router.rs` and a field of `capabilities.rs`.
//! A new command is a function and a row of `commands.rs`.

mod abilities;
mod binaries;
mod calls;
mod capabilities;
mod code_actions;
mod commands;
mod completion;
mod configuration;
mod damaged;
mod diagnostics;
mod documents;
mod edits;
mod errors;
mod file;
mod formatting;
mod graph;
mod hints;
mod hosts;
mod legend;
mod lenses;
mod markup;
mod navigation;
mod outbox;
mod preferences;
mod rename;
mod repairs;
mod router;
mod run;
mod server;
mod session;
mod settings;
mod signatures;
mod source_files;
mod spellings;
mod structure;
mod symbols;
mod target;
mod threads;
mod tokens;
mod transport;
mod wire;
mod workspace;
mod written;

use anyhow::Result;
use tower_lsp::LspService;

use self::server::Server;
use crate::project::Status;

/// The arguments of `spvasm lsp`.
#[derive(clap::Args)]
pub struct Args {
    /// Ignored: the server always uses standard input and output
    #[arg(long)]
    stdio: bool,
}

/// Serves one client, until it says `exit` or goes away.
pub fn run(_: &Args) -> Result<Status> {
    let (service, socket) = LspService::new(Server::new);
    let was_shut_down =
        transport::serve(service, socket, std::io::stdin().lock(), std::io::stdout())?;
    Ok(if was_shut_down { Status::Success } else { Status::Fault })
}
