//! The instructions around the line being typed.

use spvasm_semantics::Inst;

use crate::typing::cursor::Cursor;

pub(super) struct Surroundings<'a> {
    pub above: Option<&'a Inst>,
    pub below: Option<&'a Inst>,
}

impl<'a> Surroundings<'a> {
    pub fn of(cursor: &Cursor<'a>) -> Self {
        let module = cursor.module;
        let Some(inst) = cursor.inst else {
            return Surroundings { above: None, below: module.code().next() };
        };
        // The parser takes the typed word for an instruction, or for part of the one above.
        let is_typed_word = module.db().range(inst.whole_place()).start() == cursor.word.start();
        let above = if is_typed_word { module.above(inst.key()).next() } else { Some(inst) };
        Surroundings { above, below: module.below(inst.key()).next() }
    }
}
