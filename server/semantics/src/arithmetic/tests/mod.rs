mod builtins;
mod cases;
mod coverage;
mod independent;
mod modes;
mod numbers;

use super::{Modes, Operation, Operator, ScalarType, Shape};

const FLOATS: [ScalarType; 6] = [
    ScalarType::F16,
    ScalarType::F32,
    ScalarType::F64,
    ScalarType::BF16,
    ScalarType::F8E4M3,
    ScalarType::F8E5M2,
];

/// An operation on scalars of one type.
fn on_scalars(operator: Operator, ty: ScalarType, operands: usize, modes: Modes) -> Operation {
    let shape = Shape::scalar(ty);
    Operation::new(operator, &[shape], &vec![shape; operands], modes).unwrap()
}

/// SplitMix64, so that each run tests the same values.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// A value of a type, often small or at one of the type's edges.
    fn value(&mut self, ty: ScalarType) -> u64 {
        let sign = 1 << (ty.width() - 1);
        let small = self.next() % 70;
        let bits = match (self.next() % 6, ty.format()) {
            (0, _) => small % 2,
            (1, None) => small,
            (2, None) => small.wrapping_neg(),
            (3, None) => sign - small % 2,
            (1, Some(format)) => format.infinity_bits() + 1 - small % 3,
            (2 | 3, Some(format)) => format.from_f64(small as f64 / 6.0, Default::default()),
            _ => self.next(),
        };
        let flips_sign = ty.is_float() && self.next().is_multiple_of(2);
        if flips_sign { (bits ^ sign) & ty.mask() } else { bits & ty.mask() }
    }
}
