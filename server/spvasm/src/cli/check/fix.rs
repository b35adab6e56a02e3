//! `spvasm check --fix`.

use std::path::Path;

use anyhow::Result;
use spvasm_ide::fixes::fix_all;
use spvasm_run::counted;
use spvasm_semantics::{Document, Settings};

use crate::cli::source::Source;
use crate::cli::{files, report};

/// Applies the safe fixes to a file and to `source`, its text. A file that needs none is not written.
pub(super) fn in_place(path: &Path, source: &mut Source, settings: &Settings) -> Result<()> {
    if let Some(fixed) = fix_all(&Document::new(&source.text, settings.clone()), settings) {
        source.write_back(path, &fixed.text)?;
        report::say(format_args!(
            "{}: fixed {}",
            files::name(path),
            counted(fixed.count, "finding")
        ));
        source.text = fixed.text;
    }
    Ok(())
}
