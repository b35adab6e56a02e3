//! `spvasm test`.

mod junit;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use spvasm_run::{Prepared, Problem, Script, counted};
use spvasm_semantics::Module;

use super::files::{self, TEXT_SUFFIXES};
use super::report::inert;
use super::run::loaded::{DeviceArgs, Loaded};
use super::settings::SettingsArgs;
use super::{Status, report};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search. Those with an `;! expect` comment are run
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// The expectations of one file.
struct Suite {
    name: String,
    cases: Vec<Case>,
    time: Duration,
    printed: Vec<String>,
}

/// An expectation or, where a module did not run, the whole module.
struct Case {
    name: String,
    line: u32,
    outcome: Outcome,
}

enum Outcome {
    Passed,
    Failed(String),
    NotRun(Problem),
}

impl Outcome {
    fn status(&self) -> Status {
        match self {
            Outcome::Passed => Status::Success,
            Outcome::NotRun(problem) if problem.usage => Status::Usage,
            _ => Status::Fault,
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let paths = files::find(&args.paths, TEXT_SUFFIXES)?;
    let bar = ProgressBar::new(paths.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:20} {pos}/{len} {wide_msg}")?);
    // JUnit XML may take standard output.
    let is_quiet = args.junit.as_deref().is_some_and(files::is_standard);
    let print = |text: &str| {
        if is_quiet { Ok(()) } else { files::write("-".as_ref(), inert(text).as_bytes()) }
    };
    let start = Instant::now();
    let mut suites = Vec::new();
    for path in bar.wrap_iter(paths.iter()) {
        bar.set_message(files::name(path));
        let suite = Suite::run(path, args, &bar);
        if !suite.cases.is_empty() {
            bar.suspend(|| print(&suite.describe()?))?;
            suites.push(suite);
        }
    }
    bar.finish_and_clear();
    args.junit
        .iter()
        .try_for_each(|path| files::write(path, junit::render(&suites)?.as_bytes()))?;
    if suites.is_empty() {
        report::error("nothing was tested: no file has an `;! expect` comment");
        return Ok(Status::Usage);
    }
    let outcomes = || suites.iter().flat_map(|it| &it.cases).map(|it| it.outcome.status());
    let passed = outcomes().filter(|&it| it == Status::Success).count();
    let files = counted(suites.len(), "file");
    let failed = outcomes().count() - passed;
    let seconds = start.elapsed().as_secs_f64();
    let skipped = match paths.len() - suites.len() {
        0 => String::new(),
        skipped => format!("; {} without expectations", counted(skipped, "file")),
    };
    print(&format!("\n{passed} passed, {failed} failed in {files} ({seconds:.2} s){skipped}\n"))?;
    Ok(outcomes().max().unwrap_or(Status::Success))
}

impl Suite {
    fn run(path: &Path, args: &Args, bar: &ProgressBar) -> Suite {
        let start = Instant::now();
        let mut suite = Suite {
            name: files::name(path),
            cases: Vec::new(),
            time: Duration::ZERO,
            printed: Vec::new(),
        };
        match Loaded::read(path, &args.settings) {
            Ok(file) => file
                .document
                .modules()
                .for_each(|module| suite.run_module(&file, module, path, args, bar)),
            Err(error) => {
                suite.not_run(1, Problem { message: format!("{error:#}"), span: None, usage: true })
            }
        }
        Suite { time: start.elapsed(), ..suite }
    }

    fn not_run(&mut self, line: u32, problem: Problem) {
        self.cases.push(Case { name: "run".into(), line, outcome: Outcome::NotRun(problem) });
    }

    fn run_module(
        &mut self,
        file: &Loaded,
        module: Module,
        path: &Path,
        args: &Args,
        bar: &ProgressBar,
    ) {
        let script = Script::of(module);
        // A comment that cannot be read may be a misspelt expectation, which must not pass in silence.
        let Some(first) = script
            .expectations()
            .map(|it| &it.span)
            .chain(script.problems.iter().flat_map(|it| &it.span))
            .next()
        else {
            return;
        };
        match Prepared::new(module, &args.device.options(path))
            .and_then(|prepared| args.device.run(prepared))
        {
            Ok(mut report) => {
                bar.suspend(|| super::run::remark(&report));
                self.printed.append(&mut report.printed);
                self.cases.extend(report.verdicts.into_iter().map(|verdict| {
                    Case {
                        line: file.line(verdict.span.start),
                        name: file.text[verdict.span]
                            .split(['\r', '\n'])
                            .next()
                            .unwrap_or_default()
                            .into(),
                        outcome: verdict.failure.map_or(Outcome::Passed, Outcome::Failed),
                    }
                }));
            }
            Err(problems) => {
                for problem in problems {
                    self.not_run(file.line(problem.span.as_ref().unwrap_or(first).start), problem);
                }
            }
        }
    }

    fn describe(&self) -> Result<String> {
        let passed = self.cases.iter().all(|it| matches!(it.outcome, Outcome::Passed));
        let mut out = format!(
            "{} {} ({:.2} s)\n",
            if passed { "ok    " } else { "FAILED" },
            self.name,
            self.time.as_secs_f64()
        );
        for Case { name, line, outcome } in &self.cases {
            match outcome {
                Outcome::Passed => {}
                Outcome::Failed(why) => writeln!(
                    out,
                    "  {}:{line}: {name}\n    {}",
                    self.name,
                    why.replace('\n', "\n    ")
                )?,
                Outcome::NotRun(why) => writeln!(out, "  {}:{line}: {why}", self.name)?,
            }
        }
        self.printed
            .iter()
            .filter(|_| !passed)
            .try_for_each(|line| writeln!(out, "  printed: {line}"))?;
        Ok(out)
    }
}
