//! `spvasm test`.

mod amber;
mod junit;
mod suite;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use spvasm_grammar::counted;
use spvasm_run::{Options, Prepared, Verdict};
use spvasm_script::{Problem, Script};
use spvasm_semantics::Module;

use self::suite::{Case, Outcome, Suite};
use super::folders::FolderArgs;
use super::output::{self, printable};
use super::run::device::DeviceArgs;
use super::run::inputs::InputArgs;
use super::run::loaded::Loaded;
use super::run::print_notes;
use super::settings::SettingsArgs;
use crate::project::runnable::{STATEMENTS_SUFFIX, module_path};
use crate::project::walk::Kinds;
use crate::project::write::write;
use crate::project::{Status, files};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search. Those with an `;! expect` comment are run, and so are Amber
    /// scripts that are named
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// In a folder, also run the Amber scripts
    #[arg(long)]
    hosts: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    folders: FolderArgs,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl Args {
    /// Prints text for people, unless the JUnit XML takes standard output.
    fn print(&self, text: &str) -> Result<()> {
        if self.junit.as_deref().is_some_and(files::is_standard) {
            return Ok(());
        }
        output::print(printable(text))
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let kinds = Kinds {
        more_suffixes: &[STATEMENTS_SUFFIX],
        reads_host: amber::is_script,
        takes_all_hosts: args.hosts,
    };
    let found = args.folders.find(&args.paths, kinds)?;
    let mut paths: Vec<PathBuf> = found.iter().map(|path| module_path(path)).collect();
    paths.dedup();
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {wide_msg}")?;
    let bar = ProgressBar::new(paths.len() as u64).with_style(style);
    let start = Instant::now();
    let mut suites = Vec::new();
    for path in &paths {
        bar.set_message(files::name(path));
        let suite = test_file(path, args, &bar);
        if !suite.cases.is_empty() {
            let description = suite.describe()?;
            bar.suspend(|| args.print(&description))?;
            suites.push(suite);
        }
        bar.inc(1);
    }
    bar.finish_and_clear();

    if let Some(path) = &args.junit {
        write(path, junit::render(&suites)?.as_bytes())?;
    }
    if suites.is_empty() {
        output::error("nothing was tested: no file has an `;! expect` comment");
        return Ok(Status::Usage);
    }
    args.print(&summary(&suites, paths.len(), start.elapsed()))?;
    let cases = suites.iter().flat_map(|suite| &suite.cases);
    if cases.clone().all(Case::is_skipped) {
        output::error("nothing was tested: every script needs more than spvasm can run");
        return Ok(Status::Usage);
    }
    Ok(cases.map(Case::status).max().unwrap_or(Status::Success))
}

fn summary(suites: &[Suite], file_count: usize, time: Duration) -> String {
    let cases: Vec<&Case> = suites.iter().flat_map(|suite| &suite.cases).collect();
    let passed = cases.iter().filter(|case| case.passed()).count();
    let not_run = cases.iter().filter(|case| case.is_skipped()).count();
    let failed = cases.len() - passed - not_run;
    let files = counted(suites.len() - not_run, "file");
    let seconds = time.as_secs_f64();
    let mut line = format!("{passed} passed, {failed} failed in {files} ({seconds:.2} s)");
    if not_run > 0 {
        line += &format!("; {} not run", counted(not_run, "script"));
    }
    let skipped = file_count - suites.len();
    if skipped > 0 {
        line += &format!("; {} without expectations", counted(skipped, "file"));
    }
    format!("\n{line}\n")
}

fn test_file(path: &Path, args: &Args, bar: &ProgressBar) -> Suite {
    let start = Instant::now();
    let mut suite = Suite { name: files::name(path), ..Suite::default() };
    let tested = match amber::is_script(path) {
        true => amber::test(&mut suite, path, &args.settings, &args.device),
        false => test_modules(&mut suite, path, args, bar),
    };
    if let Err(error) = tested {
        let problem = Problem { message: format!("{error:#}"), span: None, usage: true };
        suite.cases.push(Case::not_run(1, problem));
    }
    for note in &suite.notes {
        bar.suspend(|| output::say(printable(note)));
    }
    suite.time = start.elapsed();
    suite
}

fn test_modules(suite: &mut Suite, path: &Path, args: &Args, bar: &ProgressBar) -> Result<()> {
    let file = Loaded::read(path, &args.settings)?;
    let options = Options { flags: args.inputs.statements()?, ..args.device.options(path) };
    if file.runnable.is_binary() && file.runnable.statements.path.exists() {
        suite.name = files::name(&file.runnable.statements.path);
    }
    for module in file.document.modules() {
        let first_expectation = match first_expectation(module) {
            Some(offset) => offset,
            None if args.inputs.has_expectations() => module.range().start().into(),
            None => continue,
        };
        match Prepared::new(module, &options).and_then(|prepared| args.device.run(prepared)) {
            Ok(report) => {
                bar.suspend(|| print_notes(&report));
                for fault in report.faults.iter().flatten() {
                    suite.add_fault(file.line(fault.span.start), fault);
                }
                suite.printed.extend(report.printed);
                for verdict in report.verdicts {
                    suite.cases.push(case(&file, verdict));
                }
            }
            Err(problems) => {
                for problem in problems {
                    let offset = problem.span.as_ref().map_or(first_expectation, |span| span.start);
                    suite.cases.push(Case::not_run(file.line(offset), problem));
                }
            }
        }
    }
    Ok(())
}

/// The offset of a module's first expectation. A comment that cannot be read counts too: it may
/// be a misspelt expectation, which must not pass in silence.
fn first_expectation(module: Module) -> Option<usize> {
    let script = Script::of(module);
    if let Some(expectation) = script.expectations().next() {
        return Some(expectation.span.start);
    }
    let unreadable = script.problems.iter().find_map(|problem| problem.span.as_ref())?;
    Some(unreadable.start)
}

fn case(file: &Loaded, verdict: Verdict) -> Case {
    let line = file.line(verdict.span.start);
    let statement = verdict.flag.as_deref().unwrap_or(&file.text[verdict.span]);
    let first_line = statement.split(['\r', '\n']).next().unwrap_or_default();
    let outcome = match verdict.failure {
        Some(why) => Outcome::Failed(why),
        None => Outcome::Passed,
    };
    Case { name: first_line.into(), line, outcome }
}
