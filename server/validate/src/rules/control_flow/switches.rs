//! The cases of a structured switch, and how they fall through.

use rustc_hash::{FxHashMap, FxHashSet};

use super::structure::{Construct, ConstructKind, Structure};
use crate::rules::prelude::*;

/// A branch from one case of a switch into another.
#[derive(Clone, Copy)]
struct FallThrough {
    /// The first block of the case that it leaves.
    case: u32,
    from: u32,
    to: u32,
}

/// A target of an `OpSwitch`.
struct Case<'a> {
    arg: Arg<'a>,
    block: u32,
}

/// Checks every switch of a function whose exits are structured.
pub(super) fn check_cases(structure: &Structure<'_, '_>) {
    let reachable = structure.dominators.order().iter().copied();
    let switches: Vec<u32> =
        reachable.filter(|&block| structure.heads(block, ConstructKind::Switch)).collect();
    if switches.is_empty() {
        return;
    }
    let by_switch = fall_throughs(structure);
    for header in switches {
        let falls = by_switch.get(&header).map(Vec::as_slice).unwrap_or_default();
        switch(structure, header, falls).keep_going();
    }
}

/// The branches between cases, by the header of their switch.
fn fall_throughs(structure: &Structure<'_, '_>) -> FxHashMap<u32, Vec<FallThrough>> {
    let Structure { flow, dominators, .. } = structure;
    let switch_of = |block: u32| match structure.around(block).innermost {
        Some(Construct { header, kind: ConstructKind::Switch }) => Some(header),
        _ => None,
    };
    // For a block straight inside a switch, the block under the header that dominates it: its case.
    let mut case_of = vec![0; flow.blocks().len()];
    for &block in dominators.order() {
        let Some(header) = switch_of(block) else { continue };
        case_of[block as usize] = match dominators.parent(block) {
            Some(dominator) if dominator != header => case_of[dominator as usize],
            _ => block,
        };
    }
    let mut by_switch = FxHashMap::<u32, Vec<FallThrough>>::default();
    for (from, to) in flow.branches.successors.edges() {
        let Some(header) = switch_of(from) else { continue };
        let case = case_of[from as usize];
        if dominators.reaches(from) && switch_of(to) == Some(header) && case != case_of[to as usize]
        {
            by_switch.entry(header).or_default().push(FallThrough { case, from, to });
        }
    }
    by_switch
}

fn switch(structure: &Structure<'_, '_>, header: u32, falls: &[FallThrough]) -> Checked {
    let labels = &structure.flow.branches.labels;
    let merge = structure.header(header).or_missing()?.merge;
    let targets = structure.flow.block(header).targets();
    let cases: Vec<Case<'_>> =
        targets.filter_map(|arg| Some(Case { arg, block: labels.block(arg.id()?)? })).collect();
    let own = structure.inside(header).innermost;
    for case in &cases {
        if case.block != merge && structure.around(case.block).innermost != own {
            let message = format!(
                "the case {} lies outside its switch {}",
                structure.name(case.block),
                structure.name(header)
            );
            let error = structure.branch_error(code::SWITCH_CASE, header, case.block, message);
            return error
                .help("give the case a block of its own that branches there")
                .emit_and_stop();
        }
    }
    let next_of = next_cases(structure, &cases, falls)?;
    listed_in_order(structure, &cases, &next_of)
}

/// The one case that each case falls through to.
fn next_cases(
    structure: &Structure<'_, '_>,
    cases: &[Case<'_>],
    falls: &[FallThrough],
) -> Checked<FxHashMap<u32, u32>> {
    let name = |block: u32| structure.name(block);
    let case_blocks: FxHashSet<u32> = cases.iter().map(|case| case.block).collect();
    let mut next_of = FxHashMap::default();
    let mut previous_of = FxHashMap::default();
    for &FallThrough { case, from, to } in falls {
        let next = *next_of.entry(case).or_insert(to);
        let previous = *previous_of.entry(to).or_insert(case);
        let message = if !case_blocks.contains(&to) {
            format!(
                "the case {} joins another at {}, which is neither a case nor the merge block",
                name(case),
                name(to)
            )
        } else if next != to {
            format!("the case {} falls through to both {} and {}", name(case), name(next), name(to))
        } else if previous != case {
            format!(
                "both {} and {} fall through to the case {}",
                name(previous),
                name(case),
                name(to)
            )
        } else {
            continue;
        };
        let error = structure.branch_error(code::SWITCH_CASE, from, to, message);
        return error.related(structure.label(case), "the case").emit_and_stop();
    }
    Ok(next_of)
}

/// A case that falls through is listed straight before the next. A default that is not listed
/// stands in between.
fn listed_in_order(
    structure: &Structure<'_, '_>,
    cases: &[Case<'_>],
    next_of: &FxHashMap<u32, u32>,
) -> Checked {
    let (default, listed) = cases.split_first().or_missing()?;
    let is_default_listed = listed.iter().any(|case| case.block == default.block);
    for (position, case) in listed.iter().enumerate() {
        let mut next = next_of.get(&case.block);
        if next == Some(&default.block) && !is_default_listed {
            next = next_of.get(&default.block);
        }
        let Some(&next) = next else { continue };
        let following = listed.get(position + 1).map(|other| other.block);
        if following != Some(next) && following != Some(case.block) {
            let message = format!(
                "the case {} falls through to {}, so it must be listed straight before that",
                structure.name(case.block),
                structure.name(next)
            );
            let error = structure.flow.cx.error(code::SWITCH_CASE, case.arg, message);
            return error.related(structure.label(case.block), "the case").emit_and_stop();
        }
    }
    Ok(())
}
