//! `spvasm cfg`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use spvasm_binary::{Style, disassemble, is_binary, read_words};
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_ide::graph::{Extent, Graph};
use spvasm_semantics::{Document, Function, Module};
use spvasm_validate::Severity;

use super::settings::SettingsArgs;
use super::source::Source;
use super::{Status, files, report};

/// The most errors whose blocks are marked.
const MOST_ERRORS: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// The assembly or the binary, or `-` for standard input
    file: PathBuf,
    /// Where the graphs go, or `-` for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Only the function with this id, debug name or entry point name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Show each block's name without its instructions
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn is_named(module: Module<'_>, function: Function, name: &str) -> bool {
    function.header(module.db()).result().is_some_and(|id| {
        module.name(id) == name.trim_start_matches('%')
            || module.debug_name(id) == Some(name)
            || module.entry_points().any(|entry| entry.function == id && entry.name == name)
    })
}

pub fn run(args: &Args) -> Result<Status> {
    let bytes = files::read(&args.file)?;
    let settings = args.settings.settings(&Configs::default(), &args.file)?;
    let text = match is_binary(&bytes) {
        true => disassemble(
            &read_words(&bytes)?.0,
            &Style { grammar: settings.grammar, ..Style::default() },
        )
        .text(),
        false => Source::decode(&bytes).text,
    };
    let document = Document::new(&text, settings);
    let name = files::name(&args.file);
    let found = diagnostics(&document, MOST_ERRORS, 0.into()).items;
    let errors: Vec<_> = found
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .map(|it| it.range.start())
        .collect();
    let functions = document
        .modules()
        .flat_map(|module| module.functions().iter().map(move |&it| (module, it)));
    let chosen = functions.filter(|&(module, it)| {
        args.function.as_ref().is_none_or(|name| is_named(module, it, name))
    });
    let extent = Extent { blocks: usize::MAX, centre: 0.into(), lines: usize::MAX };
    let mut graphs: Vec<_> = chosen
        .filter_map(|(module, function)| Graph::of(module, function, extent, &errors))
        .collect();
    graphs.retain(|graph| !graph.nodes.is_empty());
    if let Some(function) = &args.function {
        ensure!(!graphs.is_empty(), "{name} has no function `{function}` with a body");
    } else if graphs.is_empty() {
        report::error(format_args!("{name} has no function with a body"));
        return Ok(Status::Fault);
    }
    if args.brief {
        graphs.iter_mut().flat_map(|graph| &mut graph.nodes).for_each(|node| node.lines.clear());
    }
    files::write(&args.output, graphs.iter().map(Graph::dot).collect::<String>().as_bytes())?;
    Ok(Status::Success)
}
