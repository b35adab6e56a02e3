//! `spvasm check`.

mod binary;
mod fix;
mod host;
mod text;

use std::io::{BufRead, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;
use spvasm_hosts::Host;
use spvasm_ide::config::Configs;
use spvasm_ide::hosts::HostSettings;

pub use self::binary::check_words;
use self::text::Checked;
pub use self::text::Checker;
use super::folders::FolderArgs;
use super::output;
use super::report::{Finding, Format, Printer, Rendered, read_source_lines};
use super::settings::SettingsArgs;
use crate::project::source::Source;
use crate::project::walk::Kinds;
use crate::project::{Status, files};

/// How many files are checked before their findings are printed.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// Assembly, binaries, C++, Amber or Markdown files that hold assembly, and folders; or `-` for
    /// standard input. Without any, a piped input is read
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to show the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply the safe fixes in place, and report what is left
    #[arg(long)]
    fix: bool,
    /// In a folder, also check the assembly inside C++, Amber and Markdown files
    #[arg(long)]
    hosts: bool,
    /// Stop checking a file after this many findings
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_findings: u32,
    #[command(flatten)]
    folders: FolderArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// What is printed of one file.
struct FileReport {
    findings: Rendered,
    is_cut: bool,
}

/// The paths that were given, or else standard input if something is piped to it.
fn named_paths(args: &Args) -> Result<Vec<PathBuf>> {
    if !args.paths.is_empty() {
        return Ok(args.paths.clone());
    }
    let mut input = std::io::stdin().lock();
    if input.is_terminal() || input.fill_buf()?.is_empty() {
        bail!("there is nothing to check: name files or folders, or pipe a module in");
    }
    Ok(vec!["-".into()])
}

pub fn run(args: &Args) -> Result<Status> {
    let named = named_paths(args)?;
    if args.fix && named.iter().any(|path| files::is_standard(path)) {
        bail!("`--fix` needs files, not `-`");
    }
    let kinds =
        Kinds { more_suffixes: &[".spv"], reads_host: |_| true, takes_all_hosts: args.hosts };
    let paths = args.folders.find(&named, kinds)?;
    let configs = Configs::default();
    let checker =
        Checker { max_findings: args.max_findings as usize, is_only_file: paths.len() == 1 };
    let mut printer = Printer::new(args.format);
    let mut status = Status::Success;
    for batch in paths.chunks(BATCH) {
        // A broken configuration ends the command, since it would fail every file alike.
        let mut settings = Vec::new();
        for path in batch {
            settings.push(HostSettings {
                module: args.settings.settings(&configs, path)?,
                is_invalid_on_purpose: configs.is_invalid_on_purpose(path),
            });
        }
        let inputs = batch.par_iter().zip(settings);
        let reports: Vec<Result<FileReport>> =
            inputs.map(|(path, settings)| report_on(path, settings, args, &checker)).collect();
        for (path, report) in batch.iter().zip(reports) {
            match report {
                Ok(report) => print(&mut printer, path, report)?,
                Err(error) => status = output::complain(&error),
            }
        }
    }
    Ok(printer.finish()?.max(status))
}

fn print(printer: &mut Printer, path: &Path, report: FileReport) -> Result<()> {
    printer.print(report.findings)?;
    if report.is_cut {
        output::say(format_args!("{}: checking stopped at `--max-findings`", files::name(path)));
    }
    Ok(())
}

/// A panic fails this file alone.
fn report_on(
    path: &Path,
    settings: HostSettings,
    args: &Args,
    checker: &Checker,
) -> Result<FileReport> {
    let name = files::name(path);
    let check = AssertUnwindSafe(|| check_file(path, settings, args, checker));
    let Ok(checked) = catch_unwind(check) else {
        bail!("{name} was not checked, because of a bug in spvasm");
    };
    let Checked { text, mut findings, is_cut } = checked?;
    read_source_lines(&mut findings, path);
    Ok(FileReport { findings: args.format.render(&name, &text, &findings), is_cut })
}

fn check_file(
    path: &Path,
    settings: HostSettings,
    args: &Args,
    checker: &Checker,
) -> Result<Checked> {
    let bytes = files::read(path)?;
    if let Some(checked) = binary::check(path, &bytes, &settings.module, checker) {
        return Ok(checked);
    }
    let mut source = Source::decode(&bytes);
    drop(bytes);
    if let Some(host) = Host::of_file(path, &source.text) {
        let settings = Arc::new(settings);
        if args.fix {
            host::fix_in_place(path, host, &mut source, &settings)?;
        }
        return Ok(host::check(host, source.text, &settings, checker.max_findings));
    }
    let settings = settings.module;
    if args.fix {
        fix::in_place(path, &mut source, &settings)?;
    }
    let damaged_string = source.damaged_string();
    let mut checked = checker.check(source.text, settings);
    if let Some(string) = damaged_string {
        checked.findings.push(Finding { is_warning: true, ..Finding::damaged_string(string) });
    }
    Ok(checked)
}
