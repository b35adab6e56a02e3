//! Syntax errors, and the literals that only their type can check.

use spvasm_semantics::{Chunk, Fault, Part};

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Constant, Op::SpecConstant, Op::Switch], literals)];

pub(crate) fn syntax_errors(cx: &Cx<'_>, chunk: Chunk) {
    for (key, error) in chunk.errors(cx.db()) {
        let lenient = if cx.options.allow_unknown { Severity::Warning } else { Severity::Error };
        let severity = match error.fault {
            Fault::UnknownOpcode | Fault::UnknownEnumerant => lenient,
            Fault::LaxLiteral => Severity::Warning,
            _ => Severity::Error,
        };
        let code = error.fault.into();
        let finding = cx
            .error(code, Place { key: *key, part: Part::Token(error.token) }, &error.message)
            .severity(severity);
        if let Some(text) = &error.suggestion {
            finding.help(spvasm_semantics::advice(text)).remedy(Remedy::Replace(text.clone()));
        }
    }
}

fn literals<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if inst.op() != Op::Switch {
        cx.expect_result(inst, &NUMBER)?;
    }
    for arg in inst.args_from(0).filter(|arg| arg.number().is_some()) {
        if let Err(why) = cx.literal(arg)? {
            cx.error(code::LITERAL, arg, why);
        }
    }
    Some(())
}
