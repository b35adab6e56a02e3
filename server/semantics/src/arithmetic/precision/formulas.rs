//! The formulas from which operators inherit their precision.

use std::f64::consts::PI;

use spvasm_grammar::Op;

use super::allowed::Precision;
use super::interval::Interval;
use crate::arithmetic::format::FloatFormat;
use crate::arithmetic::inputs::Operands;
use crate::arithmetic::operator::Operator;

/// One component of a result that is to be bounded.
#[derive(Clone, Copy)]
struct Component<'a> {
    operands: Operands<'a>,
    index: usize,
    format: FloatFormat,
}

/// The values that the operator's formula allows for a component, if it has one.
pub(super) fn range(
    operator: Operator,
    operands: &Operands<'_>,
    index: usize,
    format: FloatFormat,
) -> Option<Interval> {
    let it = Component { operands: *operands, index, format };
    match operator {
        Operator::Core(op) => it.core(op),
        Operator::Extended { set: Operator::GLSL, name } => {
            it.elementary(name).or_else(|| it.geometric(name))
        }
        Operator::Extended { .. } => None,
    }
}

impl Component<'_> {
    /// A component of an operand.
    fn at(self, operand: usize, index: usize) -> Interval {
        Interval::exactly(self.format, self.operands.component(index).float(operand))
    }

    fn own(self, operand: usize) -> Interval {
        self.at(operand, self.index)
    }

    fn count(self) -> usize {
        self.operands.get(0).count()
    }

    fn dot(self, one: usize, other: usize) -> Interval {
        Interval::sum(self.count(), |index| self.at(one, index) * self.at(other, index))
    }

    fn core(self, op: Op) -> Option<Interval> {
        let x = self.own(0);
        let y = self.own(1);
        Some(match op {
            Op::FRem => x - y * (x / y).map(libm::trunc),
            Op::FMod => x - y * (x / y).map(libm::floor),
            Op::Dot => self.dot(0, 1),
            Op::VectorTimesMatrix => Interval::sum(self.count(), |row| {
                self.at(0, row) * self.at(1, self.index * self.count() + row)
            }),
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                let left = self.operands.get(0).shape;
                let row = self.index % left.rows;
                let column = self.index / left.rows;
                Interval::sum(left.columns, |inner| {
                    self.at(0, inner * left.rows + row) * self.at(1, column * left.columns + inner)
                })
            }
            _ => return None,
        })
    }

    fn elementary(self, name: &str) -> Option<Interval> {
        let [x, y, z] = [0, 1, 2].map(|operand| self.own(operand));
        let one = x.constant(1.0);
        let half = x.constant(0.5);
        let rounded = |value: f64| x.constant(value).within(Precision::CorrectlyRounded);
        let sinh = || (x.exp() - (-x).exp()) * half;
        let cosh = || (x.exp() + (-x).exp()) * half;
        Some(match name {
            "Fma" => x * y + z,
            "Pow" => (y * x.logarithm(libm::log2)).exp2(),
            "Sqrt" => x.sqrt(),
            "Radians" => x * rounded(PI / 180.0),
            "Degrees" => x * rounded(180.0 / PI),
            "Tan" => x.circular(libm::sin) / x.circular(libm::cos),
            "Asin" => x.atan2((one - x * x).sqrt()),
            "Acos" => (one - x * x).sqrt().atan2(x),
            "Sinh" => sinh(),
            "Cosh" => cosh(),
            "Tanh" => sinh() / cosh(),
            "Asinh" => (x + (x * x + one).sqrt()).logarithm(libm::log),
            "Acosh" => (x + (x * x - one).sqrt()).logarithm(libm::log),
            "Atanh" => ((one + x) / (one - x)).logarithm(libm::log) * half,
            // A formula may be rearranged, and devices use both of these.
            "FMix" => (x * (one - z) + y * z).or(x + (y - x) * z),
            "SmoothStep" => {
                let t = ((z - x) / (y - x)).map(|ratio| ratio.clamp(0.0, 1.0));
                t * t * (x.constant(3.0) - x.constant(2.0) * t)
            }
            _ => return None,
        })
    }

    fn geometric(self, name: &str) -> Option<Interval> {
        let x = self.own(0);
        let y = self.own(1);
        Some(match name {
            "Length" => self.dot(0, 0).sqrt(),
            "Distance" => {
                let difference = |index| self.at(0, index) - self.at(1, index);
                Interval::sum(self.count(), |index| difference(index) * difference(index)).sqrt()
            }
            "Normalize" => x * self.dot(0, 0).inverse_sqrt(),
            "Cross" => {
                let next = (self.index + 1) % 3;
                let last = (self.index + 2) % 3;
                self.at(0, next) * self.at(1, last) - self.at(1, next) * self.at(0, last)
            }
            "FaceForward" => if_negative(self.dot(2, 1), x, -x),
            "Reflect" => x - x.constant(2.0) * self.dot(1, 0) * y,
            "Refract" => {
                let one = x.constant(1.0);
                let eta = self.at(2, 0);
                let cosine = self.dot(1, 0);
                let k = one - eta * eta * (one - cosine * cosine);
                let root = k.map(|k| k.max(0.0)).sqrt();
                if_negative(k, x.constant(0.0), eta * x - (eta * cosine + root) * y)
            }
            _ => return None,
        })
    }
}

/// `test < 0 ? then : otherwise`, which is either where the sign is uncertain.
fn if_negative(test: Interval, then: Interval, otherwise: Interval) -> Interval {
    if test.high < 0.0 {
        then
    } else if test.low >= 0.0 {
        otherwise
    } else {
        then.or(otherwise)
    }
}
