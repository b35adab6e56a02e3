//! `spvasm check --fix`.

use std::path::Path;

use anyhow::Result;
use spvasm_grammar::counted;
use spvasm_ide::changing::fixes::{Fixed, fix_all};
use spvasm_semantics::{Document, Settings};

use crate::cli::output;
use crate::project::files;
use crate::project::source::Source;

/// Applies the safe fixes to a file and to `source`, its text. A file that needs none is not
/// written.
pub fn in_place(path: &Path, source: &mut Source, settings: &Settings) -> Result<()> {
    let document = Document::new(&source.text, settings.clone());
    match fix_all(&document, settings) {
        Some(fixed) => save(path, source, fixed),
        None => Ok(()),
    }
}

/// Writes a fixed text to its file and to `source`, and says so.
pub fn save(path: &Path, source: &mut Source, fixed: Fixed) -> Result<()> {
    source.write_back(path, &fixed.text)?;
    source.text = fixed.text;
    output::say(format_args!("{}: fixed {}", files::name(path), counted(fixed.count, "finding")));
    Ok(())
}
