//! A chunk on its way from text to instructions.

use spvasm_tree::{SyntaxError, TextRange};

use crate::db::state::Summary;
use crate::inst::{Header, Operand, Tag};
use crate::names::{Id, Names};

/// A chunk's instructions before they have keys, and at first before their ids have numbers.
#[derive(Default)]
pub(super) struct Draft<'t> {
    pub text: &'t str,
    pub starts_module: bool,
    pub summary: Box<Summary>,
    /// One for each instruction.
    pub headers: Vec<Header>,
    /// For each instruction, where its operands start in `operands`.
    pub operand_starts: Vec<u32>,
    pub operands: Vec<Operand>,
    /// The operands whose ids have no number yet.
    pub unnumbered: Vec<Unnumbered>,
    /// The names that it defines, in order.
    pub definitions: Vec<TextRange>,
    /// For each of its `OpFunction`s, how many of those come before it.
    pub functions: Vec<usize>,
    pub errors: Vec<DraftError>,
}

pub(super) struct Unnumbered {
    /// An index into [`Draft::operands`].
    pub operand: u32,
    /// The id's name in [`Draft::text`].
    pub name: TextRange,
}

pub(super) struct DraftError {
    /// An index into [`Draft::headers`].
    pub instruction: usize,
    pub error: SyntaxError,
}

impl Draft<'_> {
    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.operand_starts.len()
    }

    pub fn operands_of(&self, instruction: usize) -> &[Operand] {
        let start = self.operand_starts[instruction] as usize;
        match self.operand_starts.get(instruction + 1) {
            Some(&end) => &self.operands[start..end as usize],
            None => &self.operands[start..],
        }
    }

    /// Numbers the ids whose names have a number already. It only reads `names`, so it runs on any
    /// thread.
    pub fn number_known(&mut self, names: &Names) {
        for unnumbered in std::mem::take(&mut self.unnumbered) {
            match names.find(&self.text[unnumbered.name]) {
                Some(id) => self.number(&unnumbered, id),
                None => self.unnumbered.push(unnumbered),
            }
        }
    }

    /// Numbers the remaining ids, which nothing defines.
    pub fn number_rest(&mut self, names: &mut Names) {
        for unnumbered in std::mem::take(&mut self.unnumbered) {
            let id = names.intern(&self.text[unnumbered.name]);
            self.number(&unnumbered, id);
        }
    }

    #[inline]
    fn number(&mut self, unnumbered: &Unnumbered, id: Id) {
        let operand = &mut self.operands[unnumbered.operand as usize];
        debug_assert_eq!(operand.tag, Tag::Id);
        operand.value = id.0;
        self.summary.mentioned.insert(id);
    }
}
