//! Loops over lanes for the common operations on 32 and 64 bits, which the compiler can vectorize.
//!
//! They only add speed. The rows define each operation, and a test holds the loops equal to them.
//! A loop leaves to the row each lane that may be undefined.

use spvasm_grammar::Op;

use super::format::{FloatFormat, Rounding};
use super::modes::Modes;
use super::operator::Operator;
use super::row::{Form, Row};
use super::scalar_type::ScalarType;
use super::signature::Signature;

/// Computes each lane of the result, and gives the mask of those that it leaves to the row.
pub(super) type Loop = fn(&mut [u64], &[&[u64]]) -> u128;

/// A Rust type that stands for a SPIR-V scalar.
trait Lane: Copy + Default {
    fn read(bits: u64) -> Self;
    fn write(self) -> u64;
}

macro_rules! lane {
    ($type:ty, |$bits:ident| $read:expr, |$value:ident| $write:expr) => {
        impl Lane for $type {
            #[inline]
            fn read($bits: u64) -> $type {
                $read
            }

            #[inline]
            fn write(self) -> u64 {
                let $value = self;
                $write
            }
        }
    };
}

lane!(bool, |bits| bits & 1 != 0, |value| value.into());
lane!(u32, |bits| bits as u32, |value| value.into());
lane!(i32, |bits| bits as i32, |value| (value as u32).into());
lane!(u64, |bits| bits, |value| value);
lane!(i64, |bits| bits as i64, |value| value as u64);
lane!(f32, |bits| f32::from_bits(bits as u32), |value| {
    if value.is_nan() { FloatFormat::F32.nan_bits() } else { value.to_bits().into() }
});
lane!(f64, |bits| f64::from_bits(bits), |value| {
    if value.is_nan() { FloatFormat::F64.nan_bits() } else { value.to_bits() }
});

/// Runs `compute` on each lane, where `None` leaves the lane to the row.
#[inline]
fn run<T: Lane>(result: &mut [u64], compute: impl Fn(usize) -> Option<T>) -> u128 {
    let mut any_left = false;
    for (lane, slot) in result.iter_mut().enumerate() {
        let value = compute(lane);
        any_left |= value.is_none();
        *slot = value.unwrap_or_default().write();
    }
    let mut left = 0;
    if any_left {
        for lane in 0..result.len().min(128) {
            left |= u128::from(compute(lane).is_none()) << lane;
        }
    }
    left
}

/// The [`Loop`] of a closure on one lane, which gives `None` to leave the lane to the row.
macro_rules! partial {
    (|$($name:ident: $type:ty),+| $body:expr) => {
        |result: &mut [u64], operands: &[&[u64]]| {
            let &[$($name,)+ ..] = operands else { return u128::MAX };
            $(let $name = &$name[..result.len()];)+
            run(result, |lane| {
                $(let $name = <$type>::read($name[lane]);)+
                $body
            })
        }
    };
}

/// The [`Loop`] of a closure on one lane, which is always defined.
macro_rules! total {
    (|$($name:ident: $type:ty),+| $body:expr) => {
        partial!(|$($name: $type),+| Some($body))
    };
}

/// The loop for an operation, if it has one.
pub(super) fn fast_loop(row: &Row, signature: &Signature) -> Option<Loop> {
    if !row.form.is_componentwise() {
        return None;
    }
    let modes = signature.modes;
    let [first, second, third, _] = signature.operands;
    let operand = first.scalar;
    let result = signature.results[0].scalar;
    let flushes = |ty: ScalarType| signature.environment(ty).flushes_denormals && ty.is_float();
    let rounds_as_usual = match modes.rounding {
        None => true,
        Some(rounding) => rounding == Rounding::NearestEven && result.is_float(),
    };
    let assumes_finite = modes.not_nan || modes.not_inf;
    if !rounds_as_usual || assumes_finite || modes.saturate || flushes(operand) || flushes(result) {
        return None;
    }

    let operator = row.operator;
    if let Operator::Core(op) = operator
        && let Some(found) = conversion(op, operand, result)
    {
        return Some(found);
    }
    let is_alike = |ty: ScalarType| signless(ty) == signless(operand);
    let operands_are_alike =
        [second, third].iter().all(|shape| shape.components() == 0 || is_alike(shape.scalar));
    let gives_its_type = match row.form {
        Form::UnsignedTest(_) | Form::SignedTest(_) | Form::FloatTest2(_) => {
            result == ScalarType::Bool
        }
        _ => is_alike(result),
    };
    if !operands_are_alike || !gives_its_type {
        return None;
    }
    match operand {
        ScalarType::Bool => logical(operator),
        ScalarType::Int { width: 32, .. } => integer32(operator, modes),
        ScalarType::Int { width: 64, .. } => integer64(operator, modes),
        ScalarType::F32 => float32(operator),
        ScalarType::F64 => float64(operator),
        _ => None,
    }
}

