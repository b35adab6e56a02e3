//! Sets of a subgroup's lanes. A lane is one invocation's place in its subgroup.

use std::ops::{BitAnd, BitOr, BitOrAssign};

/// The most lanes in a subgroup.
pub const MAX_LANES: usize = 128;

/// A set of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lanes(pub u128);

impl Lanes {
    /// The empty set.
    pub const NONE: Lanes = Lanes(0);

    /// The lanes below `count`.
    #[inline]
    pub fn below(count: usize) -> Lanes {
        Lanes(!u128::MAX.unbounded_shl(count as u32))
    }

    /// One lane.
    #[inline]
    pub fn only(lane: usize) -> Lanes {
        Lanes(1 << lane)
    }

    /// The lanes whose Booleans are true.
    #[inline]
    pub fn where_true(booleans: &[u64]) -> Lanes {
        let mut lanes = 0;
        for half in booleans.chunks(64).rev() {
            let bits = half.iter().rev().fold(0, |bits, boolean| bits << 1 | boolean & 1);
            lanes = lanes << 64 | u128::from(bits);
        }
        Lanes(lanes)
    }

    /// The lanes of a ballot, whose words have `word_bits` bits each.
    pub fn of_words(words: impl Iterator<Item = u64>, word_bits: u32) -> Lanes {
        let mut lanes = Lanes::NONE;
        for (word, index) in words.zip(0..) {
            lanes |= Lanes(u128::from(word).unbounded_shl(index * word_bits));
        }
        lanes
    }

    /// One word of it as a ballot.
    pub fn word(self, index: u32, word_bits: u32) -> u64 {
        self.0.unbounded_shr(index * word_bits) as u64 & u64::MAX >> (64 - word_bits)
    }

    /// The four lanes of a lane's quad.
    pub fn quad_of(lane: usize) -> Lanes {
        Lanes(0xf << (lane & !3))
    }

    /// Whether it holds a lane.
    #[inline]
    pub fn has(self, lane: usize) -> bool {
        lane < MAX_LANES && self.0 >> lane & 1 != 0
    }

    /// Whether it holds no lane.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many lanes it holds.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its lowest lane.
    pub fn lowest(self) -> Option<usize> {
        self.into_iter().next()
    }

    /// One more than its highest lane, or 0.
    #[inline]
    pub fn end(self) -> usize {
        MAX_LANES - self.0.leading_zeros() as usize
    }

    /// Its lanes that are not in `other`.
    #[inline]
    pub fn without(self, other: Lanes) -> Lanes {
        Lanes(self.0 & !other.0)
    }
}

impl BitAnd for Lanes {
    type Output = Lanes;

    #[inline]
    fn bitand(self, other: Lanes) -> Lanes {
        Lanes(self.0 & other.0)
    }
}

impl BitOr for Lanes {
    type Output = Lanes;

    #[inline]
    fn bitor(self, other: Lanes) -> Lanes {
        Lanes(self.0 | other.0)
    }
}

impl BitOrAssign for Lanes {
    #[inline]
    fn bitor_assign(&mut self, other: Lanes) {
        self.0 |= other.0;
    }
}

/// The lanes of a set, from the lowest. It goes through one 64-bit half at a time, which is about
/// twice as fast as 128-bit arithmetic.
#[derive(Clone)]
pub struct Iter {
    half: u64,
    upper_half: u64,
    first_lane: usize,
}

impl Iterator for Iter {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.half == 0 {
            if self.upper_half == 0 {
                return None;
            }
            self.half = std::mem::take(&mut self.upper_half);
            self.first_lane = 64;
        }
        let lane = self.first_lane + self.half.trailing_zeros() as usize;
        self.half &= self.half - 1;
        Some(lane)
    }
}

impl IntoIterator for Lanes {
    type Item = usize;
    type IntoIter = Iter;

    #[inline]
    fn into_iter(self) -> Iter {
        Iter { half: self.0 as u64, upper_half: (self.0 >> 64) as u64, first_lane: 0 }
    }
}

#[test]
fn lanes_are_counted_across_both_halves() {
    let lanes = Lanes::only(3) | Lanes::only(64) | Lanes::only(127);
    assert_eq!(lanes.into_iter().collect::<Vec<_>>(), [3, 64, 127]);
    assert_eq!(lanes.end(), 128);
    assert_eq!(Lanes::below(128).count(), 128);
    assert_eq!(Lanes::below(0).lowest(), None);
}
