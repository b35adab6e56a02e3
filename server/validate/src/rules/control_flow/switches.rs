//! The cases of a structured switch, and how they fall through.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constructs::{Construct, ConstructKind, Structure};
use crate::rules::prelude::*;

/// Checks every switch of a function whose exits are structured.
pub(super) fn cases(structure: &Structure<'_, '_>) {
    let Structure { cfg, dominators, headers, nests, .. } = structure;
    let is_switch = |&at: &u32| {
        headers[at as usize].is_some_and(|header| header.shape == ConstructKind::Switch)
    };
    if !dominators.order().iter().any(is_switch) {
        return;
    }
    // For a block straight inside a switch, the block under the header that dominates it: its case.
    let mut case_of = vec![0; headers.len()];
    let mut falls: FxHashMap<u32, Vec<(u32, u32, u32)>> = FxHashMap::default();
    let switch_of = |block: u32| {
        nests[block as usize].innermost.filter(|inner| inner.shape == ConstructKind::Switch)
    };
    for (&block, switch) in
        dominators.order().iter().filter_map(|block| Some((block, switch_of(*block)?)))
    {
        case_of[block as usize] = dominators
            .parent(block)
            .filter(|&over| over != switch.header)
            .map_or(block, |over| case_of[over as usize]);
    }
    for (from, to) in cfg.successors.edges().filter(|&(from, _)| dominators.reaches(from)) {
        let both = switch_of(from).filter(|&switch| {
            switch_of(to) == Some(switch) && case_of[from as usize] != case_of[to as usize]
        });
        if let Some(Construct { header, .. }) = both {
            falls.entry(header).or_default().push((case_of[from as usize], from, to));
        }
    }
    for header in dominators.order().iter().copied().filter(is_switch) {
        switch(structure, header, falls.get(&header).map_or(&[], Vec::as_slice)).keep_going();
    }
}

/// `falls` are the branches between cases: the case that they leave, their block, and their target.
fn switch(structure: &Structure<'_, '_>, header: u32, falls: &[(u32, u32, u32)]) -> Checked {
    let cx = structure.cx;
    let cfg = structure.cfg;
    let merge = structure.headers[header as usize].or_missing()?.merge;
    let targets: Vec<(Arg<'_>, u32)> = cfg.blocks[header as usize]
        .targets()
        .filter_map(|arg| Some((arg, cfg.block(arg.id()?)?)))
        .collect();
    for &(_, target) in targets.iter().filter(|&&(_, target)| target != merge) {
        if structure.nests[target as usize].innermost != structure.inside(header).innermost {
            let message = format!(
                "the case {} lies outside its switch {}",
                structure.name(target),
                structure.name(header)
            );
            return structure
                .branch_error(code::SWITCH_CASE, header, target, message)
                .help("give the case a block of its own that branches there")
                .emit_and_stop();
        }
    }
    let is_target: FxHashSet<u32> = targets.iter().map(|target| target.1).collect();
    let mut next_of = FxHashMap::default();
    let mut previous_of = FxHashMap::default();
    for &(case, from, to) in falls {
        let own = structure.name(case);
        let other = structure.name(to);
        let message = if !is_target.contains(&to) {
            format!(
                "the case {own} joins another at {other}, which is neither a case nor the merge block"
            )
        } else if let Some(first) = next_of.insert(case, to).filter(|&first| first != to) {
            format!("the case {own} falls through to both {} and {other}", structure.name(first))
        } else if let Some(first) = previous_of.insert(to, case).filter(|&first| first != case) {
            format!("both {} and {own} fall through to the case {other}", structure.name(first))
        } else {
            continue;
        };
        return structure
            .branch_error(code::SWITCH_CASE, from, to, message)
            .related(structure.label(case), "the case")
            .emit_and_stop();
    }
    // A case that falls through is listed straight before the next. A default that is not listed stands in between.
    let (&(_, default), listed) = targets.split_first().or_missing()?;
    let is_listed = listed.iter().any(|target| target.1 == default);
    for (at, &(arg, case)) in listed.iter().enumerate() {
        let direct = next_of.get(&case).copied();
        let next = if direct == Some(default) && !is_listed {
            next_of.get(&default).copied()
        } else {
            direct
        };
        let following = listed.get(at + 1).map(|target| target.1);
        if let Some(next) = next
            && following != Some(next)
            && following != Some(case)
        {
            let message = format!(
                "the case {} falls through to {}, so it must be listed straight before that",
                structure.name(case),
                structure.name(next)
            );
            return cx
                .error(code::SWITCH_CASE, arg, message)
                .related(structure.label(case), "the case")
                .emit_and_stop();
        }
    }
    Ok(())
}
