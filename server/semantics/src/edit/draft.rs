//! A chunk on its way from text to instructions.

use std::ops::Range;

use spvasm_tree::SyntaxError;

use crate::db::state::Summary;
use crate::inst::Inst;
use crate::names::{Id, Names};
use crate::text::extent::Extent;

/// The instructions from one waypoint to the next.
const WAYPOINT_STEP: usize = 32;

/// A chunk's instructions before they have keys, and at first before their ids have the module's
/// numbers.
///
/// Until then its ids are numbered by a small table of its own. That needs no lock and stays in the
/// processor's cache, and the module's large table is asked only once for each name.
#[derive(Default)]
pub(super) struct Draft<'t> {
    pub text: &'t str,
    pub extent: Extent,
    pub starts_module: bool,
    pub summary: Box<Summary>,
    pub code: Vec<Inst>,
    /// The part of `code` whose ids are those of `names`.
    pub unnumbered: Range<usize>,
    pub names: Names,
    /// The ids of `names` that it defines, in order.
    pub definitions: Vec<Id>,
    /// For each of its `OpFunction`s, how many of those come before it.
    pub functions: Vec<usize>,
    pub errors: Vec<DraftError>,
}

pub(super) struct DraftError {
    /// An index into [`Draft::code`].
    pub instruction: usize,
    pub error: SyntaxError,
}

impl Draft<'_> {
    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.code.len()
    }

    /// Finds its extent and its waypoints, once it has all its instructions.
    pub fn measure(&mut self) {
        let mut extent = Extent::default();
        for span in self.summary.spans.iter().step_by(WAYPOINT_STEP).skip(1) {
            extent = extent + Extent::of(&self.text[extent.bytes as usize..span.start().into()]);
            self.summary.waypoints.push(extent);
        }
        self.extent = extent + Extent::of(&self.text[extent.bytes as usize..]);
    }

    /// Gives its ids the module's numbers. There is one for each of its own names.
    pub fn renumber(&mut self, numbers: &[Id]) {
        for &id in numbers {
            self.summary.mentioned.insert(id);
        }
        for inst in &mut self.code[std::mem::take(&mut self.unnumbered)] {
            inst.renumber(|own| numbers[own.index()]);
        }
        self.names = Names::default();
    }
}
