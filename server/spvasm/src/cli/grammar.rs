//! The `--grammar` flag.

use std::path::PathBuf;

use anyhow::{Context, Result};
use spvasm_grammar::Grammar;

use super::files::Source;

#[derive(clap::Args)]
pub struct GrammarArgs {
    /// Add the instructions and enumerants of a grammar file in Khronos's JSON format
    #[arg(long = "grammar", value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl GrammarArgs {
    /// `grammar` with the files that the flags name.
    pub fn extend(&self, grammar: &'static Grammar) -> Result<&'static Grammar> {
        self.files.iter().try_fold(grammar, |grammar, path| {
            let json = Source::read(path)?.text;
            grammar.extended(&json, None).with_context(|| format!("{} is not a grammar file", path.display()))
        })
    }
}
