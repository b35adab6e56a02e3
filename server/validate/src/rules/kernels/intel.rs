//! Intel's and Altera's instructions for kernels. `spirv-val` checks few of their types, so most
//! mismatches are warnings.

use crate::rules::prelude::*;
use crate::rules::values::shapes::{ALL_INTS, ALL_SAME};

const BFLOAT_BITS: Pattern = INTS.bits(&[16]);
const SEQUENCE: Pattern = opaque(Op::TypeTaskSequenceALTERA);
const SHARED: Pattern = pointer_in(&[StorageClass::CrossWorkgroup], &ANY);
const UNIFIED: Pattern =
    pointer_in(&[StorageClass::DeviceOnlyALTERA, StorageClass::HostOnlyALTERA], &ANY);

/// The opcodes from one to another, both included.
const fn opcode_range<const N: usize>(first: Op, last: Op) -> [Op; N] {
    assert!((last.0 - first.0) as usize + 1 == N);
    let mut ops = [first; N];
    let mut at = 0;
    while at < N {
        ops[at].0 += at as u16;
        at += 1;
    }
    ops
}

const INTEGER_FUNCTIONS: [Op; 12] = opcode_range(Op::UCountLeadingZerosINTEL, Op::USubSatINTEL);
const FLOAT_ARITHMETIC: [Op; 4] =
    opcode_range(Op::ArbitraryFloatAddALTERA, Op::ArbitraryFloatDivALTERA);
const FLOAT_COMPARISONS: [Op; 5] =
    opcode_range(Op::ArbitraryFloatGTALTERA, Op::ArbitraryFloatEQALTERA);
const FLOAT_CASTS: [Op; 4] =
    opcode_range(Op::ArbitraryFloatSinCosPiALTERA, Op::ArbitraryFloatCastToIntALTERA);
const FLOAT_FUNCTIONS: [Op; 28] =
    opcode_range(Op::ArbitraryFloatRecipALTERA, Op::ArbitraryFloatPowNINTEL);
const FIXED_FUNCTIONS: [Op; 11] = opcode_range(Op::FixedSqrtALTERA, Op::FixedExpALTERA);
const MOTION_TYPES: [Op; 12] = opcode_range(Op::TypeAvcImePayloadINTEL, Op::TypeAvcSicResultINTEL);
const MOTION_ESTIMATION: [Op; 104] = opcode_range(
    Op::SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL,
    Op::SubgroupAvcSicGetInterRawSadsINTEL,
);

