//! Syntax errors, and the literals that only their type can check.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Chunk, Db, Fault, ModuleId, Part};

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Constant, Op::SpecConstant, Op::Switch], literals)];

pub(crate) fn report_syntax_errors(cx: &Cx<'_>, chunk: Chunk) {
    for (key, error) in chunk.errors(cx.db()) {
        let severity = match error.fault {
            Fault::UnknownOpcode | Fault::UnknownEnumerant if cx.options.allow_unknown => {
                Severity::Warning
            }
            Fault::LaxLiteral => Severity::Warning,
            _ => Severity::Error,
        };
        let place = Place { key: *key, part: Part::Token(error.token) };
        let mut finding = cx.error(error.fault.into(), place, &error.message).severity(severity);
        if let Some(text) = &error.suggestion {
            finding =
                finding.help(spvasm_semantics::advice(text)).remedy(Remedy::Replace(text.clone()));
        }
        finding.emit();
    }
}

fn literals<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if inst.op() != Op::Switch {
        cx.expect_result(inst, &NUMBER)?;
    }
    for arg in inst.args_from(0).filter(|arg| arg.number().is_some()) {
        if let Err(why) = cx.literal(arg).or_poisoned()? {
            cx.error(code::LITERAL, arg, why).emit();
        }
    }
    Ok(())
}

/// Whether an id has a decoration or a mode with a syntax error, which may be the one that seems
/// missing.
pub(crate) fn has_broken_note(cx: &Cx<'_>, id: Id) -> bool {
    #[derive(Default)]
    struct Broken {
        by_id: FxHashMap<Id, bool>,
    }
    cx.memo(|memo: &mut Broken| {
        *memo.by_id.entry(id).or_insert_with(|| cx.notes(id).iter().any(|note| !note.is_whole()))
    })
}

/// What comes first in some code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum First {
    UnknownOpcode,
    Function,
}

#[salsa::tracked(returns(copy))]
fn first_in(db: &dyn Db, chunk: Chunk) -> Option<First> {
    for inst in chunk.code(db) {
        if inst.op() == Op::Function {
            return Some(First::Function);
        }
        if inst.row().is_none() {
            return Some(First::UnknownOpcode);
        }
    }
    None
}

#[salsa::tracked(returns(copy))]
fn first_in_module(db: &dyn Db, module: ModuleId) -> Option<First> {
    module.chunks(db).iter().find_map(|&chunk| first_in(db, chunk))
}

/// Whether a declaration that seems missing may only be misspelt.
pub(crate) fn has_unknown_opcode(cx: &Cx<'_>) -> bool {
    first_in_module(cx.db(), cx.id()) == Some(First::UnknownOpcode)
}
