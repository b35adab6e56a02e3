//! Runs a module on a device and on the simulator, and finds the instruction at which they part.
//!
//! If the results differ, it traces on the device the invocations that wrote the largest
//! differences, and then those that they read from. The simulator follows each trace.

use std::collections::VecDeque;

use spvasm_grammar::counted;
use spvasm_job::{Control, Job, Recording};
use spvasm_script::{Problem, Span};
use spvasm_semantics::Module;
use spvasm_simulator::{Byte, DEFAULT_SUBGROUP_SIZE, Followed, Simulator};
use spvasm_validate::code;

use super::differences::{Difference, Differences};
use super::runs;
use crate::options::Options;
use crate::prepare::Prepared;
use crate::report::Report;

/// The most invocations that are traced.
const MOST_TRACES: usize = 12;

/// The device's report, with the simulator's faults, and one more if the device computes something
/// that Vulkan does not allow.
pub fn compare_with_device(
    module: Module,
    options: &Options,
    control: Control,
) -> Result<Report, Vec<Problem>> {
    let mut report = runs::run(module, options, control)?;
    if report.faults.is_some() {
        let message = "--compare needs a Vulkan device that can run the module, to compare with \
            the simulator";
        return Err(vec![Problem { usage: true, ..Problem::new(message) }]);
    }
    let subgroup_size =
        report.plan.job.subgroup_size.unwrap_or_else(|| default_subgroup_size(&report, control));
    let plain = Options { trace: None, rounds: 1, ..options.clone() };
    let mut simulated = runs::run(module, &runs::simulated(&plain, subgroup_size)?, control)?;
    report.faults = simulated.faults.take();

    let differences = Differences::between(&report, &simulated);
    let Some(largest) = differences.largest.first() else {
        report.notes.push("the device and the simulator give the same results".into());
        return Ok(report);
    };
    let summary = format!(
        "the device and the simulator differ in {}, most in {}",
        counted(differences.count, "value"),
        described(&report, largest),
    );
    if report.failing_faults().next().is_some() {
        report.notes.push(format!("{summary}; the shader's faults allow that"));
        return Ok(report);
    }

    let search =
        Search { module, options: &plain, control, report: &report, job: &simulated.plan.job };
    match search.explain(&differences.largest)? {
        Explanation::Allowed(why) => report.notes.push(format!("{summary}; {why}")),
        Explanation::Mismatch { span, invocation, message } => {
            report.notes.push(summary);
            runs::add_fault(&mut report, code::DEVICE_MISMATCH.name(), span, invocation, message);
        }
    }
    Ok(report)
}

fn default_subgroup_size(report: &Report, control: Control) -> u32 {
    let devices = spvasm_device::devices(control).unwrap_or_default();
    let device = devices.iter().find(|device| device.name == report.device);
    device.map_or(DEFAULT_SUBGROUP_SIZE, |device| device.subgroup_size)
}

/// A difference between the device and the simulator.
fn described(report: &Report, difference: &Difference) -> String {
    let on_device = difference.scalar.show(difference.one);
    let on_simulator = difference.scalar.show(difference.other);
    format!(
        "{}, which is {on_device} on the device and {on_simulator} on the simulator",
        difference.place(report)
    )
}

enum Explanation {
    /// Why Vulkan allows the difference.
    Allowed(String),
    Mismatch {
        span: Span,
        invocation: [u32; 3],
        message: String,
    },
}

struct Search<'a> {
    module: Module<'a>,
    options: &'a Options,
    control: Control<'a>,
    /// The device's.
    report: &'a Report,
    /// The simulator's.
    job: &'a Job,
}

impl Search<'_> {
    fn follow(
        &self,
        trace: Option<[u32; 3]>,
        recording: &Recording,
        asked: &[Byte],
    ) -> Result<Followed, Vec<Problem>> {
        let job = Job { trace, ..self.job.clone() };
        let followed = Simulator::new(self.module).follow(&job, recording, asked, self.control);
        followed.map_err(|error| vec![error.into()])
    }

    fn recording(&self, invocation: [u32; 3]) -> Result<Recording, Vec<Problem>> {
        let options = Options { trace: Some(invocation), ..self.options.clone() };
        let outcome = Prepared::new(self.module, &options)?
            .outcome(self.control)
            .map_err(|problem| vec![problem])?;
        Ok(outcome.recording.unwrap_or_default())
    }

    fn explain(&self, largest: &[Difference]) -> Result<Explanation, Vec<Problem>> {
        let asked: Vec<Byte> =
            largest.iter().map(|it| Byte { resource: it.resource, offset: it.offset }).collect();
        let writers = self.follow(None, &Recording::default(), &asked)?.writers;
        let mut pending: VecDeque<[u32; 3]> =
            writers.iter().flatten().map(|writer| writer.invocation).collect();
        let mut depends_on_order = writers.iter().flatten().any(|writer| writer.is_atomic);
        let mut traced = Vec::new();
        let mut has_rounded = false;
        while traced.len() < MOST_TRACES
            && let Some(invocation) = pending.pop_front()
        {
            if traced.contains(&invocation) {
                continue;
            }
            traced.push(invocation);
            let followed = self.follow(Some(invocation), &self.recording(invocation)?, &[])?;
            if let Some(departure) = followed.departure {
                return Ok(Explanation::Mismatch {
                    span: departure.span,
                    invocation,
                    message: departure.message,
                });
            }
            depends_on_order |= followed.depends_on_order;
            has_rounded |= followed.has_rounded;
            for lead in followed.leads.into_iter().rev() {
                pending.push_front(lead);
            }
        }

        let invocations = counted(traced.len(), "traced invocation");
        if depends_on_order {
            return Ok(Explanation::Allowed(
                "the results depend on the order of atomics, which is not fixed".into(),
            ));
        }
        // A device may fuse or reorder float operations, though a trace keeps it from doing so.
        let may_be_fused =
            largest[0].scalar.is_float() && largest[0].size < 1.0 && writers[0].is_some();
        if has_rounded || may_be_fused {
            let why = format!("each instruction of {invocations} is within Vulkan's precision");
            return Ok(Explanation::Allowed(why));
        }
        let message = format!(
            "the results differ in {}, though each value of {invocations} agrees",
            described(self.report, &largest[0])
        );
        let writer = writers[0].as_ref();
        let span = writer.and_then(|writer| writer.span.clone());
        Ok(Explanation::Mismatch {
            span: span.unwrap_or_else(|| runs::entry_span(self.module, self.report)),
            invocation: writer.map_or([0; 3], |writer| writer.invocation),
            message,
        })
    }
}
