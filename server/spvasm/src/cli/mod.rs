//! The command line. A command gives a [`Status`]; an `Err` is bad usage or an unreadable file, and exits with 2.

mod assemble;
mod check;
mod devices;
mod disassemble;
mod explain;
pub mod files;
mod format;
mod graph;
pub mod report;
mod run;
pub mod settings;
pub mod source;
mod test;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::SIGABRT;

/// The stack of every thread that analyses a module. Only the part that is used costs memory.
pub const STACK_SIZE: usize = 16 << 20;

/// How a command ended. The worst of several is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Success, perhaps with warnings.
    Success = 0,
    /// The module is at fault.
    Fault = 1,
    /// Bad usage, or a file that cannot be read or written; the command has said which.
    Usage = 2,
}

/// A language server, validator, assembler and runner for SPIR-V assembly.
#[derive(Parser)]
#[command(name = "spvasm", version = version(), propagate_version = true, args_override_self = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 if a module is at fault, 2 for bad usage or an unreadable file."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's flags are built, since that shows in the time of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report every error and warning in files, folders or binaries
    Check(check::Args),
    /// Assemble text into a binary, without validating it
    As(assemble::Args),
    /// Disassemble a binary into text
    Dis(disassemble::Args),
    /// Format files in place, in the aligned style of the disassembler
    Fmt(format::Args),
    /// Check, assemble and dispatch a compute entry point, then print the buffers that it wrote
    Run(Box<run::Args>),
    /// Run every file that has `;! expect` comments, and report which hold
    Test(test::Args),
    /// Print each function's control-flow graph in Graphviz's DOT
    Cfg(graph::Args),
    /// List the Vulkan devices
    Devices,
    /// The child process that talks to a device
    #[command(name = spvasm_device::WORKER, hide = true)]
    Worker,
    /// Print the page that explains a finding's code
    Explain(explain::Args),
    /// Serve an editor over standard input and output
    Lsp(crate::lsp::Args),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

fn version() -> &'static str {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), spvasm_grammar::REVISION).leak()
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::As(args) => assemble::run(&args),
        Command::Dis(args) => disassemble::run(&args),
        Command::Fmt(args) => format::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Devices => devices::run(),
        Command::Worker => spvasm_device::serve(),
        Command::Cfg(args) => graph::run(&args),
        Command::Lsp(args) => crate::lsp::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "spvasm", &mut script);
            files::write("-".as_ref(), &script).map(|()| Status::Success)
        }
    }
}

/// Says why a command, or its work on one file, could not be done.
pub fn complain(error: &anyhow::Error) -> Status {
    // A reader such as `head` has seen enough, and needs no message.
    if error
        .downcast_ref::<std::io::Error>()
        .is_none_or(|error| error.kind() != ErrorKind::BrokenPipe)
    {
        report::error(error);
    }
    Status::Usage
}

/// Runs a command on a thread with a big stack, beside a pool of such threads.
fn dispatch_on_threads(command: Command) -> Result<Status> {
    const NO_ROOM: &str = "cannot start a thread, for a cap on memory or on processes";
    rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global().ok().context(NO_ROOM)?;
    let builder = std::thread::Builder::new().name("main".into()).stack_size(STACK_SIZE);
    let worker = builder.spawn(|| dispatch(command)).context(NO_ROOM)?;
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Rust says that an allocation failed, and aborts. A worker's end is for its parent to explain.
    let is_ours = Arc::new((!matches!(command, Command::Worker)).into());
    signal_hook::flag::register_conditional_shutdown(SIGABRT, Status::Usage as i32, is_ours).ok();
    let outcome = match command {
        // Starting threads would cost these more than their work on a small file.
        command @ (Command::As(_) | Command::Dis(_)) => dispatch(command),
        command => dispatch_on_threads(command),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| complain(&error)) as u8)
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
