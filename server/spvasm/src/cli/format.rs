//! `spvasm fmt`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use similar::TextDiff;
use spvasm_validate::code;

use super::assemble::spelled_out_binary;
use super::folders::FolderArgs;
use super::output;
use super::report::{self, Finding};
use crate::project::source::Source;
use crate::project::walk::Kinds;
use crate::project::{Status, files};

/// After this long, a diff is finished in a quicker way that makes it longer.
const DIFF_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders, or `-` to filter standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    folders: FolderArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let paths = args.folders.find(&args.paths, Kinds::TEXT)?;
    let statuses = paths.par_iter().map(|path| match format_file(path, args) {
        Ok(status) => status,
        Err(error) => output::complain(&error),
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}

fn format_file(path: &Path, args: &Args) -> Result<Status> {
    let source = Source::read(path)?;
    let name = files::name(path);
    if let Some(finding) = spelled_out_binary(&source.text) {
        return Ok(report::refuse(&name, &source.text, &[finding]));
    }
    let formatted = match spvasm_tree::format(&source.text) {
        Ok(formatted) => formatted,
        Err(why) => {
            let message = format!("cannot format: {}", why.message);
            let finding = Finding::error(code::SYNTAX, why.range, message);
            return Ok(report::refuse(&name, &source.text, &[finding]));
        }
    };
    let differs = formatted != source.text;
    if args.check {
        if differs {
            output::print(diff(&name, &source.text, &formatted))?;
            return Ok(Status::Fault);
        }
    } else if differs || files::is_standard(path) {
        source.write_back(path, &formatted)?;
    }
    Ok(Status::Success)
}

fn diff(name: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    diff.unified_diff().header(name, name).to_string()
}
