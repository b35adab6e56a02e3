//! The three sets of debug information. They share their instructions' names, so one table serves
//! them by the names that the grammar gives the operands.

use spvasm_semantics::is_terminator;

use super::common::{import_of, name_of, revision_of};
use super::debug_operands::debug_operands;
use super::source_positions::check_source_position;
use crate::rules::prelude::*;

const SHADER: &str = "NonSemantic.Shader.DebugInfo.";
const OPENCL: &str = "OpenCL.DebugInfo.100";

pub(super) const RULES: &[Rule] = &[
    ext_signature(SHADER, "", VOID, &[]),
    ext_signature(OPENCL, "", VOID, &[]),
    ext_advice("DebugInfo", "", VOID, &[]),
    ext_check(SHADER, "", instruction),
    ext_check(OPENCL, "", instruction),
    ext_check("DebugInfo", "", |cx, inst| {
        cx.leniently(departures::FIRST_DEBUG_INFO_SET, || debug_operands(cx, inst))
    }),
    ext_check(SHADER, "DebugTypeVectorIdEXT DebugTypeCooperativeMatrixKHR", |cx, inst| {
        since_101(cx, inst, name_of(inst), inst.name())
    }),
    ext_check(SHADER, "DebugTypeBasic", float_encoding),
    ext_check(SHADER, "DebugTypeVector DebugTypeMatrix", lanes),
    ext_check(OPENCL, "DebugTypeVector", lanes),
    ext_check(SHADER, "DebugFunctionDefinition", function_definition),
    ext_check(SHADER, "DebugSourceContinued", continued),
];

fn instruction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    debug_operands(cx, inst)?;
    let instruction = inst.name().strip_prefix("Debug").or_missing()?;
    if departures::is_unchecked_debug_instruction(instruction) {
        return Ok(());
    }
    check_source_position(cx, inst)
}

fn float_encoding<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let encoding = inst.required(4)?.into();
    cx.leniently(departures::DEBUG_FP_ENCODING, || since_101(cx, inst, encoding, "FPEncoding"))
}

/// Requires revision 101 of the set for `what`, an instruction or an operand.
fn since_101(cx: &Cx<'_>, inst: &Inst, place: Place, what: &str) -> Checked {
    let revision = revision_of(cx, inst).or_missing()?;
    if revision != 100 {
        return Ok(());
    }
    let import = import_of(cx, inst)?;
    let message = format!("`{what}` needs revision 101 of the set, but 100 is imported");
    cx.error(code::SET_REVISION, place, message).related(import, "imported here").emit_and_stop()
}

fn lanes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let count = inst.required(1)?;
    let value = cx.number(count).or_unknown()?;
    if !matches!(value, 1..=4) {
        let message = format!("`{}` counts from 1 to 4, not {value}", inst.name());
        return cx.error(code::DEBUG_OPERAND, count, message).emit_and_stop();
    }
    Ok(())
}

fn function_definition<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let header = cx.function.get().or_missing()?.header(cx.db());
    let named = inst.required(1)?;
    let own = header.result_id()?;
    if cx.definition(named)?.op() == Op::Function && named.id() != Some(own) {
        let message =
            format!("this stands in {}, so it cannot define {}", cx.show(own), cx.show_arg(named));
        return cx
            .error(code::DEBUG_OPERAND, named, message)
            .remedy(Remedy::Replace(cx.spell(own)))
            .emit_and_stop();
    }
    // Look back for the end of another block. An earlier `DebugFunctionDefinition` has already
    // been checked for the blocks before it.
    let ends_search = |other: &&Inst| {
        other.op() == Op::Function || other.name() == inst.name() || is_terminator(other.op())
    };
    if cx.before(inst).find(ends_search).is_some_and(|found| is_terminator(found.op())) {
        let message =
            format!("`DebugFunctionDefinition` must stand in the first block of {}", cx.show(own));
        return cx.error(code::MISPLACED, name_of(inst), message).emit_and_stop();
    }
    Ok(())
}

fn continued<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let last = cx.before(inst).next().or_missing()?;
    if !last.is_whole() || last.name().starts_with("DebugSource") {
        return Ok(());
    }
    let message =
        "`DebugSourceContinued` must come right after the `DebugSource` that it continues";
    cx.error(code::MISPLACED, name_of(inst), message)
        .tolerated(departures::DEBUG_SOURCE_CONTINUATION)
        .emit_and_stop()
}
