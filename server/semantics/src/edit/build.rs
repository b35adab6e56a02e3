//! Turns numbered drafts into the values of chunks.

use spvasm_grammar::Op;
use spvasm_tree::SyntaxError;

use super::draft::Draft;
use super::keys::Plan;
use super::parallel;
use crate::db::inputs::EDGE;
use crate::db::state::Summary;
use crate::flow::skeleton;
use crate::inst::{Inst, Key};
use crate::text::extent::Extent;

/// The instructions from one waypoint to the next.
const WAYPOINT_STEP: usize = 32;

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
pub(super) struct Built<'t> {
    text: &'t str,
    pub contents: Contents,
    pub summary: Box<Summary>,
}

/// A chunk's own copy of its text.
pub(super) struct OwnText {
    pub text: String,
    pub extent: Extent,
    /// See [`Summary::waypoints`].
    pub waypoints: Vec<Extent>,
}

pub(super) fn build_all<'t>(plan: &Plan<'_>, drafts: Vec<Draft<'t>>) -> Vec<Built<'t>> {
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
fn build<'t>(plan: &Plan<'_>, draft: Draft<'t>, first: usize) -> Built<'t> {
    let Draft { text, mut summary, code, errors, .. } = draft;
    let numbered = code.into_iter().enumerate();
    let code: Vec<Inst> = numbered.map(|(at, new)| plan.instruction(first + at, new)).collect();
    let is_boundary = |inst: &&Inst| matches!(inst.op(), Op::Function | Op::FunctionEnd);
    summary.boundaries = code.iter().filter(is_boundary).cloned().collect();
    let errors = errors.into_iter().map(|it| (code[it.instruction].key(), it.error)).collect();
    let skeleton = skeleton(&code);
    let labels = skeleton.iter().filter(|inst| inst.op() == Op::Label).cloned().collect();
    let head = code[..code.len().min(EDGE)].to_vec();
    let tail = code[code.len().saturating_sub(EDGE)..].to_vec();
    Built { text, contents: Contents { code, head, tail, skeleton, labels, errors }, summary }
}

impl Built<'_> {
    pub fn own_text(&self) -> OwnText {
        let mut extent = Extent::default();
        let mut waypoints = Vec::with_capacity(self.summary.spans.len() / WAYPOINT_STEP);
        for span in self.summary.spans.iter().step_by(WAYPOINT_STEP).skip(1) {
            extent = extent + Extent::of(&self.text[extent.bytes as usize..span.start().into()]);
            waypoints.push(extent);
        }
        extent = extent + Extent::of(&self.text[extent.bytes as usize..]);
        OwnText { text: self.text.to_owned(), extent, waypoints }
    }
}
