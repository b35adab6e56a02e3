//! The numbers that `range` and `random` stand for.

use super::{Number, Scalar};

/// Evenly spaced numbers. Whole ones are exact at any width.
pub struct Range {
    start: Number,
    step: Number,
    pub count: usize,
}

impl Range {
    pub fn new(start: Number, end: Number, step: Number) -> Result<Range, String> {
        if step.to_f64() == 0.0 {
            return Err("a range's step cannot be 0".into());
        }
        let count = match (start, end, step) {
            (Number::Int(start), Number::Int(end), Number::Int(step)) => {
                ((end - start + step - step.signum()) / step) as f64
            }
            // The margin keeps rounding from adding END itself, as in `range(1, 1.3, 0.1)`.
            _ => ((end.to_f64() - start.to_f64()) / step.to_f64() - 1e-9).ceil(),
        };
        match count >= 1.0 {
            true => Ok(Range { start, step, count: count as usize }),
            false => Err(format!("there are no numbers from {start} to {end} in steps of {step}")),
        }
    }

    pub fn nth(&self, n: usize) -> Number {
        match (self.start, self.step) {
            (Number::Int(start), Number::Int(step)) => Number::Int(start + step * n as i128),
            (start, step) => Number::Float(start.to_f64() + step.to_f64() * n as f64),
        }
    }
}

/// Uniform numbers from SplitMix64. The generator is spelt out because a file's expectations rest on its numbers, so
/// they can never change.
pub struct Random {
    pub low: Number,
    pub high: Number,
    pub seed: u64,
}

impl Random {
    pub fn nth(&self, n: usize, scalar: Scalar) -> Number {
        let mut bits = self.seed.wrapping_add((n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        match (self.low, self.high) {
            (Number::Int(low), Number::Int(high)) if !scalar.is_float() => {
                Number::Int(low + i128::from(bits) % (high - low))
            }
            (low, high) => {
                let low = low.to_f64();
                let high = high.to_f64();
                let float = low + (high - low) * (bits >> 11) as f64 / (1u64 << 53) as f64;
                let rounds_to_high = scalar
                    .bits(Number::Float(float))
                    .is_ok_and(|it| scalar.number(it).to_f64() >= high);
                Number::Float(if rounds_to_high {
                    low
                } else if scalar.is_float() {
                    float
                } else {
                    float.floor()
                })
            }
        }
    }
}

#[test]
fn random_numbers_are_splitmix64() {
    let random = Random { low: Number::Int(0), high: Number::Int(1 << 64), seed: 0 };
    assert_eq!(random.nth(0, Scalar::Uint(8)), Number::Int(0xe220_a839_7b1d_cdaf));
}

#[test]
fn a_range_leaves_out_its_end() {
    let count = |text: [&str; 3]| {
        let [start, end, step] = text.map(|it| Number::parse(it).unwrap());
        Range::new(start, end, step).map(|it| it.count).ok()
    };
    assert_eq!(count(["0", "10", "3"]), Some(4));
    assert_eq!(count(["3", "0", "-1"]), Some(3));
    assert_eq!(count(["1", "1.3", "0.1"]), Some(3));
    assert_eq!(count(["3", "0", "1"]), None);
}