fn signless(ty: ScalarType) -> ScalarType {
    match ty {
        ScalarType::Int { width, .. } => ScalarType::Int { width, signed: false },
        _ => ty,
    }
}

fn conversion(op: Op, from: ScalarType, to: ScalarType) -> Option<Loop> {
    const U32: ScalarType = ScalarType::U32;
    const U64: ScalarType = ScalarType::U64;
    const F32: ScalarType = ScalarType::F32;
    const F64: ScalarType = ScalarType::F64;
    /// Two to the power of 31.
    const I32_END: f32 = 2_147_483_648.0;
    Some(match (op, signless(from), signless(to)) {
        (Op::Bitcast, U32 | F32, U32 | F32) => total!(|a: u32| a),
        (Op::Bitcast, U64 | F64, U64 | F64) => total!(|a: u64| a),
        (Op::UConvert | Op::SConvert, U64, U32) => total!(|a: u32| a),
        (Op::UConvert, U32, U64) => total!(|a: u32| u64::from(a)),
        (Op::SConvert, U32, U64) => total!(|a: i32| i64::from(a)),
        (Op::ConvertUToF, U32, F32) => total!(|a: u32| a as f32),
        (Op::ConvertSToF, U32, F32) => total!(|a: i32| a as f32),
        (Op::FConvert, F32, F64) => total!(|a: f32| f64::from(a)),
        (Op::FConvert, F64, F32) => total!(|a: f64| a as f32),
        (Op::ConvertFToU, F32, U32) => {
            partial!(|a: f32| (0.0..2.0 * I32_END).contains(&a).then_some(a as u32))
        }
        (Op::ConvertFToS, F32, U32) => {
            partial!(|a: f32| (-I32_END..I32_END).contains(&a).then_some(a as i32))
        }
        _ => return None,
    })
}

fn logical(operator: Operator) -> Option<Loop> {
    let Operator::Core(op) = operator else { return None };
    Some(match op {
        Op::LogicalNot => total!(|a: bool| !a),
        Op::LogicalAnd => total!(|a: bool, b: bool| a & b),
        Op::LogicalOr => total!(|a: bool, b: bool| a | b),
        Op::LogicalEqual => total!(|a: bool, b: bool| a == b),
        Op::LogicalNotEqual => total!(|a: bool, b: bool| a != b),
        _ => return None,
    })
}

macro_rules! integer_loops {
    ($function:ident, $u:ty, $s:ty) => {
        fn $function(operator: Operator, modes: Modes) -> Option<Loop> {
            const BITS: $u = <$u>::BITS as $u;
            let op = match operator {
                Operator::Core(op) => op,
                Operator::Extended { name, .. } => {
                    return Some(match name {
                        "UMin" | "u_min" => total!(|a: $u, b: $u| a.min(b)),
                        "UMax" | "u_max" => total!(|a: $u, b: $u| a.max(b)),
                        "SMin" | "s_min" => total!(|a: $s, b: $s| a.min(b)),
                        "SMax" | "s_max" => total!(|a: $s, b: $s| a.max(b)),
                        _ => return None,
                    });
                }
            };
            match (op, modes.no_signed_wrap, modes.no_unsigned_wrap) {
                (_, false, false) => {}
                (Op::IAdd, true, false) => return Some(partial!(|a: $s, b: $s| a.checked_add(b))),
                (Op::ISub, true, false) => return Some(partial!(|a: $s, b: $s| a.checked_sub(b))),
                (Op::IMul, true, false) => return Some(partial!(|a: $s, b: $s| a.checked_mul(b))),
                // Numbers that are not negative wrap as unsigned only if they do as signed.
                (Op::IAdd, _, true) => {
                    return Some(partial!(|a: $s, b: $s| {
                        if a | b >= 0 { a.checked_add(b) } else { None }
                    }));
                }
                _ => return None,
            }
            Some(match op {
                Op::SNegate => total!(|a: $u| a.wrapping_neg()),
                Op::IAdd => total!(|a: $u, b: $u| a.wrapping_add(b)),
                Op::ISub => total!(|a: $u, b: $u| a.wrapping_sub(b)),
                Op::IMul => total!(|a: $u, b: $u| a.wrapping_mul(b)),
                Op::UDiv => partial!(|a: $u, b: $u| a.checked_div(b)),
                Op::UMod => partial!(|a: $u, b: $u| a.checked_rem(b)),
                Op::SDiv => partial!(|a: $s, b: $s| a.checked_div(b)),
                Op::SRem => partial!(|a: $s, b: $s| a.checked_rem(b)),
                Op::SMod => partial!(|a: $s, b: $s| (b > 0).then(|| a.rem_euclid(b))),
                Op::Not => total!(|a: $u| !a),
                Op::BitwiseAnd => total!(|a: $u, b: $u| a & b),
                Op::BitwiseOr => total!(|a: $u, b: $u| a | b),
                Op::BitwiseXor => total!(|a: $u, b: $u| a ^ b),
                Op::ShiftLeftLogical => partial!(|a: $u, b: $u| (b < BITS).then(|| a << b)),
                Op::ShiftRightLogical => partial!(|a: $u, b: $u| (b < BITS).then(|| a >> b)),
                Op::ShiftRightArithmetic => partial!(|a: $s, b: $u| (b < BITS).then(|| a >> b)),
                Op::IEqual => total!(|a: $u, b: $u| a == b),
                Op::INotEqual => total!(|a: $u, b: $u| a != b),
                Op::ULessThan => total!(|a: $u, b: $u| a < b),
                Op::ULessThanEqual => total!(|a: $u, b: $u| a <= b),
                Op::UGreaterThan => total!(|a: $u, b: $u| a > b),
                Op::UGreaterThanEqual => total!(|a: $u, b: $u| a >= b),
                Op::SLessThan => total!(|a: $s, b: $s| a < b),
                Op::SLessThanEqual => total!(|a: $s, b: $s| a <= b),
                Op::SGreaterThan => total!(|a: $s, b: $s| a > b),
                Op::SGreaterThanEqual => total!(|a: $s, b: $s| a >= b),
                _ => return None,
            })
        }
    };
}

