//! Arithmetic on the numbers of an expression.
//!
//! Integers are exact, and do not wrap. A float is rounded to the narrowest float among the
//! operands, so that `%x == 0.1` holds for the `f32` nearest to 0.1.

use std::cmp::Ordering;

use spvasm_script::data::{Number, Scalar};

use super::syntax::Binary;
use crate::debuggee::Result;
use crate::values::Value;

const WIDEST_FLOAT: Scalar = Scalar::Float(8);

/// A number, and the type that it was stored in.
#[derive(Clone, Copy)]
pub struct Operand {
    pub number: Number,
    pub scalar: Scalar,
}

impl Operand {
    pub fn literal(number: Number) -> Operand {
        let scalar = if matches!(number, Number::Int(_)) { Scalar::Int(8) } else { WIDEST_FLOAT };
        Operand { number, scalar }
    }

    pub fn is_true(self) -> bool {
        self.number.to_f64() != 0.0
    }

    pub fn into_value(self) -> Result<Value> {
        match self.number {
            Number::Int(integer) => integer_value(Some(integer)),
            Number::Float(_) => Ok(Value::scalar(self.scalar, round(self.number, self.scalar))),
        }
    }

    pub fn negated(self) -> Operand {
        let number = match self.number {
            Number::Int(integer) => Number::Int(integer.saturating_neg()),
            Number::Float(float) => Number::Float(-float),
        };
        Operand { number, ..self }
    }
}

fn round(number: Number, float: Scalar) -> u64 {
    float.ty().format().map_or(0, |format| number.round(format))
}

fn integer_value(integer: Option<i128>) -> Result<Value> {
    let integer = integer.ok_or("the result is not defined")?;
    if let Ok(signed) = i64::try_from(integer) {
        return Ok(Value::scalar(Scalar::Int(8), signed as u64));
    }
    let unsigned = u64::try_from(integer).map_err(|_| format!("{integer} needs over 64 bits"))?;
    Ok(Value::scalar(Scalar::Uint(8), unsigned))
}

/// Two operands in one kind of number.
enum Pair {
    Integers(i128, i128),
    Floats(f64, f64, Scalar),
}

fn pair(left: Operand, right: Operand) -> Pair {
    if let (Number::Int(left), Number::Int(right)) = (left.number, right.number) {
        return Pair::Integers(left, right);
    }
    let floats = [left.scalar, right.scalar].into_iter().filter(|scalar| scalar.is_float());
    let float = floats.min_by_key(|scalar| scalar.size()).unwrap_or(WIDEST_FLOAT);
    let rounded = |operand: Operand| float.number(round(operand.number, float)).to_f64();
    Pair::Floats(rounded(left), rounded(right), float)
}

/// The order of two numbers, unless one is a NaN.
pub fn compare(left: Operand, right: Operand) -> Option<Ordering> {
    match pair(left, right) {
        Pair::Integers(left, right) => Some(left.cmp(&right)),
        Pair::Floats(left, right, _) => left.partial_cmp(&right),
    }
}

/// Applies an operator other than the logical ones and the two of equality.
pub fn apply(operator: Binary, left: Operand, right: Operand) -> Result<Value> {
    let holds: fn(Ordering) -> bool = match operator {
        Binary::Less => Ordering::is_lt,
        Binary::LessOrEqual => Ordering::is_le,
        Binary::Greater => Ordering::is_gt,
        Binary::GreaterOrEqual => Ordering::is_ge,
        _ => return calculate(operator, pair(left, right)),
    };
    Ok(Value::boolean(compare(left, right).is_some_and(holds)))
}

fn calculate(operator: Binary, operands: Pair) -> Result<Value> {
    let (left, right, scalar) = match operands {
        Pair::Integers(left, right) => return integer_value(on_integers(operator, left, right)),
        Pair::Floats(left, right, scalar) => (left, right, scalar),
    };
    let float = match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::Remainder => left % right,
        _ => return Err("an operator on bits needs integers".into()),
    };
    Operand { number: Number::Float(float), scalar }.into_value()
}

fn on_integers(operator: Binary, left: i128, right: i128) -> Option<i128> {
    let shift = u32::try_from(right).ok().filter(|&bits| bits < 64);
    match operator {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        Binary::Multiply => left.checked_mul(right),
        Binary::Divide => left.checked_div(right),
        Binary::Remainder => left.checked_rem(right),
        Binary::BitOr => Some(left | right),
        Binary::BitXor => Some(left ^ right),
        Binary::BitAnd => Some(left & right),
        Binary::ShiftLeft => left.checked_mul(1 << shift?),
        Binary::ShiftRight => Some(left >> shift?),
        _ => None,
    }
}
