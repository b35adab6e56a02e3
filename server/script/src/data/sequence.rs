//! The numbers that `range` and `random` stand for.

use super::scalar::{Number, Scalar};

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
        if count.is_nan() || count < 1.0 {
            return Err(format!("there are no numbers from {start} to {end} in steps of {step}"));
        }
        Ok(Range { start, step, count: count as usize })
    }

    pub fn nth(&self, n: usize) -> Number {
        match (self.start, self.step) {
            (Number::Int(start), Number::Int(step)) => Number::Int(start + step * n as i128),
            (start, step) => Number::Float(start.to_f64() + step.to_f64() * n as f64),
        }
    }
}

/// Uniform numbers from SplitMix64. The generator is spelt out because a file's expectations rest
/// on its numbers, so they can never change.
pub struct Random {
    low: Number,
    high: Number,
    seed: u64,
}

impl Random {
    pub fn new(low: Number, high: Number, seed: u64) -> Result<Random, &'static str> {
        let width = high.to_f64() - low.to_f64();
        if !(f64::MIN_POSITIVE..f64::INFINITY).contains(&width) {
            return Err("`random(LOW, HIGH, COUNT, SEED)` needs a LOW that is below its HIGH");
        }
        Ok(Random { low, high, seed })
    }

    pub fn nth(&self, n: usize, scalar: Scalar) -> Number {
        let bits = self.bits(n);
        if let (Number::Int(low), Number::Int(high)) = (self.low, self.high)
            && !scalar.is_float()
        {
            return Number::Int(low + i128::from(bits) % (high - low));
        }
        let low = self.low.to_f64();
        let high = self.high.to_f64();
        let float = low + (high - low) * (bits >> 11) as f64 / (1u64 << 53) as f64;
        let rounded = scalar.bits(Number::Float(float)).map(|bits| scalar.number(bits).to_f64());
        if rounded.is_ok_and(|rounded| rounded >= high) {
            Number::Float(low)
        } else if scalar.is_float() {
            Number::Float(float)
        } else {
            Number::Float(float.floor())
        }
    }

    fn bits(&self, n: usize) -> u64 {
        let mut bits = self.seed.wrapping_add((n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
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
