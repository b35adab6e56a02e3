//! The execution modes whose parameters are ids.

use spvasm_grammar::ExecutionMode as X;

use crate::departures::Departure::{self, Enforced};
use crate::departures::{ID_MODE_OPCODE, MAXIMUM_REGISTERS_ID, MODE_ID_TYPES};
use crate::rules::prelude::*;

/// What a mode needs, and what `spirv-val` does about each lack.
struct Needs {
    /// That `OpExecutionModeId` sets it.
    opcode: Departure,
    /// That its parameters are constants.
    constant: Departure,
    /// That they match `pattern`, unless they are strings.
    ty: Departure,
    pattern: &'static Pattern,
}

const USUAL: Needs =
    Needs { opcode: Enforced, constant: Enforced, ty: MODE_ID_TYPES, pattern: &INT };

const UNUSUAL: &[(X, Needs)] = &[
    (X::IsApiEntryAMDX, Needs { pattern: &BOOL, ..USUAL }),
    (
        X::OpacityMicromapIdKHR,
        Needs { opcode: ID_MODE_OPCODE, ty: Enforced, pattern: &BOOL, ..USUAL },
    ),
    (
        X::MaximumRegistersIdINTEL,
        Needs { opcode: ID_MODE_OPCODE, constant: MAXIMUM_REGISTERS_ID, ..USUAL },
    ),
];

/// Checks the instruction that sets the mode at `arg`, and the ids that it gives.
pub(super) fn parameters<'a>(cx: &Cx<'a>, arg: Arg<'a>, mode: X) -> Checked {
    let row = UNUSUAL.iter().find(|(unusual, _)| *unusual == mode);
    let needs = row.map_or(&USUAL, |(_, needs)| needs);
    let takes_ids = arg.following().any(|parameter| parameter.id().is_some());
    let right = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    if arg.inst().op() != right {
        let takes = if takes_ids { "ids" } else { "no ids" };
        let message = format!("`{mode}` takes {takes}, so it is set by `{right}`");
        let error = cx.error(code::EXECUTION_MODE, arg.inst(), message).tolerated(needs.opcode);
        return error.remedy(Remedy::Replace(right.to_string())).emit_and_stop();
    }
    // The rules of float controls check the type and the flags of `FPFastMathDefault`.
    if !takes_ids || mode == X::FPFastMathDefault {
        return Ok(());
    }
    for parameter in arg.following() {
        let def = cx.definition(parameter)?;
        if matches!(def.op(), Op::ConstantStringAMDX | Op::SpecConstantStringAMDX) {
            continue;
        }
        if !def.is_constant() {
            return cx
                .wrong_kind(parameter, "a constant")
                .tolerated(needs.constant)
                .emit_and_stop();
        }
        cx.leniently(needs.ty, || cx.expect(parameter, needs.pattern)).keep_going();
    }
    Ok(())
}
