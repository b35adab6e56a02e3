//! Turns numbered drafts into the values of chunks.

use spvasm_grammar::Op;
use spvasm_tree::SyntaxError;

use super::draft::Draft;
use super::keys::Plan;
use crate::db::inputs::EDGE;
use crate::db::state::Summary;
use crate::flow::skeleton;
use crate::inst::{Inst, Key};
use crate::parallel;
use crate::text::extent::Extent;

/// The values of a chunk's input that its instructions give.
#[derive(Default)]
pub(super) struct Contents {
    pub code: Vec<Inst>,
    pub head: Vec<Inst>,
    pub tail: Vec<Inst>,
    pub skeleton: Vec<Inst>,
    pub labels: Vec<Inst>,
    pub errors: Vec<(Key, SyntaxError)>,
}

/// A chunk whose instructions have their keys.
pub(super) struct Built {
    pub contents: Contents,
    pub extent: Extent,
    pub summary: Box<Summary>,
}

pub(super) fn build_all(plan: &Plan<'_>, drafts: Vec<Draft<'_>>) -> Vec<Built> {
    let mut placed = Vec::with_capacity(drafts.len());
    let mut first = 0;
    for draft in drafts {
        let count = draft.len();
        placed.push((first, draft));
        first += count;
    }
    parallel::map(placed, |(first, draft)| build(plan, draft, first))
}

/// `first` is the index of the draft's first instruction among all the new ones.
fn build(plan: &Plan<'_>, draft: Draft<'_>, first: usize) -> Built {
    let Draft { extent, mut summary, code, errors, .. } = draft;
    let numbered = code.into_iter().enumerate();
    let code: Vec<Inst> = numbered.map(|(at, new)| plan.instruction(first + at, new)).collect();
    let is_boundary = |inst: &&Inst| matches!(inst.op(), Op::Function | Op::FunctionEnd);
    summary.boundaries = code.iter().filter(is_boundary).cloned().collect();
    let errors = errors.into_iter().map(|it| (code[it.instruction].key(), it.error)).collect();
    let skeleton = skeleton(&code);
    let labels = skeleton.iter().filter(|inst| inst.op() == Op::Label).cloned().collect();
    let head = code[..code.len().min(EDGE)].to_vec();
    let tail = code[code.len().saturating_sub(EDGE)..].to_vec();
    Built { contents: Contents { code, head, tail, skeleton, labels, errors }, extent, summary }
}
