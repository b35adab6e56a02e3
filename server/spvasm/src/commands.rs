//! The list of commands, and the start of the one that the arguments name.
//!
//! A command gives a [`Status`]. An `Err` is bad usage or an unreadable file, and exits with 2.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::SIGABRT;

use crate::cli::stand_in::Tool;
use crate::cli::{
    assemble, check, devices, disassemble, explain, format, graph, output, regions, run, test,
};
use crate::project::Status;
use crate::project::threads::on_large_stacks;
use crate::{dap, lsp};

/// A language server, validator, assembler and runner for SPIR-V assembly.
#[derive(Parser)]
#[command(name = "spvasm", version = version(), propagate_version = true)]
#[command(args_override_self = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 if a module is at fault, 2 for bad usage or an \
        unreadable file."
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
    /// Run every file that has `;! expect` comments, or an Amber script, and report which hold
    Test(Box<test::Args>),
    /// Print each function's control-flow graph in Graphviz's DOT
    Cfg(graph::Args),
    /// List the assembly inside a C++, Amber or Markdown file, or print one region of it
    Regions(regions::Args),
    /// List the Vulkan devices
    Devices,
    /// The child process that talks to a device
    #[command(name = spvasm_device::WORKER, hide = true)]
    Worker,
    /// Print the page that explains a finding's code
    Explain(explain::Args),
    /// Serve an editor over standard input and output
    Lsp(lsp::Args),
    /// Serve a debugger over standard input and output, by the Debug Adapter Protocol
    Dap,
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
        Command::Regions(args) => regions::run(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Dap => dap::run(),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spvasm", &mut script);
    output::print(script)?;
    Ok(Status::Success)
}

/// When an allocation fails, Rust says so and aborts. This makes the exit status of that 2.
fn exit_plainly_on_abort() {
    spvasm_device::explain_aborts();
    let always = Arc::new(AtomicBool::new(true));
    _ = signal_hook::flag::register_conditional_shutdown(SIGABRT, Status::Usage as i32, always);
}

/// Runs the command that the arguments name, or stands in for the tool whose name the binary has.
pub fn main() -> ExitCode {
    if let Some(tool) = Tool::invoked() {
        return tool.run();
    }
    let command = Cli::parse().command;
    // A worker's parent explains how the worker ended, and needs its signal for that.
    if !matches!(command, Command::Worker) {
        exit_plainly_on_abort();
    }
    let outcome = match command {
        // Starting threads would cost these more than their work on a small file.
        Command::As(_) | Command::Dis(_) => dispatch(command),
        _ => on_large_stacks(|| dispatch(command)),
    };
    let status = outcome.unwrap_or_else(|error| output::complain(&error));
    ExitCode::from(status as u8)
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
