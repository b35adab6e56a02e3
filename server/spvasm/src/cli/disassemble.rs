//! `spvasm dis`.

use std::path::PathBuf;

use anyhow::Result;
use spvasm_binary::{Style, disassemble, read_words};
use spvasm_ide::config::Configs;

use super::settings::GrammarArgs;
use super::{Status, files, report};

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

pub fn run(args: &Args) -> Result<Status> {
    let bytes = files::read(&args.file)?;
    let fault = |message: String| {
        report::error(format_args!("{}: {message}", files::name(&args.file)));
        Status::Fault
    };
    let (words, spare_bytes) = match read_words(&bytes) {
        Ok(read) => read,
        Err(why) => return Ok(fault(why.to_string())),
    };
    let takes_color =
        || anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let style = Style {
        grammar: args.grammar.settings(&Configs::default(), &args.file)?.grammar,
        header: !args.no_header,
        indent: !args.no_indent,
        friendly_names: !args.raw_id,
        nested_indent: args.nested_indent,
        reorder_blocks: args.reorder_blocks,
        offsets: args.offsets,
        comments: args.comment,
        color: args.color || !args.no_color && files::is_standard(&args.output) && takes_color(),
        unknown_as_numbers: args.handle_unknown_opcodes,
    };
    let shown = disassemble(&words, &style);
    files::write(&args.output, &shown.bytes)?;
    let problems = shown
        .problems
        .iter()
        .map(|problem| format!("at byte {:#x}, {}", problem.word * 4, problem.flaw));
    let mut messages: Vec<_> = problems.take(MOST_PROBLEMS).collect();
    if shown.problems.len() > MOST_PROBLEMS {
        messages.push(format!(
            "{} more instructions are not understood",
            shown.problems.len() - MOST_PROBLEMS
        ));
    }
    if spare_bytes > 0 {
        messages.push(format!(
            "the file's {} bytes are not a whole number of words",
            words.len() * 4 + spare_bytes
        ));
    }
    Ok(messages.into_iter().map(fault).max().unwrap_or(Status::Success))
}
