//! `spirv-dis`.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use spvasm_binary::{Decoder, disassemble, read_words};
use spvasm_grammar::{Category, Grammar};

use super::arguments::{self, Dialect};
use super::exit::Exit;
use crate::cli::disassemble::StyleArgs;
use crate::cli::output;
use crate::project::binary::{describe, version_flaw};
use crate::project::files;
use crate::project::write::write;

/// Disassemble a SPIR-V binary into text. This is spvasm, standing in for spirv-dis.
#[derive(clap::Parser)]
#[command(name = "spirv-dis")]
struct Args {
    /// The binary or a hexadecimal dump of it, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the text goes, or `-` for standard output
    #[arg(short, value_name = "OUT", default_value = "-", allow_hyphen_values = true)]
    output: PathBuf,
    /// Use colours on standard output, as is the default on a terminal
    #[arg(long)]
    color: bool,
    /// Use no colours, even with --color
    #[arg(long)]
    no_color: bool,
    #[command(flatten)]
    style: StyleArgs,
}

impl Args {
    fn uses_color(&self) -> bool {
        let is_wanted = self.color || std::io::stdout().is_terminal();
        is_wanted && !self.no_color && files::is_standard(&self.output)
    }
}

/// Why a binary is not disassembled.
struct Refusal {
    exit: Exit,
    message: String,
}

pub fn run() -> Result<Exit> {
    let args: Args = arguments::parse(Dialect::WithEquals);
    let bytes = files::read(&args.file)?;
    match text_of(&bytes, &args) {
        Ok(text) => {
            write(&args.output, &text)?;
            Ok(Exit::Success)
        }
        Err(Refusal { exit, message }) => {
            output::error(format_args!("{}: {message}", files::name(&args.file)));
            Ok(exit)
        }
    }
}

fn text_of(bytes: &[u8], args: &Args) -> Result<Vec<u8>, Refusal> {
    let (words, spare_bytes) = read_words(bytes).map_err(|why| {
        let exit = if bytes.len().is_multiple_of(4) { Exit::BadBinary } else { Exit::Failure };
        Refusal { exit, message: why.to_string() }
    })?;
    if spare_bytes > 0 {
        let message = format!("the file ends with {spare_bytes} of a word's 4 bytes");
        return Err(Refusal { exit: Exit::Failure, message });
    }
    if let Some(message) = version_flaw(&words) {
        return Err(Refusal { exit: Exit::BadVersion, message });
    }
    let grammar = Grammar::standard();
    let disassembly = disassemble(&words, &args.style.style(grammar, args.uses_color()));
    let first_problem = disassembly.problems.first();
    check_ids(&words, first_problem.map_or(words.len(), |problem| problem.word))?;
    if let Some(problem) = first_problem {
        let message = format!("{}; `spvasm dis` shows the rest", describe(&words, problem));
        return Err(Refusal { exit: Exit::BadBinary, message });
    }
    Ok(disassembly.bytes)
}

/// Refuses the id 0 and a second definition, up to the instruction at the word `last`.
fn check_ids(words: &[u32], last: usize) -> Result<(), Refusal> {
    let grammar = Grammar::standard();
    let mut defined = HashSet::new();
    let mut decoder = Decoder::new(grammar, words);
    while let Some(instruction) = decoder.advance()
        && instruction.offset <= last
    {
        let refuse = |what: String| {
            let message = format!("at byte {:#x}, {what}", instruction.offset * 4);
            Err(Refusal { exit: Exit::BadId, message })
        };
        for operand in &instruction.operands {
            if grammar.kind(operand.kind).category == Category::Id && operand.words[0] == 0 {
                return refuse("an id is 0".into());
            }
        }
        if let Some(id) = instruction.result()
            && !defined.insert(id)
        {
            return refuse(format!("the id {id} is defined a second time"));
        }
    }
    Ok(())
}