pub(super) const RULES: &[Rule] = &[
    advice(&INTEGER_FUNCTIONS, INTS, ALL_INTS),
    advice(&[Op::IMul32x16INTEL, Op::UMul32x16INTEL], INT32.or_vector(), ALL_INTS),
    advice(&[Op::ConvertFToBF16INTEL], BFLOAT_BITS, &[F32.lanes_of(RESULT)]),
    advice(&[Op::ConvertBF16ToFINTEL], F32.or_vector(), &[BFLOAT_BITS.lanes_of(RESULT)]),
    advice(&[Op::RoundFToTF32INTEL], F32.or_vector().or_cooperative(), ALL_SAME),
    // An integer holds the bits of a number of arbitrary precision, and literals say how to read
    // it.
    advice(&FLOAT_ARITHMETIC, INT, &[INT.repeated()]),
    advice(&FLOAT_COMPARISONS, BOOL, &[INT.repeated()]),
    advice(&FLOAT_CASTS, INTS, &[INT.repeated()]),
    advice(&FLOAT_FUNCTIONS, INTS, &[INT.repeated()]),
    advice(&FIXED_FUNCTIONS, INTS, &[INT]),
    advice(
        &[Op::ReadPipeBlockingALTERA, Op::WritePipeBlockingALTERA],
        SKIP,
        &[opaque(Op::TypePipe), POINTER, INT32, INT32],
    ),
    advice(&[Op::FPGARegALTERA], ANY, ALL_SAME),
    advice(&[Op::PtrCastToCrossWorkgroupALTERA], SHARED, &[UNIFIED]),
    advice(&[Op::CrossWorkgroupCastToPtrALTERA], UNIFIED, &[SHARED]),
    advice(&[Op::FunctionPointerCallINTEL], ANY, &[POINTER]),
    advice(&[Op::TaskSequenceCreateALTERA], SEQUENCE, &[]),
    advice(
        &[Op::TaskSequenceAsyncALTERA, Op::TaskSequenceGetALTERA, Op::TaskSequenceReleaseALTERA],
        ANY,
        &[SEQUENCE],
    ),
    advice(
        &[Op::VmeImageINTEL],
        opaque(Op::TypeVmeImageINTEL),
        &[opaque(Op::TypeImage), opaque(Op::TypeSampler)],
    ),
    advice(
        &[
            Op::SpecConstantTargetINTEL,
            Op::SpecConstantArchitectureINTEL,
            Op::SpecConstantCapabilitiesINTEL,
        ],
        BOOL,
        &[],
    ),
    advice(
        &[Op::ConditionalExtensionINTEL, Op::ConditionalCapabilityINTEL],
        SKIP,
        &[BOOL.constant()],
    ),
    check(&[Op::ConditionalCopyObjectINTEL], alternatives),
    check(&[Op::ConstantFunctionPointerINTEL], function_pointer),
    check(&[Op::TypeVmeImageINTEL], |cx, inst| comes_from(cx, inst.arg(0), Op::TypeImage)),
    check(&[Op::AsmINTEL], |cx, inst| comes_from(cx, inst.arg(0), Op::TypeFunction)),
    check(&[Op::AsmINTEL], |cx, inst| comes_from(cx, inst.arg(1), Op::AsmTargetINTEL)),
    check(&[Op::AsmCallINTEL], |cx, inst| comes_from(cx, inst.arg(0), Op::AsmINTEL)),
    check(&[Op::AliasScopeDeclINTEL], |cx, inst| {
        comes_from(cx, inst.arg(0), Op::AliasDomainDeclINTEL)
    }),
    check(&[Op::AliasScopeListDeclINTEL], |cx, inst| {
        comes_from(cx, inst.args_from(0), Op::AliasScopeDeclINTEL)
    }),
    check(&[Op::TypeStructContinuedINTEL], |cx, inst| continues(cx, inst, Op::TypeStruct)),
    check(&[Op::ConstantCompositeContinuedINTEL], |cx, inst| {
        continues(cx, inst, Op::ConstantComposite)
    }),
    check(&[Op::SpecConstantCompositeContinuedINTEL], |cx, inst| {
        continues(cx, inst, Op::SpecConstantComposite)
    }),
    check(&[Op::CompositeConstructContinuedINTEL], |cx, inst| {
        continues(cx, inst, Op::CompositeConstruct)
    }),
    Rule::Exempt(
        &[Op::AsmTargetINTEL, Op::AliasDomainDeclINTEL, Op::LoopControlINTEL],
        "it takes no typed operand",
    ),
    Rule::Exempt(&MOTION_TYPES, "it names no id, and need only be unique"),
    Rule::Exempt(
        &MOTION_ESTIMATION,
        "only a driver's built-in functions emit it, and `spirv-val` checks none of it",
    ),
];

/// Warns of the first operand that is not the result of an opcode.
fn comes_from<'a>(cx: &Cx<'a>, args: impl IntoIterator<Item = Arg<'a>>, op: Op) -> Checked {
    for arg in args {
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || cx.defined_by(arg, &[op]))?;
    }
    Ok(())
}

fn continues<'a>(cx: &Cx<'a>, inst: &'a Inst, first: Op) -> Checked {
    let last = cx.before(inst).next().or_missing()?;
    if !last.is_whole() || last.op() == first || last.op() == inst.op() {
        return Ok(());
    }
    let message =
        format!("`{}` must come right after the `{first}` that it continues", inst.name());
    cx.error(code::MISPLACED, inst, message)
        .tolerated(departures::VENDOR_INSTRUCTIONS)
        .emit_and_stop()
}

/// The operands are pairs of a condition and a value.
fn alternatives<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for (position, arg) in inst.args_from(0).enumerate() {
        let pattern = if position % 2 == 0 { BOOL.constant() } else { same(RESULT) };
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || cx.expect(arg, &pattern))?;
    }
    Ok(())
}

fn function_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.expect_result(inst, &POINTER)?;
    let [function] = inst.required_args()?;
    let [_control, function_type] = cx.defined_by(function, &[Op::Function])?.required_args()?;
    let function_type = cx.declared_type(function_type)?.id();
    let pointee = ty.inst.arg(1).and_then(Arg::id);
    if pointee != Some(function_type) {
        let needed = format!("a pointer to {}", cx.show(function_type));
        cx.wrong_type(inst.result_type_arg()?, needed).defined(function).emit();
    }
    Ok(())
}
