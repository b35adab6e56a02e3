//! Vector clocks, kept as runs of invocations, since a barrier gives a whole workgroup one time.

use std::sync::Arc;

use crate::agent::Agent;
use crate::lanes::Lanes;

/// A clock with more runs than this is made coarser. That orders more than the program does, so it
/// can hide a race but cannot invent one.
const MAX_RUNS: usize = 256;

/// The accesses of the invocations `start..end` whose stamps are below `time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    start: u64,
    end: u64,
    time: u32,
}

impl Run {
    /// The runs of some lanes of the subgroup whose first invocation is `first`.
    pub fn of_lanes(first: Agent, mut lanes: Lanes, time: u32) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let lowest = lanes.lowest()?;
            let count = (lanes.0 >> lowest).trailing_ones() as usize;
            lanes = lanes.without(Lanes::below(lowest + count));
            let start = u64::from(first.lane(lowest).0);
            Some(Run { start, end: start + count as u64, time })
        })
    }
}

/// A set of accesses. Its runs are in order, and do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knowledge(Option<Arc<[Run]>>);

impl Knowledge {
    /// The accesses that are in any of the runs.
    pub fn of(runs: &[Run]) -> Knowledge {
        if runs.is_empty() {
            return Knowledge::default();
        }
        let mut borders: Vec<u64> = runs.iter().flat_map(|run| [run.start, run.end]).collect();
        borders.sort_unstable();
        borders.dedup();
        let mut times = vec![0; borders.len()];
        for run in runs {
            let first = borders.partition_point(|&border| border < run.start);
            let end = borders.partition_point(|&border| border < run.end);
            for time in &mut times[first..end] {
                *time = run.time.max(*time);
            }
        }

        let mut merged: Vec<Run> = Vec::new();
        for (pair, &time) in borders.windows(2).zip(&times) {
            match merged.last_mut() {
                Some(last) if last.end == pair[0] && last.time == time => last.end = pair[1],
                _ if time == 0 => {}
                _ => merged.push(Run { start: pair[0], end: pair[1], time }),
            }
        }
        while merged.len() > MAX_RUNS {
            merged = merged.chunks(2).map(enclosing).collect();
        }
        Knowledge(Some(merged.into()))
    }

    #[inline]
    pub fn runs(&self) -> &[Run] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether it holds an invocation's accesses with a stamp.
    #[inline]
    pub fn covers(&self, agent: Agent, stamp: u32) -> bool {
        let agent = u64::from(agent.0);
        let runs = self.runs();
        let at = runs.partition_point(|run| run.end <= agent);
        runs.get(at).is_some_and(|run| run.start <= agent && stamp < run.time)
    }

    /// Adds the accesses of another.
    pub fn learn(&mut self, other: &Knowledge) {
        if self.is_within(other) {
            self.clone_from(other);
        } else if !other.is_within(self) {
            *self = Knowledge::of(&[self.runs(), other.runs()].concat());
        }
    }

    /// A quick test that each run lies in one run of `other`. It saves most unions.
    fn is_within(&self, other: &Knowledge) -> bool {
        let outer = other.runs();
        self.runs().iter().all(|inner| {
            let at = outer.partition_point(|run| run.end < inner.end);
            outer.get(at).is_some_and(|run| run.start <= inner.start && run.time >= inner.time)
        })
    }
}

/// One run that holds some neighbouring ones.
fn enclosing(runs: &[Run]) -> Run {
    let first = runs[0];
    let last = runs[runs.len() - 1];
    Run { start: first.start, end: last.end, time: first.time.max(last.time) }
}

#[test]
fn a_union_keeps_the_latest_time_of_each_invocation() {
    let of = |lanes: u128, time| {
        Knowledge::of(&Run::of_lanes(Agent(32), Lanes(lanes), time).collect::<Vec<_>>())
    };
    let mut known = of(0b0111_0011, 2);
    known.learn(&of(0b0001_0110, 5));
    let latest =
        |lane: usize| (0..9).filter(|&stamp| known.covers(Agent(32).lane(lane), stamp)).count();
    assert_eq!((0..8).map(latest).collect::<Vec<_>>(), [2, 5, 5, 0, 5, 2, 2, 0]);
    assert!(!known.covers(Agent(31), 0));
}
