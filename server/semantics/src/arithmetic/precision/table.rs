//! The precision of each operator, for operands and results that are normal numbers or zero.

use spvasm_grammar::Op;

use super::allowed::{Precision, ulp};
use super::formulas;
use super::interval::{
    atan_precision, division_precision, exp_precision, log_precision, sine_precision,
};
use crate::arithmetic::format::{FloatFormat, Rounding};
use crate::arithmetic::inputs::{Operands, Scalars};
use crate::arithmetic::operator::Operator;

/// Whether it only moves bits, and so keeps denormals and NaNs.
pub(super) fn preserves_bits(operator: Operator) -> bool {
    operator == Operator::Core(Op::Bitcast)
}

/// Whether `SignedZeroInfNanPreserve` binds it.
pub(super) fn respects_specials(operator: Operator) -> bool {
    let Operator::Core(op) = operator else { return false };
    let is_comparison = (Op::FOrdEqual..=Op::FUnordGreaterThanEqual).contains(&op);
    let is_product = (Op::VectorTimesScalar..=Op::Dot).contains(&op);
    let others =
        [Op::FConvert, Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::IsNan, Op::IsInf];
    is_comparison || is_product || others.contains(&op)
}

/// For a component that is an integer or a Boolean.
pub(super) fn of_integer(operator: Operator, it: &Operands<'_>, index: usize) -> Precision {
    let scalars = it.component(index);
    match operator {
        // Only a device with `maintenance8` defines these.
        Operator::Core(Op::SRem | Op::SMod) if scalars.signed(0) < 0 || scalars.signed(1) < 0 => {
            Precision::Unspecified
        }
        Operator::Extended { set: Operator::GLSL, name } => match name {
            "PackSnorm4x8" | "PackUnorm4x8" => Precision::RoundedFields(8),
            "PackSnorm2x16" | "PackUnorm2x16" => Precision::RoundedFields(16),
            "PackHalf2x16" if (0..2).all(|at| is_normal_half(it.get(0).real(at).value)) => {
                Precision::RoundedFields(16)
            }
            "PackHalf2x16" => Precision::Unspecified,
            _ => Precision::Exact,
        },
        _ => Precision::Exact,
    }
}

/// For a component that is a float, of which ours has the value `ours`.
pub(super) fn of_float(
    operator: Operator,
    it: &Operands<'_>,
    index: usize,
    format: FloatFormat,
    ours: f64,
) -> Precision {
    if let Some(range) = formulas::range(operator, it, index, format) {
        let range = range.or(range.constant(ours));
        let error = range.high - range.low;
        return if error.is_finite() {
            Precision::Inherited(error)
        } else {
            Precision::Unspecified
        };
    }
    let scalars = it.component(index);
    match operator {
        Operator::Core(op) => core(op, &scalars, format, ours),
        Operator::Extended { set: Operator::GLSL, name } => glsl(name, &scalars, format, ours),
        Operator::Extended { set: "SPV_AMD_shader_trinary_minmax", .. } => Precision::Exact,
        Operator::Extended { .. } => Precision::Unspecified,
    }
}

fn core(op: Op, it: &Scalars<'_>, format: FloatFormat, ours: f64) -> Precision {
    match op {
        Op::FNegate => Precision::Exact,
        // The device may fuse the multiplication that gave an operand, and so not round that.
        Op::FAdd | Op::FSub if !it.modes().no_contraction && ours.is_finite() => {
            let values = [it.float(0), it.float(1), ours];
            Precision::Inherited(values.into_iter().map(|value| ulp(format, value)).sum())
        }
        Op::FAdd
        | Op::FSub
        | Op::FMul
        | Op::VectorTimesScalar
        | Op::MatrixTimesScalar
        | Op::OuterProduct
        | Op::FmaKHR
        | Op::FConvert
        | Op::ConvertSToF
        | Op::ConvertUToF => correctly_rounded(it),
        Op::FDiv => division_precision(format, it.float(1)),
        Op::QuantizeToF16 if is_normal_half(it.float(0)) => {
            let down = FloatFormat::F16.from_f64(it.float(0), Rounding::TowardZero);
            if FloatFormat::F16.to_f64(down) == it.float(0) {
                return Precision::Exact;
            }
            Precision::Absolute(ulp(FloatFormat::F16, ours))
        }
        Op::QuantizeToF16 if ours == 0.0 => Precision::Absolute(FloatFormat::F16.smallest_normal()),
        _ => Precision::Unspecified,
    }
}

fn glsl(name: &str, it: &Scalars<'_>, format: FloatFormat, ours: f64) -> Precision {
    let x = it.float(0);
    match name {
        "Round" if x.fract().abs() == 0.5 => Precision::Absolute(1.0),
        "Round" | "RoundEven" | "Trunc" | "Floor" | "Ceil" | "FAbs" | "FSign" | "Step" => {
            Precision::Exact
        }
        "FMin" | "FMax" | "FClamp" | "NMin" | "NMax" | "NClamp" => Precision::Exact,
        "Modf" | "ModfStruct" | "Frexp" | "FrexpStruct" | "PackDouble2x32" => Precision::Exact,
        "Ldexp" if it.signed(1) < format.min_exponent().into() => Precision::Absolute(ours.abs()),
        "Fract" | "Ldexp" => correctly_rounded(it),
        "Exp" | "Exp2" => exp_precision(format, x),
        "Log" | "Log2" => log_precision(format, x),
        "InverseSqrt" => Precision::Ulps(2.0),
        "Sin" | "Cos" => sine_precision(format, x),
        "Atan" | "Atan2" => atan_precision(format),
        "UnpackHalf2x16" if is_normal_half(ours) => Precision::Exact,
        "UnpackHalf2x16" => Precision::Absolute(ours.abs()),
        // These are defined by a division.
        "UnpackSnorm4x8" | "UnpackUnorm4x8" | "UnpackSnorm2x16" | "UnpackUnorm2x16" => {
            Precision::Ulps(2.5)
        }
        _ => Precision::Unspecified,
    }
}

/// A declared rounding leaves the device no choice.
fn correctly_rounded(it: &Scalars<'_>) -> Precision {
    if it.modes().rounding.is_some() { Precision::Exact } else { Precision::CorrectlyRounded }
}

/// Whether it is zero, or within the range of an f16's normal values.
fn is_normal_half(value: f64) -> bool {
    let half = FloatFormat::F16;
    value == 0.0 || (half.smallest_normal()..=half.largest()).contains(&value.abs())
}
