//! Comparisons with the processor's arithmetic, the standard library and the `half` crate.

use half::{bf16, f16};
use spvasm_grammar::Op;

use super::{FLOATS, Random, on_scalars};
use crate::arithmetic::exact::Exact;
use crate::arithmetic::{FloatFormat, Modes, Operator, Rounding, ScalarType};

const ROUNDS: usize = 20_000;

fn apply(operator: Operator, ty: ScalarType, rounding: Rounding, operands: &[u64]) -> u64 {
    let modes = Modes { rounding: Some(rounding), ..Modes::default() };
    on_scalars(operator, ty, operands.len(), modes).apply_component(operands).0
}

#[test]
fn narrowing_equals_the_half_crates() {
    let mut random = Random(3);
    for _ in 0..ROUNDS {
        // Few bits make ties common.
        let value = f32::from_bits(random.next() as u32 & !((1 << (random.next() % 16)) - 1));
        if !value.is_nan() {
            let narrow = |format: FloatFormat| format.from_f64(value.into(), Rounding::NearestEven);
            assert_eq!(narrow(FloatFormat::F16), u64::from(f16::from_f32(value).to_bits()));
            assert_eq!(narrow(FloatFormat::BF16), u64::from(bf16::from_f32(value).to_bits()));
        }
    }
}

#[test]
fn each_direction_gives_its_neighbour_in_every_narrow_format() {
    for format in FLOATS.map(|ty| ty.format().unwrap()).into_iter().filter(|it| it.width() <= 16) {
        let step = if format.width() == 8 { 1 } else { 7 };
        for below in (0..format.largest_bits()).step_by(step) {
            let above = below + 1;
            let low = format.to_f64(below);
            let middle = low.midpoint(format.to_f64(above));
            let round = |value: f64, rounding| format.from_f64(value, rounding);
            assert_eq!(round(low, Rounding::TowardPositive), below);
            assert_eq!(round(low.next_up(), Rounding::TowardPositive), above);
            assert_eq!(round(middle.next_up(), Rounding::TowardZero), below);
            assert_eq!(round(-middle, Rounding::TowardNegative), above | format.sign_bit());
            assert_eq!(round(middle.next_down(), Rounding::NearestEven), below);
            assert_eq!(round(middle, Rounding::NearestEven), below + below % 2);
            assert_eq!(round(middle.next_up(), Rounding::NearestEven), above);
        }
    }
}

#[test]
fn exact_arithmetic_rounds_to_the_nearest_as_the_processor_does() {
    let mut random = Random(4);
    let nearest = Rounding::NearestEven;
    for _ in 0..ROUNDS {
        let [a, b, mut c] = [0; 3].map(|_| f64::from_bits(random.value(ScalarType::F64)));
        if random.next().is_multiple_of(3) {
            // This cancels all but the rounding error of the product.
            c = -(a * b);
        }
        let [Some(x), Some(y), Some(z)] = [a, b, c].map(Exact::of) else { continue };
        let check = |exact: Option<Exact>, expected: f64| {
            if let Some(exact) = exact {
                let found = exact.round(FloatFormat::F64, nearest);
                assert_eq!(found, expected.to_bits(), "{a:e} {b:e} {c:e}");
            }
        };
        check(Some(x.plus(y, nearest)), a + b);
        check(Some(x.times(y)), a * b);
        check(Some(x.times(y).plus(z, nearest)), a.mul_add(b, c));
        check(x.divided_by(y), a / b);
        check(x.square_root(), a.sqrt());
    }
}

/// The processor gives the nearest result, and a fused operation gives the sign of its error.
#[test]
fn directed_results_of_doubles_lie_on_their_side_of_the_exact_one() {
    let mut random = Random(5);
    for _ in 0..ROUNDS / 10 {
        let [a, b] =
            [0; 2].map(|_| (random.next() as i64 >> (random.next() % 60) | 1) as f64 / 8.0);
        let [larger, smaller] = if a.abs() > b.abs() { [a, b] } else { [b, a] };
        let cases = [
            (Op::FAdd, a + b, smaller - (a + b - larger)),
            (Op::FMul, a * b, a.mul_add(b, -(a * b))),
            (Op::FDiv, a / b, (-(a / b)).mul_add(b, a) * b.signum()),
        ];
        for (op, nearest, error) in cases {
            let down = if error < 0.0 { nearest.next_down() } else { nearest };
            let up = if error > 0.0 { nearest.next_up() } else { nearest };
            let operands = [a.to_bits(), b.to_bits()];
            let found = |rounding| {
                f64::from_bits(apply(Operator::Core(op), ScalarType::F64, rounding, &operands))
            };
            assert_eq!(found(Rounding::TowardNegative), down, "{op} {a} {b}");
            assert_eq!(found(Rounding::TowardPositive), up, "{op} {a} {b}");
            assert_eq!(found(Rounding::TowardZero), if nearest < 0.0 { up } else { down });
        }
    }
}

#[test]
fn narrow_integers_equal_the_standard_librarys() {
    type Native = fn(u16, u16) -> Option<u16>;
    let core = Operator::Core;
    let opencl = Operator::opencl;
    let rows: [(Operator, Native); 10] = [
        (core(Op::IMul), |a, b| Some(a.wrapping_mul(b))),
        (core(Op::UMod), u16::checked_rem),
        (core(Op::SDiv), |a, b| Some((a as i16).checked_div(b as i16)? as u16)),
        (core(Op::SRem), |a, b| Some((a as i16).checked_rem(b as i16)? as u16)),
        (core(Op::ShiftLeftLogical), |a, b| a.checked_shl(b.into())),
        (core(Op::ShiftRightArithmetic), |a, b| Some((a as i16).checked_shr(b.into())? as u16)),
        (opencl("s_add_sat"), |a, b| Some((a as i16).saturating_add(b as i16) as u16)),
        (opencl("s_abs_diff"), |a, b| Some((a as i16).abs_diff(b as i16))),
        (opencl("u_hadd"), |a, b| Some(a.midpoint(b))),
        (opencl("rotate"), |a, b| Some(a.rotate_left(b.into()))),
    ];
    let mut random = Random(6);
    for (operator, native) in rows {
        let operation = on_scalars(operator, ScalarType::U16, 2, Modes::default());
        for _ in 0..ROUNDS / 10 {
            let [a, b] = [0; 2].map(|_| random.value(ScalarType::U16));
            let (value, undefined) = operation.apply_component(&[a, b]);
            let found = if undefined.is_none() { Some(value as u16) } else { None };
            assert_eq!(found, native(a as u16, b as u16), "{operator} {a} {b}");
        }
    }
}
