//! The position in the source that an instruction was compiled from.

use spvasm_grammar::Op;

use super::operands::{debug_name, file_at, number_at};
use crate::flow::is_terminator;
use crate::inst::Inst;
use crate::module::Module;
use crate::section::Section;

/// How many instructions above one are searched for its `OpLine` or `DebugLine`.
///
/// It bounds the cost of a finding in a huge block that has none.
const REACH: usize = 2048;

/// A position in a source file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourcePosition<'a> {
    /// The file's name, as the compiler wrote it.
    pub file: &'a str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, or 0 if it is unknown.
    pub column: u32,
}

/// Which arguments of an instruction give a position.
#[derive(Clone, Copy)]
pub(super) struct PositionArgs {
    pub file: usize,
    pub line: usize,
    pub column: usize,
}

impl<'a> SourcePosition<'a> {
    /// The position that an `OpLine` or a `DebugLine` states.
    pub fn stated_by(module: Module<'a>, inst: &Inst) -> Option<SourcePosition<'a>> {
        let args = if inst.op() == Op::Line {
            PositionArgs { file: 0, line: 1, column: 2 }
        } else if debug_name(module, inst) == Some("DebugLine") {
            PositionArgs { file: 0, line: 1, column: 3 }
        } else {
            return None;
        };
        SourcePosition::read(module, inst, args)
    }

    pub(super) fn read(module: Module<'a>, inst: &Inst, args: PositionArgs) -> Option<Self> {
        let line = number_at(module, inst, args.line)?;
        // Compilers write line 0 for code of their own.
        if line == 0 {
            return None;
        }
        let file = file_at(module, inst, args.file)?;
        let column = number_at(module, inst, args.column).unwrap_or(0);
        Some(SourcePosition { file, line, column })
    }
}

/// Whether an instruction sets the position of those after it, or takes it away.
pub(super) fn sets_position(module: Module<'_>, inst: &Inst) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine)
        || matches!(debug_name(module, inst), Some("DebugLine" | "DebugNoLine"))
}

/// Whether an instruction is the last that a position or a scope holds for.
pub(super) fn ends_block(inst: &Inst) -> bool {
    is_terminator(inst.op()) || inst.op() == Op::FunctionEnd
}

impl<'a> Module<'a> {
    /// Whether it has an `OpString`, without which nothing can name a source file.
    pub fn may_have_source(self) -> bool {
        let known = self.code().filter(|inst| inst.row().is_some());
        let mut head = known.take_while(|inst| Section::of(inst) <= Section::Sources);
        head.any(|inst| inst.op() == Op::String)
    }

    /// The position in the source that an instruction was compiled from. Salsa does not track this.
    pub fn source_position(self, inst: &Inst) -> Option<SourcePosition<'a>> {
        if sets_position(self, inst) {
            return SourcePosition::stated_by(self, inst);
        }
        for earlier in self.above(inst.key()).take(REACH) {
            if ends_block(earlier) {
                break;
            }
            if sets_position(self, earlier) {
                return SourcePosition::stated_by(self, earlier);
            }
        }
        None
    }

    /// Every instruction in order, with the position that it was compiled from.
    pub fn source_positions(self) -> impl Iterator<Item = (&'a Inst, Option<SourcePosition<'a>>)> {
        let mut current = None;
        self.code().map(move |inst| {
            if sets_position(self, inst) {
                current = SourcePosition::stated_by(self, inst);
            }
            let position = current;
            if ends_block(inst) {
                current = None;
            }
            (inst, position)
        })
    }
}
