//! `spvasm check`.

mod binary;
mod fix;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_semantics::{Document, Settings};

use super::files::{self, TEXT_SUFFIXES};
use super::report::{self, Finding, Format, Printer};
use super::settings::SettingsArgs;
use super::source::Source;
use super::{Status, complain};

/// How many files are checked before their findings are printed.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// Assembly, binaries and folders of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to show the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply the safe fixes in place, and report what is left
    #[arg(long)]
    fix: bool,
    /// Stop checking a file after this many findings
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    max_findings: u32,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// One file's findings, and the text that they point into.
struct Checked {
    text: String,
    findings: Vec<Finding>,
    is_cut: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    anyhow::ensure!(
        !args.fix || !args.paths.iter().any(|path| files::is_standard(path)),
        "`--fix` needs files, not `-`"
    );
    let paths = files::find(&args.paths, &[TEXT_SUFFIXES, &[".spv"]].concat())?;
    let configs = Configs::default();
    let mut printer = Printer::new(args.format);
    let mut status = Status::Success;
    for batch in paths.chunks(BATCH) {
        // A broken configuration ends the command, since it would fail every file alike.
        let settings = batch
            .iter()
            .map(|path| args.settings.settings(&configs, path))
            .collect::<Result<Vec<_>>>()?;
        let one = |(path, settings): (&PathBuf, Settings)| {
            let checked = catch_unwind(AssertUnwindSafe(|| {
                check_file(path, settings, args, paths.len() == 1)
            }));
            let bug =
                |_| anyhow!("{} was not checked, because of a bug in spvasm", files::name(path));
            let Checked { text, findings, is_cut } = checked.map_err(bug)??;
            anyhow::Ok((args.format.render(&files::name(path), &text, &findings), is_cut))
        };
        for (path, outcome) in
            batch.iter().zip(batch.par_iter().zip(settings).map(one).collect::<Vec<_>>())
        {
            match outcome {
                Ok((rendered, is_cut)) => {
                    printer.print(rendered)?;
                    if is_cut {
                        report::say(format_args!(
                            "{}: checking stopped at `--max-findings`",
                            files::name(path)
                        ));
                    }
                }
                Err(error) => status = complain(&error),
            }
        }
    }
    Ok(printer.finish()?.max(status))
}

fn check_file(path: &Path, settings: Settings, args: &Args, is_only: bool) -> Result<Checked> {
    let bytes = files::read(path)?;
    let check = |text, settings| check_text(text, settings, args.max_findings as usize, is_only);
    if let Some(checked) = binary::check(path, &bytes, &settings, check) {
        return Ok(checked);
    }
    let mut source = Source::decode(&bytes);
    drop(bytes);
    if args.fix {
        fix::in_place(path, &mut source, &settings)?;
    }
    let damaged = source.damaged_string().map(|finding| Finding { is_warning: true, ..finding });
    let mut checked = check(source.text, settings);
    checked.findings.extend(damaged);
    Ok(checked)
}

fn check_text(text: String, settings: Settings, limit: usize, is_only: bool) -> Checked {
    let document = Document::new(&text, settings);
    let found = diagnostics(&document, limit, 0.into());
    if is_only {
        // The process is about to end, which frees a large module much sooner.
        std::mem::forget(document);
    }
    Checked {
        text,
        findings: found.items.into_iter().map(Finding::from).collect(),
        is_cut: found.is_cut,
    }
}
