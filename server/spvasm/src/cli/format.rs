//! `spvasm fmt`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use similar::TextDiff;
use spvasm_validate::code;

use super::files::{self, TEXT_SUFFIXES};
use super::report::{self, Finding};
use super::source::Source;
use super::{Status, complain};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders, or `-` to filter standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let paths = files::find(&args.paths, TEXT_SUFFIXES)?;
    let one = |path: &PathBuf| format(path, args.check).unwrap_or_else(|error| complain(&error));
    Ok(paths.par_iter().map(one).max().unwrap_or(Status::Success))
}

fn format(path: &Path, check: bool) -> Result<Status> {
    let source = Source::read(path)?;
    let name = files::name(path);
    let formatted = match spvasm_tree::format(&source.text) {
        Ok(formatted) => formatted,
        Err(why) => {
            let finding =
                Finding::error(code::SYNTAX, why.range, format!("cannot format: {}", why.message));
            return Ok(report::refuse(&name, &source.text, &[finding]));
        }
    };
    let differs = formatted != source.text;
    if check && differs {
        let diff = TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(&source.text, &formatted);
        files::write(
            "-".as_ref(),
            diff.unified_diff().header(&name, &name).to_string().as_bytes(),
        )?;
        return Ok(Status::Fault);
    }
    if !check && (differs || files::is_standard(path)) {
        source.write_back(path, &formatted)?;
    }
    Ok(Status::Success)
}
