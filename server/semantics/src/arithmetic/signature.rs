//! The types and the modes of one operation.

use super::format::FloatFormat;
use super::modes::Modes;
use super::real::Environment;
use super::scalar_type::ScalarType;
use super::shape::Shape;

/// No operator takes more.
pub(super) const MOST_OPERANDS: usize = 4;

/// Stands for an operand or a result that the operator does not have.
const ABSENT: Shape = Shape { scalar: ScalarType::U64, rows: 0, columns: 0 };

#[derive(Clone)]
pub(super) struct Signature {
    pub results: [Shape; 2],
    pub operands: [Shape; MOST_OPERANDS],
    pub modes: Modes,
}

impl Signature {
    /// The signature, unless there are too many shapes, or one is empty or too wide.
    pub fn new(results: &[Shape], operands: &[Shape], modes: Modes) -> Option<Signature> {
        for shape in results.iter().chain(operands) {
            if !(1..=64).contains(&shape.scalar.width()) || shape.components() == 0 {
                return None;
            }
        }
        Some(Signature { results: padded(results)?, operands: padded(operands)?, modes })
    }

    /// How the floats of a type behave. Only an invalid module reads another type as a float.
    #[inline]
    pub fn environment(&self, scalar: ScalarType) -> Environment {
        self.modes.environment(scalar.format().unwrap_or(FloatFormat::F64))
    }
}

fn padded<const N: usize>(shapes: &[Shape]) -> Option<[Shape; N]> {
    let mut all = [ABSENT; N];
    all.get_mut(..shapes.len())?.copy_from_slice(shapes);
    Some(all)
}
