//! The binary under the names `spirv-as`, `spirv-val` and `spirv-dis`.
//!
//! It then has their flags, defaults and exit statuses, as probing SPIRV-Tools 2026.4 showed them.
//! It reads no `spvasm.toml`, and is silent on success.

mod arguments;
mod assemble;
mod disassemble;
mod exit;
mod validate;

use std::path::Path;
use std::process::ExitCode;

use self::exit::Exit;
use super::output;

/// One of the reference tools.
#[derive(Clone, Copy)]
pub enum Tool {
    Assembler,
    Validator,
    Disassembler,
}

impl Tool {
    /// The tool under whose name this process was started, if any.
    pub fn invoked() -> Option<Tool> {
        let program = std::env::args_os().next()?;
        match Path::new(&program).file_stem()?.to_str()? {
            "spirv-as" => Some(Tool::Assembler),
            "spirv-val" => Some(Tool::Validator),
            "spirv-dis" => Some(Tool::Disassembler),
            _ => None,
        }
    }

    pub fn run(self) -> ExitCode {
        let outcome = match self {
            Tool::Assembler => assemble::run(),
            Tool::Validator => validate::run(),
            Tool::Disassembler => disassemble::run(),
        };
        let exit = outcome.unwrap_or_else(|error| {
            output::complain(&error);
            Exit::Failure
        });
        ExitCode::from(exit as u8)
    }
}
