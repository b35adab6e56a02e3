//! `spvasm dis`.

use std::path::PathBuf;

use anyhow::Result;
use spvasm_binary::{Style, disassemble, read_words};
use spvasm_ide::config::Configs;

use super::output;
use super::settings::GrammarArgs;
use crate::project::write::write;
use crate::project::{Status, files};

/// A damaged binary can have a problem in every word.
const MOST_PROBLEMS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The binary, in either byte order or as a hexadecimal dump, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the text goes, or `-` for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Use colours, as is the default on a terminal
    #[arg(long, overrides_with = "no_color")]
    color: bool,
    /// Use no colours
    #[arg(long, overrides_with = "color")]
    no_color: bool,
    /// Start every line at the margin
    #[arg(long)]
    no_indent: bool,
    /// Leave out the header comments
    #[arg(long)]
    no_header: bool,
    /// Show ids as numbers
    #[arg(long)]
    raw_id: bool,
    /// Indent blocks by their depth in the structured control flow
    #[arg(long)]
    nested_indent: bool,
    /// Show blocks in the order of the structured control flow, not of the binary
    #[arg(long)]
    reorder_blocks: bool,
    /// Show each instruction's byte offset
    #[arg(long)]
    offsets: bool,
    /// Head the sections, and show decorations beside their targets
    #[arg(long)]
    comment: bool,
    /// Write unknown instructions as OpUnknown, and do not count them as errors
    #[arg(long)]
    handle_unknown_opcodes: bool,
    #[command(flatten)]
    grammar: GrammarArgs,
}

impl Args {
    fn uses_color(&self) -> bool {
        if self.color {
            return true;
        }
        if self.no_color || !files::is_standard(&self.output) {
            return false;
        }
        anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
    }

    fn style(&self) -> Result<Style> {
        let settings = self.grammar.settings(&Configs::default(), &self.file)?;
        Ok(Style {
            grammar: settings.grammar,
            header: !self.no_header,
            indent: !self.no_indent,
            friendly_names: !self.raw_id,
            nested_indent: self.nested_indent,
            reorder_blocks: self.reorder_blocks,
            offsets: self.offsets,
            comments: self.comment,
            color: self.uses_color(),
            unknown_as_numbers: self.handle_unknown_opcodes,
        })
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let name = files::name(&args.file);
    let bytes = files::read(&args.file)?;
    let (words, spare_bytes) = match read_words(&bytes) {
        Ok(read) => read,
        Err(why) => {
            output::error(format_args!("{name}: {why}"));
            return Ok(Status::Fault);
        }
    };
    let disassembly = disassemble(&words, &args.style()?);
    write(&args.output, &disassembly.bytes)?;

    let mut messages = Vec::new();
    for problem in disassembly.problems.iter().take(MOST_PROBLEMS) {
        messages.push(format!("at byte {:#x}, {}", problem.word * 4, problem.flaw));
    }
    if disassembly.problems.len() > MOST_PROBLEMS {
        let more = disassembly.problems.len() - MOST_PROBLEMS;
        messages.push(format!("{more} more instructions are not understood"));
    }
    if spare_bytes > 0 {
        let size = words.len() * 4 + spare_bytes;
        messages.push(format!("the file's {size} bytes are not a whole number of words"));
    }
    for message in &messages {
        output::error(format_args!("{name}: {message}"));
    }
    Ok(if messages.is_empty() { Status::Success } else { Status::Fault })
}
