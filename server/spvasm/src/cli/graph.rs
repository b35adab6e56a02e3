//! `spvasm cfg`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use spvasm_binary::{Style, binaries_in, disassemble, read_words};
use spvasm_ide::config::Configs;
use spvasm_ide::reading::graph::{Extent, Graph};
use spvasm_semantics::{Document, Function, Module};

use super::output;
use super::settings::SettingsArgs;
use crate::project::errors::error_offsets;
use crate::project::source::Source;
use crate::project::write::write;
use crate::project::{Status, files};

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

pub fn run(args: &Args) -> Result<Status> {
    let name = files::name(&args.file);
    let document = load(args)?;
    let mut graphs = graphs(&document, args.function.as_deref());
    if graphs.is_empty() {
        if let Some(function) = &args.function {
            bail!("{name} has no function `{function}` with a body");
        }
        output::error(format_args!("{name} has no function with a body"));
        return Ok(Status::Fault);
    }
    let mut dot = String::new();
    for graph in &mut graphs {
        if args.brief {
            for node in &mut graph.nodes {
                node.lines.clear();
            }
        }
        dot += &graph.dot();
    }
    write(&args.output, dot.as_bytes())?;
    Ok(Status::Success)
}

fn load(args: &Args) -> Result<Document> {
    let bytes = files::read(&args.file)?;
    let settings = args.settings.settings(&Configs::default(), &args.file)?;
    let text = if binaries_in(&bytes).is_empty() {
        Source::decode(&bytes).text
    } else {
        let (words, _) = read_words(&bytes)?;
        let style = Style { grammar: settings.grammar, ..Style::default() };
        disassemble(&words, &style).text()
    };
    Ok(Document::new(&text, settings))
}

/// The graph of each function that has a body and, if one is `wanted`, that name.
fn graphs(document: &Document, wanted: Option<&str>) -> Vec<Graph> {
    let errors = error_offsets(document, MOST_ERRORS, 0.into());
    let everything = Extent { blocks: usize::MAX, centre: 0.into(), lines: usize::MAX };
    let mut graphs = Vec::new();
    for module in document.modules() {
        for &function in module.functions() {
            if wanted.is_none_or(|name| is_named(module, function, name)) {
                graphs.extend(Graph::of(module, function, everything, &errors));
            }
        }
    }
    graphs.retain(|graph| !graph.nodes.is_empty());
    graphs
}

fn is_named(module: Module<'_>, function: Function, name: &str) -> bool {
    let Some(id) = function.header(module.db()).result() else { return false };
    module.name(id) == name.trim_start_matches('%')
        || module.debug_name(id) == Some(name)
        || module.entry_points().any(|entry| entry.function == id && entry.name == name)
}
