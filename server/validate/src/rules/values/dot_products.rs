//! Dot products: of floats, of integers, and of mixed precision.

use crate::rules::prelude::*;

const OWN_VECTOR: Pattern = FLOAT.vector().component_of(RESULT);
const PACKED: Pattern = any_of(&[INT.vector(), INT32]);
const UNSIGNED: Pattern = any_of(&[UINT.vector(), INT32]);
const SINGLE: Pattern = IEEE.bits(&[32]);
const HALVES: Pattern = FLOAT.bits(&[16]).vector().lanes(&[2]);
const BYTES: Pattern = FLOAT.bits(&[8]).vector().lanes(&[4]);

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::Dot], FLOAT, &[OWN_VECTOR, OWN_VECTOR.lanes_of(arg(0))]),
    check(&[Op::Dot], bfloat16),
    signature(
        &[Op::SDot, Op::SDotAccSat],
        INT,
        &[PACKED, INT.like(arg(0)).or_specialized(), same(RESULT)],
    ),
    signature(
        &[Op::UDot, Op::UDotAccSat],
        UINT,
        &[UNSIGNED, INT.like(arg(0)).or_specialized(), same(RESULT)],
    ),
    signature(
        &[Op::SUDot, Op::SUDotAccSat],
        INT,
        &[PACKED, INT.like(arg(0)).or_specialized(), same(RESULT)],
    ),
    check(
        &[Op::SDot, Op::SDotAccSat, Op::UDot, Op::UDotAccSat, Op::SUDot, Op::SUDotAccSat],
        integer,
    ),
    signature(
        &[Op::FDot2MixAcc32VALVE],
        SINGLE,
        &[HALVES, HALVES.component_of(arg(0)), same(RESULT)],
    ),
    signature(
        &[Op::FDot2MixAcc16VALVE],
        FLOAT.bits(&[16]),
        &[HALVES.component_of(RESULT), HALVES.component_of(RESULT), same(RESULT)],
    ),
    signature(&[Op::FDot4MixAcc32VALVE], SINGLE, &[BYTES, BYTES, same(RESULT)]),
    check(&[Op::FDot2MixAcc32VALVE, Op::FDot2MixAcc16VALVE], mixed),
];

fn bfloat16<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.type_of_result(inst)?.encoding() != Some(FPEncoding::BFloat16KHR) {
        return Ok(());
    }
    cx.require(&[Capability::BFloat16DotProductKHR], inst, "a dot product of bfloat16")
}

fn integer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [first, second] = inst.required_args()?;
    let ty = cx.value(first)?;
    let result = cx.type_of_result(inst)?;
    if ty.is_scalar() {
        cx.expect(second, &INT32)?;
        if inst.find::<PackedVectorFormat>().is_none() {
            let message = format!(
                "{} is a scalar, so `{}` needs `PackedVectorFormat4x8Bit` at its end",
                cx.show_arg(first),
                inst.name()
            );
            return cx.error(code::OPERAND_COUNT, inst, message).emit_and_stop();
        }
        let what = "a dot product of packed vectors";
        return cx.require(&[Capability::DotProductInput4x8BitPacked], first, what);
    }
    if !matches!(inst.op(), Op::SDot | Op::SDotAccSat) {
        cx.expect(second, &UINT.vector())?;
    }
    let width = ty.width().or_missing()?;
    if result.width().or_missing()? < width {
        let needed = format!("at least as wide as the components, {width} bits");
        return cx.wrong_type(inst.result_type_arg()?, needed).emit_and_stop();
    }
    let is_four_bytes = width == 8 && ty.lanes() == Some(4);
    let any: &[Capability] = if is_four_bytes {
        &[Capability::DotProductInput4x8Bit, Capability::DotProductInputAll]
    } else {
        &[Capability::DotProductInputAll]
    };
    cx.require(any, first, format_args!("a dot product of {ty}"))
}

fn mixed<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.value(inst.required(0)?)?;
    let capability = match (ty.encoding(), inst.op()) {
        (Some(_), _) => Capability::DotProductBFloat16AccVALVE,
        (None, Op::FDot2MixAcc32VALVE) => Capability::DotProductFloat16AccFloat32VALVE,
        (None, _) => Capability::DotProductFloat16AccFloat16VALVE,
    };
    cx.require(&[capability], inst, format_args!("`{}` of {ty}", inst.name()))
}
