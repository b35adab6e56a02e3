//! How often each breakpoint has been hit.
//!
//! Hits are counted from the start of the run, so that a count names the same hit in both
//! directions.

use rustc_hash::FxHashMap;

use super::stop::Time;

/// The most earlier tallies that are kept. Beyond that, every other one is dropped.
const MOST_EARLIER: usize = 4096;

/// The hits of each breakpoint up to a time, and no later one.
#[derive(Clone)]
struct Tally {
    time: Time,
    hits: FxHashMap<u64, u64>,
}

pub struct Counts {
    /// Whether any breakpoint has a hit count.
    are_needed: bool,
    now: Tally,
    /// In order. The first is that of the start.
    earlier: Vec<Tally>,
    /// The moments between two of those.
    interval: u64,
}

impl Counts {
    pub fn new(are_needed: bool) -> Counts {
        let start = Tally { time: Time::start_of(0), hits: FxHashMap::default() };
        Counts { are_needed, now: start.clone(), earlier: vec![start], interval: 64 }
    }

    /// Counts a hit, and gives its number from 1.
    pub fn add_hit(&mut self, breakpoint: u64) -> u64 {
        let hits = self.now.hits.entry(breakpoint).or_default();
        *hits += 1;
        *hits
    }

    /// Gets ready to look at what comes after a time. It gives the moment to look from, which is
    /// earlier if there are hits to count first.
    pub fn rewind_to(&mut self, time: Time) -> u64 {
        if !self.are_needed {
            self.now.time = time;
        } else if self.now.time > time {
            self.earlier.truncate(self.earlier.partition_point(|tally| tally.time <= time));
            self.now = self.earlier[self.earlier.len() - 1].clone();
        }
        self.now.time.moment
    }

    /// Says that a time is looked at, and whether its hits are still to be counted.
    #[inline]
    pub fn reach(&mut self, time: Time) -> bool {
        if time <= self.now.time {
            return false;
        }
        if self.are_needed {
            self.keep_tally();
        }
        self.now.time = time;
        true
    }

    fn keep_tally(&mut self) {
        let last = self.earlier.last().map_or(0, |tally| tally.time.moment);
        if self.now.time.moment < last + self.interval {
            return;
        }
        self.earlier.push(self.now.clone());
        if self.earlier.len() > MOST_EARLIER {
            self.earlier = std::mem::take(&mut self.earlier).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
    }
}
