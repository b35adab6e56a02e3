//! What a run that succeeds may still surprise its user with.

use spvasm_script::Plan;
use spvasm_script::reflect::Accesses;

/// The most names in one note.
const MOST_NAMES: usize = 8;

pub fn of(plan: &Plan, accesses: &Accesses) -> Vec<String> {
    left_at_zero(plan, accesses).into_iter().chain(empty_dispatches(plan)).collect()
}

/// The inputs that have no value. An output needs none.
fn left_at_zero(plan: &Plan, accesses: &Accesses) -> Option<String> {
    let mut names = Vec::new();
    for unset in &plan.unset {
        let variable = &plan.interface.variables[unset.variable];
        let name = format!("`{}`", variable.label(unset.element));
        if plan.uses(unset.variable)
            && !accesses.only_writes(&variable.name)
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    if names.len() > MOST_NAMES {
        let more = names.len() - MOST_NAMES;
        names.truncate(MOST_NAMES);
        names.push(format!("{more} more"));
    }
    let (last, others) = names.split_last()?;
    Some(match others {
        [] => format!("{last} has no value, so it was left at zero"),
        _ => format!("{} and {last} have no value, so they were left at zero", others.join(", ")),
    })
}

fn empty_dispatches(plan: &Plan) -> Vec<String> {
    let mut notes = Vec::new();
    for dispatch in plan.job.dispatches.iter().filter(|dispatch| dispatch.groups.contains(&0)) {
        let [x, y, z] = dispatch.groups;
        let note = format!("`{}` ran nothing with {x} x {y} x {z} workgroups", dispatch.entry);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}
