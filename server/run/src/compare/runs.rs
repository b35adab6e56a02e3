//! The single runs that a comparison is made of.

use std::path::Path;

use spvasm_job::{Control, Fault};
use spvasm_script::{Problem, Span, parse_flag};
use spvasm_semantics::Module;

use crate::backend::SIMULATOR;
use crate::options::Options;
use crate::prepare::Prepared;
use crate::report::Report;

/// A run that got to its end.
pub fn run(module: Module, options: &Options, control: Control) -> Result<Report, Vec<Problem>> {
    let mut report =
        Prepared::new(module, options)?.run(control).map_err(|problem| vec![problem])?;
    match report.stopped.take() {
        Some(problem) => Err(vec![problem]),
        None => Ok(report),
    }
}

/// The options of the same run on the simulator, with a subgroup size.
pub fn simulated(options: &Options, subgroup_size: u32) -> Result<Options, Vec<Problem>> {
    let size = parse_flag("subgroup", &subgroup_size.to_string(), Path::new(""));
    let mut options = Options { device: Some(SIMULATOR.into()), ..options.clone() };
    options.flags.push(size.map_err(|problem| vec![problem])?);
    Ok(options)
}

/// The `OpEntryPoint` of a run's last dispatch.
pub fn entry_span(module: Module, report: &Report) -> Span {
    let name = report.plan.job.dispatches.last().map(|dispatch| dispatch.entry.as_str());
    let entry = module.entry_points().find(|entry| Some(entry.name) == name);
    entry.map_or(0..0, |entry| module.db().range(entry.inst.whole_place()).into())
}

/// Adds what a comparison found to a report's faults.
pub fn add_fault(
    report: &mut Report,
    code: &'static str,
    span: Span,
    invocation: [u32; 3],
    message: String,
) {
    let fault = Fault {
        code,
        is_warning: false,
        span,
        message,
        related: Vec::new(),
        help: None,
        invocation,
        count: 1,
    };
    report.faults.get_or_insert_default().push(fault);
}
