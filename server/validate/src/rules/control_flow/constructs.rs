//! Structured control flow: constructs nest, and are entered and left only in the stated ways.

use spvasm_semantics::Branches;

use super::back_edges::check_back_edges;
use super::exits::check_exits;
use super::flow::{CONTINUE_TARGET, Flow, MERGE_BLOCK};
use super::structure::{Construct, ConstructKind, Header, Structure};
use super::switches::check_cases;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Function(structured)];

fn structured(cx: &Cx<'_>, function: Function, branches: &Branches) -> Checked {
    if !cx.has(Capability::Shader) {
        return Ok(());
    }
    if !branches.is_sound {
        return Err(Stop::Poisoned);
    }
    // A lone block that branches nowhere is structured, and a branch to the first block has its own
    // finding.
    if branches.successors.edges().next().is_none() || !branches.predecessors.from(0).is_empty() {
        return Ok(());
    }
    let mut structure = Structure::new(Flow { cx, function, branches });
    headers_dominate(&structure)?;
    let post_order = check_back_edges(&mut structure)?;
    structure.find_nests()?;
    check_exits(&structure)?;
    check_cases(&structure);
    selections(&structure, &post_order);
    Ok(())
}

/// A merge block or a continue target is reached only through its header.
fn headers_dominate(structure: &Structure<'_, '_>) -> Checked {
    let mut is_merge = vec![false; structure.graph.nodes()];
    for header in structure.flow.blocks().filter_map(|block| structure.header(block)) {
        // Both faults have their own findings.
        if is_merge[header.merge as usize] || header.continue_target == Some(header.merge) {
            return Err(Stop::Poisoned);
        }
        is_merge[header.merge as usize] = true;
    }
    for &at in structure.dominators.order() {
        let Some(header) = structure.header(at) else { continue };
        let construct = Construct { header: at, kind: header.kind };
        header_dominates(structure, construct, header.merge, MERGE_BLOCK)?;
        if let Some(target) = header.continue_target
            && target != at
        {
            header_dominates(structure, construct, target, CONTINUE_TARGET)?;
        }
    }
    Ok(())
}

/// `block` is the operand at `position` of the construct's merge instruction.
fn header_dominates(
    structure: &Structure<'_, '_>,
    construct: Construct,
    block: u32,
    position: usize,
) -> Checked {
    let Structure { flow, dominators, .. } = structure;
    let header = construct.header;
    if block != header && dominators.dominates(header, block) {
        return Ok(());
    }
    let role = if position == MERGE_BLOCK { "merge block" } else { "continue target" };
    let fault =
        if block == header { "is its header" } else { "can be reached without passing its header" };
    let message = format!(
        "{}, the {role} of {}, {fault}",
        structure.name(block),
        structure.describe(construct)
    );
    let is_outside = |&from: &u32| dominators.reaches(from) && !dominators.dominates(header, from);
    let outside = flow.branches.predecessors.from(block).iter().copied().find(is_outside);
    let branch = outside.map(|from| flow.edge(from, block));
    flow.cx
        .error(code::MERGE_BLOCK, flow.merge_operand(header, position), message)
        .related(structure.label(block), format!("the {role}"))
        .related(structure.label(header), "the header")
        .maybe_related(branch, "this branch comes from outside")
        .emit_and_stop()
}

/// A branch that can go two ways that no earlier block names needs a merge instruction.
fn selections(structure: &Structure<'_, '_>, post_order: &[u32]) {
    let mut is_named = vec![false; structure.graph.nodes()];
    for &at in post_order.iter().rev() {
        let Some(op) = structure.flow.branches.ending(at).terminator else { continue };
        let header = structure.header(at);
        for block in header.into_iter().flat_map(Header::named_blocks) {
            is_named[block as usize] = true;
        }
        if op == Op::Branch {
            continue;
        }
        let mut new_targets = 0;
        for &target in structure.flow.branches.successors.from(at) {
            if !is_named[target as usize] {
                is_named[target as usize] = true;
                new_targets += 1;
            }
        }
        let begins_selection = new_targets > 1 || op == Op::Switch;
        let has_selection_merge = header.is_some_and(|header| header.kind != ConstructKind::Loop);
        if !begins_selection || has_selection_merge {
            continue;
        }
        let Some(branch) = structure.flow.block(at).terminator else { continue };
        let message =
            format!("this `{op}` begins a selection, so it needs `OpSelectionMerge` before it");
        let mut error = structure.flow.cx.error(code::MISSING_MERGE, branch, message);
        if header.is_some() {
            let help =
                "a loop header cannot head a selection too; move the branch to a block of its own";
            error = error.help(help);
        }
        error.emit();
    }
}
