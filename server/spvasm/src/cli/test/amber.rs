//! The results of an Amber script as a suite.

use std::path::Path;

use anyhow::Result;
use spvasm_amber::{Results, Setup, Stop, StopKind};
use spvasm_hosts::Host;
use spvasm_ide::config::Configs;
use spvasm_job::Control;
use spvasm_script::Problem;
use spvasm_tree::line_starts;

use super::suite::{Case, Outcome, Suite};
use crate::cli::run::device::DeviceArgs;
use crate::cli::settings::SettingsArgs;
use crate::project::source::Source;

pub fn is_script(path: &Path) -> bool {
    Host::of_path(path).is_some_and(Host::is_amber)
}

fn stopped(line: u32, stop: Stop) -> Case {
    if stop.kind == StopKind::Unsupported {
        return Case { name: "run".into(), line, outcome: Outcome::Skipped(stop.message) };
    }
    let usage = stop.kind == StopKind::Usage;
    Case::not_run(line, Problem { usage, ..Problem::new(stop.message) })
}

fn add_cases(suite: &mut Suite, text: &str, results: Results) {
    let starts: Vec<usize> = line_starts(text).collect();
    let line = |offset: usize| 1 + starts.partition_point(|&start| start <= offset) as u32;
    for note in &results.notes {
        suite.notes.push(format!("note: {}: {note}", suite.name));
    }
    for fault in &results.faults {
        suite.add_fault(line(fault.span.start), fault);
    }
    for verdict in results.verdicts {
        let name =
            text[verdict.span.clone()].split(['\r', '\n']).next().unwrap_or_default().to_owned();
        let outcome = verdict.failure.map_or(Outcome::Passed, Outcome::Failed);
        suite.cases.push(Case { name, line: line(verdict.span.start), outcome });
    }
    suite.cases.extend(results.stop.map(|stop| stopped(line(stop.span.start), stop)));
    suite.printed = results.printed;
}

/// Runs a script into a suite.
pub fn test(
    suite: &mut Suite,
    path: &Path,
    settings: &SettingsArgs,
    device: &DeviceArgs,
) -> Result<()> {
    let text = Source::read(path)?.text;
    let setup = Setup {
        settings: settings.settings(&Configs::default(), path)?,
        options: device.options(path),
    };
    let control = Control { timeout: device.timeout(), cancelled: &|| false };
    let results = spvasm_amber::run(&text, &setup, control);
    add_cases(suite, &text, results);
    Ok(())
}