integer_loops!(integer32, u32, i32);
integer_loops!(integer64, u64, i64);

macro_rules! float_loops {
    ($function:ident, $f:ty, $u:ty) => {
        fn $function(operator: Operator) -> Option<Loop> {
            type Libm = libm::Libm<$f>;
            const SIGN: $u = 1 << (<$u>::BITS - 1);

            /// The lesser and the greater, unless a NaN or the sign of a zero decides.
            fn ordered(a: $f, b: $f) -> Option<[$f; 2]> {
                if a < b || a.to_bits() == b.to_bits() && !a.is_nan() {
                    return Some([a, b]);
                }
                if b < a { Some([b, a]) } else { None }
            }

            Some(match operator {
                Operator::Core(op) => match op {
                    Op::FNegate => total!(|a: $u| a ^ SIGN),
                    Op::FAdd => total!(|a: $f, b: $f| a + b),
                    Op::FSub => total!(|a: $f, b: $f| a - b),
                    Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => {
                        total!(|a: $f, b: $f| a * b)
                    }
                    Op::FDiv => total!(|a: $f, b: $f| a / b),
                    Op::FmaKHR => total!(|a: $f, b: $f, c: $f| Libm::fma(a, b, c)),
                    Op::FOrdEqual => total!(|a: $f, b: $f| a == b),
                    Op::FUnordNotEqual => total!(|a: $f, b: $f| a != b),
                    Op::FOrdLessThan => total!(|a: $f, b: $f| a < b),
                    Op::FOrdLessThanEqual => total!(|a: $f, b: $f| a <= b),
                    Op::FOrdGreaterThan => total!(|a: $f, b: $f| a > b),
                    Op::FOrdGreaterThanEqual => total!(|a: $f, b: $f| a >= b),
                    _ => return None,
                },
                Operator::Extended { name, .. } => match name {
                    "FAbs" | "fabs" => total!(|a: $u| a & !SIGN),
                    "Floor" | "floor" => total!(|a: $f| Libm::floor(a)),
                    "Fract" => total!(|a: $f| a - Libm::floor(a)),
                    "Sqrt" | "sqrt" | "native_sqrt" => total!(|a: $f| a.sqrt()),
                    "Fma" | "fma" | "mad" => total!(|a: $f, b: $f, c: $f| Libm::fma(a, b, c)),
                    "FMix" => total!(|x: $f, y: $f, a: $f| x * (1.0 - a) + y * a),
                    "FMin" | "NMin" | "fmin" => partial!(|a: $f, b: $f| Some(ordered(a, b)?[0])),
                    "FMax" | "NMax" | "fmax" => partial!(|a: $f, b: $f| Some(ordered(a, b)?[1])),
                    "FClamp" | "NClamp" | "fclamp" => partial!(|x: $f, low: $f, high: $f| {
                        let [_, raised] = ordered(x, low)?;
                        let [clamped, _] = ordered(raised, high)?;
                        if low <= high { Some(clamped) } else { None }
                    }),
                    _ => return None,
                },
            })
        }
    };
}

float_loops!(float32, f32, u32);
float_loops!(float64, f64, u64);
