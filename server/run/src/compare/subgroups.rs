//! Runs a module on the simulator at every subgroup size.

use spvasm_job::Control;
use spvasm_script::Problem;
use spvasm_semantics::Module;
use spvasm_simulator::DEFAULT_SUBGROUP_SIZE;
use spvasm_validate::code;

use super::differences::Differences;
use super::runs;
use crate::options::Options;
use crate::report::Report;

const SIZES: [u32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// A float that differs by less than this share of itself is taken as summed in another order.
const ROUNDING: f64 = 1e-5;

fn listed(sizes: &[u32]) -> String {
    sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
}

/// The report of the default size, with the faults of every size, and one more if the results
/// depend on the size.
pub fn compare_subgroup_sizes(
    module: Module,
    options: &Options,
    control: Control,
) -> Result<Report, Vec<Problem>> {
    let mut report = runs::run(module, &runs::simulated(options, DEFAULT_SUBGROUP_SIZE)?, control)?;
    let mut tried = Vec::new();
    let mut rounding = Vec::new();
    let mut differing = Vec::new();
    let mut example = None;
    for size in SIZES {
        if size == DEFAULT_SUBGROUP_SIZE {
            tried.push(size);
            continue;
        }
        let other = match runs::run(module, &runs::simulated(options, size)?, control) {
            Ok(other) => other,
            Err(problems) => {
                let notes = problems
                    .iter()
                    .map(|problem| format!("subgroups of {size} were left out: {problem}"));
                report.notes.extend(notes);
                continue;
            }
        };
        tried.push(size);
        match Differences::between(&other, &report).largest.first() {
            None => {}
            Some(largest) if largest.size < ROUNDING => rounding.push(size),
            Some(&largest) => {
                differing.push(size);
                example.get_or_insert((size, largest));
            }
        }
        add_new_faults(&mut report, other, size);
    }

    if let Some((size, difference)) = example {
        let message = format!(
            "the results depend on the subgroup size: {} is {} with {size}, but {} with \
             {DEFAULT_SUBGROUP_SIZE}; they differ with {}",
            difference.place(&report),
            difference.scalar.show(difference.one),
            difference.scalar.show(difference.other),
            listed(&differing),
        );
        let span = runs::entry_span(module, &report);
        runs::add_fault(&mut report, code::SUBGROUP_DEPENDENCE.name(), span, [0; 3], message);
    } else if rounding.is_empty() {
        report.notes.push(format!("the results are the same with subgroups of {}", listed(&tried)));
    } else {
        let sizes = listed(&rounding);
        report
            .notes
            .push(format!("the results differ only in rounding, with subgroups of {sizes}"));
    }
    Ok(report)
}

fn add_new_faults(report: &mut Report, other: Report, size: u32) {
    let known = report.faults.get_or_insert_default();
    for mut fault in other.faults.into_iter().flatten() {
        if known.iter().all(|it| it.code != fault.code || it.span != fault.span) {
            fault.message = format!("with subgroups of {size}, {}", fault.message);
            known.push(fault);
        }
    }
}
