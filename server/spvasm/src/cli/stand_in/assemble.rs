//! `spirv-as`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use spvasm_binary::{Options, assemble, to_bytes};
use spvasm_tree::{Edit, Fault, apply_edits, comments, lex};

use super::arguments::{self, Dialect};
use super::exit::Exit;
use crate::cli::assemble::findings;
use crate::cli::report::{self, Finding};
use crate::project::files;
use crate::project::source::Source;
use crate::project::write::write;

const DEFAULT_OUTPUT: &str = "out.spv";

/// Assemble SPIR-V text into a binary. This is spvasm, standing in for spirv-as.
#[derive(clap::Parser)]
#[command(name = "spirv-as")]
struct Args {
    /// The assembly, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the binary goes, or `-` for standard output
    #[arg(short, value_name = "OUT", default_value = DEFAULT_OUTPUT, allow_hyphen_values = true)]
    output: OsString,
    /// Write the newest SPIR-V version of this environment, such as vulkan1.2 or spv1.4
    #[arg(long, value_name = "ENV")]
    target_env: Option<String>,
    /// Give ids such as %7 that number; other ids fill the gaps
    #[arg(long)]
    preserve_numeric_ids: bool,
}

pub fn run() -> Result<Exit> {
    let args: Args = arguments::parse(Dialect::WithEquals);
    // An empty value, as an unset variable of a build gives, counts as none.
    let output =
        Path::new(if args.output.is_empty() { DEFAULT_OUTPUT.as_ref() } else { &*args.output });
    let version = match args.target_env.as_deref() {
        None | Some("") => None,
        Some(name) => Some(arguments::environment(name).map_err(Error::msg)?.spirv),
    };
    let options =
        Options { version, preserve_numeric_ids: args.preserve_numeric_ids, ..Options::default() };

    let name = files::name(&args.file);
    let source = Source::read(&args.file)?;
    let text = source.text.as_str();
    let joined = as_one_module(text);
    let modules = match assemble(&joined, &options) {
        Ok(modules) => modules,
        Err(errors) => {
            let first = &errors[0];
            let is_opcode =
                first.fault == Fault::UnknownOpcode && text[first.range].starts_with("Op");
            report::refuse(&name, text, &findings(text, errors));
            return Ok(if is_opcode { Exit::UnknownOpcode } else { Exit::BadText });
        }
    };
    if let Some(string) = source.damaged_string() {
        report::refuse(&name, text, &[Finding::damaged_string(string)]);
        return Ok(Exit::BadText);
    }
    write(output, &to_bytes(&modules[0].words))?;
    Ok(Exit::Success)
}

/// To `spirv-as`, `; SPIR-V` is a comment like any other. This blanks each, and moves no offset.
fn as_one_module(text: &str) -> Cow<'_, str> {
    let has_later_header = memchr::memmem::find_iter(text.as_bytes(), "; SPIR-V").any(|at| at > 0);
    if !has_later_header {
        return Cow::Borrowed(text);
    }
    let mut edits = Vec::new();
    for token in lex(text).filter(|token| comments::is_module_header(token.text)) {
        edits.push(Edit { range: token.range(), text: " ".repeat(token.text.len()) });
    }
    Cow::Owned(apply_edits(text, &edits))
}
