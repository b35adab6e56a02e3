//! The capabilities of reductions and the width of ballots, which `spirv-val` judges only loosely.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[class_check("Non-Uniform", reduction), class_check("Non-Uniform", ballot)];

/// The grammar lets any of several capabilities enable a reduction, but each is for its operations.
fn reduction<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, operation) = inst.enumerant::<GroupOperation>()?;
    let is_plain = matches!(
        operation,
        GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan
    );
    if !is_plain || inst.op() == Op::GroupNonUniformBallotBitCount {
        return Ok(());
    }
    let needed = [Capability::GroupNonUniformArithmetic];
    let error =
        cx.capability_error(&needed, arg, format_args!("`{}` with `{operation}`", inst.name()));
    error
        .or_missing()?
        .into_warning(code::REDUCTION_CAPABILITY)
        .section("SPIR-V, Capability")
        .emit_and_stop()
}

fn ballot<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = match inst.op() {
        Op::GroupNonUniformBallot => inst.result_type_arg()?,
        Op::GroupNonUniformInverseBallot
        | Op::GroupNonUniformBallotBitExtract
        | Op::GroupNonUniformBallotFindLSB
        | Op::GroupNonUniformBallotFindMSB => inst.required(1)?,
        Op::GroupNonUniformBallotBitCount => inst.required(2)?,
        _ => return Ok(()),
    };
    cx.leniently(departures::BALLOT_WIDTH, || cx.expect(arg, &const { U32.lanes(&[4]) }))?;
    Ok(())
}
