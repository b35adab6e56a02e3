//! The faults of a run, as findings.

use serde_json::{Value, json};
use spvasm_run::{Fault, Report};

use super::loaded::Loaded;
use crate::cli::report::{self, Finding, Related};

fn finding(fault: &Fault) -> Finding {
    let mut finding = Finding::error(fault.code, fault.span.clone(), &fault.message);
    finding.is_warning = fault.is_warning;
    finding.help = fault.help.clone();
    for related in &fault.related {
        finding
            .related
            .push(Related { range: related.span.clone(), message: related.message.clone() });
    }
    if fault.count > 1 {
        finding.notes.push(format!("it happens {} times in all", fault.count));
    }
    finding
}

/// The faults and the warnings, in the order in which each first happened.
pub fn findings(file: &Loaded, report: &Report) -> Vec<Finding> {
    file.with_source_lines(report.faults.iter().flatten().map(finding).collect())
}

/// Some faults in the form of `check`'s findings, each with its invocation and its count.
pub fn json<'a>(file: &Loaded, faults: impl Iterator<Item = &'a Fault>) -> Value {
    let faults: Vec<&Fault> = faults.collect();
    let findings = file.with_source_lines(faults.iter().copied().map(finding).collect());
    let mut objects = report::json_values(&file.name, &file.text, &findings);
    for (object, fault) in objects.iter_mut().zip(faults) {
        object["invocation"] = json!(fault.invocation);
        object["count"] = json!(fault.count);
    }
    objects.into()
}
