//! `spvasm`: the command line and the language server.
//!
//! `cli` and `lsp` are front ends. Both stand on `project`, and neither imports the other.
//! `commands` reads the arguments and starts one of them.

mod cli;
mod commands;
#[cfg(test)]
mod layers;
mod lsp;
mod project;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    commands::main()
}
