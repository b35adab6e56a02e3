//! `spvasm`: the command line, the language server and the debug adapter.
//!
//! `cli`, `lsp` and `dap` are front ends. All stand on `project`, and none imports another.
//! `commands` reads the arguments and starts one of them.

mod cli;
mod commands;
mod dap;
#[cfg(test)]
mod layers;
mod lsp;
mod project;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    commands::main()
}
