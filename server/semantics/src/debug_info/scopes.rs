//! The source's lexical scopes, and the calls that a compiler has inlined.

use super::operands::{debug_name, def_at, file_at, number_at, string_at};
use super::position::SourcePosition;
use crate::inst::Inst;
use crate::module::Module;
use crate::names::Id;

/// The most nested scopes, and the most nested inlined calls. It also ends a cycle of either.
const DEEPEST: usize = 256;

/// A lexical scope in one copy of its function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    /// The `DebugFunction` or `DebugLexicalBlock`.
    pub lexical: Id,
    /// The `DebugInlinedAt` of the call that this copy came from, if it was inlined.
    pub inlined_at: Option<Id>,
}

/// One call of the source that is under way at an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The function's name in the source.
    pub function: Option<&'a str>,
    /// Where it stands: at the instruction in the innermost frame, and at a call in the others.
    pub position: Option<SourcePosition<'a>>,
    /// The scope there.
    pub scope: Option<Scope>,
}

impl Scope {
    /// The scope that a `DebugScope` begins.
    pub(super) fn stated_by(inst: &Inst) -> Option<Scope> {
        let lexical = inst.arg(0)?.id()?;
        Some(Scope { lexical, inlined_at: inst.arg(1).and_then(|arg| arg.id()) })
    }

    /// Its own definition, and those of the scopes around it up to its function.
    pub(super) fn enclosing(self, module: Module<'_>) -> impl Iterator<Item = &Inst> {
        let parent = move |scope: &&Inst| match debug_name(module, scope)? {
            "DebugLexicalBlock" => def_at(module, scope, 3),
            "DebugLexicalBlockDiscriminator" => def_at(module, scope, 2),
            _ => None,
        };
        std::iter::successors(module.def(self.lexical), parent).take(DEEPEST)
    }

    /// The name of the source's function that it is part of.
    pub fn function_name(self, module: Module<'_>) -> Option<&str> {
        let outermost = self.enclosing(module).last()?;
        if debug_name(module, outermost) != Some("DebugFunction") {
            return None;
        }
        string_at(module, outermost, 0)
    }

    fn file(self, module: Module<'_>) -> Option<&str> {
        let def = module.def(self.lexical)?;
        match debug_name(module, def)? {
            "DebugFunction" => file_at(module, def, 2),
            "DebugLexicalBlock" | "DebugLexicalBlockDiscriminator" => file_at(module, def, 0),
            _ => None,
        }
    }

    /// The frame of the call that this scope was inlined at.
    fn caller(self, module: Module<'_>) -> Option<Frame<'_>> {
        let call = module.def(self.inlined_at?)?;
        if debug_name(module, call) != Some("DebugInlinedAt") {
            return None;
        }
        let lexical = call.arg(1)?.id()?;
        let scope = Scope { lexical, inlined_at: call.arg(2).and_then(|arg| arg.id()) };
        let position = match (scope.file(module), number_at(module, call, 0)) {
            (Some(file), Some(line @ 1..)) => Some(SourcePosition { file, line, column: 0 }),
            _ => None,
        };
        Some(Frame { function: scope.function_name(module), position, scope: Some(scope) })
    }
}

impl<'a> Frame<'a> {
    /// This frame, and then each call that it was inlined at. A cycle of calls gives only this one.
    pub(super) fn with_callers(self, module: Module<'a>) -> Vec<Frame<'a>> {
        let caller = |frame: &Frame<'a>| frame.scope?.caller(module);
        let frames: Vec<_> = std::iter::successors(Some(self), caller).take(DEEPEST + 1).collect();
        if frames.len() > DEEPEST { vec![self] } else { frames }
    }
}
