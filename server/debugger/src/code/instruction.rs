//! One instruction that runs, as stepping sees it.

use spvasm_grammar::Op;
use spvasm_semantics::{Id, Inst};
use spvasm_simulator::stepping::Site;

/// The language that the user steps through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// SPIR-V, by instruction.
    Assembly,
    /// What it was compiled from, by line.
    Source,
}

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line<'a> {
    /// The file's name, as the module gives it.
    pub file: &'a str,
    /// From 1.
    pub number: u32,
}

/// A function of the source that is under way at an instruction.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub function: Option<&'a str>,
    /// The `DebugInlinedAt` of the call, unless this is the function that holds the instruction.
    pub call: Option<Id>,
    pub line: Option<Line<'a>>,
    /// Whether the instruction can be reached from another line.
    pub begins_line: bool,
    /// Whether it can be reached from outside the call.
    pub begins_call: bool,
}

pub struct Instruction<'a> {
    /// Its first step.
    pub site: Site,
    pub inst: Inst,
    /// From the outermost function to the innermost inlined one. It has none unless stepping
    /// through the source stops at it.
    pub levels: Vec<Level<'a>>,
}

impl Instruction<'_> {
    /// Whether stepping stops at it.
    pub fn is_stop(&self, view: View) -> bool {
        match view {
            View::Assembly => !matches!(self.inst.op(), Op::Label | Op::FunctionParameter),
            View::Source => !self.levels.is_empty(),
        }
    }
}

/// Where a breakpoint stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub(crate) site: Site,
    /// How many inlined calls begin here that the stop does not show, since it is on the line that
    /// makes them.
    pub(crate) hidden_frames: usize,
}
