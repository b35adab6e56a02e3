//! The types of `SPV_EXT_ocp_microscaling_types`, and the instruction that unpacks them.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::BitcastExtractEXT], extract),
    check(&[Op::Variable, Op::UntypedVariableKHR], variable),
    check(
        &[Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF],
        integer_conversion,
    ),
    check(&[Op::FConvert], float_conversion),
];

/// Whether a type is made of floats of fewer than 8 bits.
fn is_narrower_than_byte(ty: Ty<'_>) -> bool {
    matches!(
        ty.encoding(),
        Some(FPEncoding::Float4E2M1EXT | FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT)
    )
}

fn extract<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let vuid = standalone!("Result-12468");
    let result = inst.result_type_arg()?;
    let [base, offset] = inst.required_args()?;
    let to = cx.expect_vuid(result, &NUMBERS, vuid)?;
    if cx.is_vulkan() && !is_narrower_than_byte(to) {
        return cx.wrong_type(result, "made of 4- or 6-bit floats").vuid(vuid).emit_and_stop();
    }
    let from = cx.expect(base, &NUMBER.lanes_of(RESULT))?;
    if cx.is_vulkan() {
        cx.expect_vuid(base, &INTS, standalone!("Base-12469"))?;
    }
    let width = to.width().or_missing()?;
    if from.width().or_missing()? <= width {
        return cx
            .wrong_type(base, format_args!("components of more than {width} bits"))
            .emit_and_stop();
    }
    cx.expect(offset, &INT)?;
    Ok(())
}

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (arg, class) = inst.enumerant::<StorageClass>()?;
    if matches!(class, StorageClass::Function | StorageClass::Private) {
        return Ok(());
    }
    if !cx.has_any(&[Capability::Float4EXT, Capability::Float6EXT]) {
        return Ok(());
    }
    let ty = cx.variable_type(inst).or_poisoned()?;
    let Some(part) = ty.find(is_narrower_than_byte) else { return Ok(()) };
    let message = format!("only `Function` and `Private` can hold {part}, not `{class}`");
    cx.error(code::VARIABLE_TYPE, arg, message).emit_and_stop()
}

fn is_microscaling(ty: Ty<'_>) -> bool {
    is_narrower_than_byte(ty)
        || matches!(ty.encoding(), Some(FPEncoding::Float8UnsignedE8M0EXT | FPEncoding::MXInt8EXT))
}

/// Vulkan converts these types only to other floats.
fn refuse_in_vulkan(cx: &Cx<'_>, arg: Arg<'_>, vuid: &'static str) -> Checked {
    if cx.is_vulkan() && cx.type_at(arg).is_some_and(is_microscaling) {
        return cx
            .wrong_type(arg, "a float without a microscaling encoding")
            .vuid(vuid)
            .emit_and_stop();
    }
    Ok(())
}

fn integer_conversion<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let vuid = standalone!("OpConvertFToU-12465");
    refuse_in_vulkan(cx, inst.result_type_arg()?, vuid)?;
    refuse_in_vulkan(cx, inst.required(0)?, vuid)
}

fn float_conversion<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    refuse_in_vulkan(cx, inst.result_type_arg()?, standalone!("OpFConvert-12466"))
}
