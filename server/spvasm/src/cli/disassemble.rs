//! `spvasm dis`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use spvasm_binary::{Disassembly, Problem, Style, binaries_in, disassemble, read_words};
use spvasm_grammar::Grammar;
use spvasm_ide::config::Configs;

use super::output;
use super::settings::GrammarArgs;
use crate::project::binary::{causes, describe};
use crate::project::write::write;
use crate::project::{Status, files};

/// A damaged binary can have a problem in every word.
const MOST_PROBLEMS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The binary, in either byte order or as a hexadecimal dump or a C array, or `-` for standard
    /// input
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
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    grammar: GrammarArgs,
}

// The flags that shape the text. Clap would show a doc comment here as the help of the command.
#[derive(clap::Args)]
pub struct StyleArgs {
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
}

impl StyleArgs {
    pub fn style(&self, grammar: &'static Grammar, color: bool) -> Style {
        Style {
            grammar,
            color,
            header: !self.no_header,
            indent: !self.no_indent,
            friendly_names: !self.raw_id,
            nested_indent: self.nested_indent,
            reorder_blocks: self.reorder_blocks,
            offsets: self.offsets,
            comments: self.comment,
            unknown_as_numbers: self.handle_unknown_opcodes,
        }
    }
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
}

pub fn run(args: &Args) -> Result<Status> {
    let name = files::name(&args.file);
    let bytes = files::read(&args.file)?;
    let settings = args.grammar.settings(&Configs::default(), &args.file)?;
    let style = args.style.style(settings.grammar, args.uses_color());
    let mut binaries = binaries_in(&bytes);
    if binaries.is_empty() {
        // Reading its words tells why it is none.
        binaries.push(Cow::Borrowed(&bytes));
    }
    let mut text = Vec::new();
    let mut messages = Vec::new();
    for binary in binaries {
        let (words, spare_bytes) = match read_words(&binary) {
            Ok(read) => read,
            Err(why) => {
                output::error(format_args!("{name}: {why}"));
                return Ok(Status::Fault);
            }
        };
        let Disassembly { bytes, problems } = disassemble(&words, &style);
        // Copying the text of one large binary would show in the time.
        if text.is_empty() {
            text = bytes;
        } else {
            text.extend(bytes);
        }
        messages.extend(messages_of(&words, &problems));
        if spare_bytes > 0 {
            let size = binary.len();
            messages.push(format!("the file's {size} bytes are not a whole number of words"));
        }
    }
    write(&args.output, &text)?;
    for message in &messages {
        output::error(format_args!("{name}: {message}"));
    }
    Ok(if messages.is_empty() { Status::Success } else { Status::Fault })
}

fn messages_of(words: &[u32], problems: &[Problem]) -> Vec<String> {
    let problems = causes(words, problems);
    let mut messages = Vec::new();
    for problem in problems.iter().take(MOST_PROBLEMS) {
        messages.push(describe(words, problem));
    }
    if problems.len() > MOST_PROBLEMS {
        let more = problems.len() - MOST_PROBLEMS;
        messages.push(format!("{more} more instructions are not understood"));
    }
    messages
}
