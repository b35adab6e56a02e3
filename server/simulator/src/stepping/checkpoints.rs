//! Earlier states of a run, within a limit on their memory.
//!
//! A checkpoint is due once the steps since the last have cost a few times what the copy does. When
//! there are too many, they are thinned so that their distances grow with the distance from the
//! present. Going back then costs a small share of the way that is gone back.

use super::pages::{Pages, Table};
use crate::schedule::{Execution, Plan, Workgroup};

/// The most checkpoints that are kept.
const MOST: usize = 128;
/// The fewest steps between two.
const SHORTEST_INTERVAL: u64 = 256;
/// The bytes that may be copied for each step, and for each of its lanes.
const BYTES_PER_STEP: usize = 32;
const BYTES_PER_LANE: usize = 8;

struct Checkpoint {
    moment: u64,
    /// It has no buffers.
    execution: Execution,
    table: Table,
    /// Its bytes, without those of its pages.
    footprint: usize,
}

pub struct Checkpoints {
    pub pages: Pages,
    /// In order. The first is the start of the run, and is never dropped.
    kept: Vec<Checkpoint>,
    limit: usize,
    /// Before this moment, none is due.
    next_look: u64,
}

/// The bytes of a run's state, without its buffers.
fn footprint(plan: &Plan, execution: &Execution) -> usize {
    let Some(launch) = plan.launches.get(execution.dispatch) else { return 0 };
    let workgroup = Workgroup::footprint(&plan.program, launch) as usize;
    execution.resident.len() * workgroup + execution.log.releases.footprint()
}

impl Checkpoints {
    /// Those of a run that has not begun. They take at most `limit` bytes besides its start.
    pub fn new(pages: Pages, execution: &mut Execution, limit: usize) -> Checkpoints {
        let mut checkpoints = Checkpoints { pages, kept: Vec::new(), limit, next_look: 0 };
        checkpoints.take(0, execution, 0);
        checkpoints
    }

    /// The bytes that they take.
    pub fn footprint(&self) -> usize {
        let states: usize = self.kept.iter().map(|checkpoint| checkpoint.footprint).sum();
        states + self.pages.saved_bytes()
    }

    fn index_at_or_before(&self, moment: u64) -> usize {
        self.kept.partition_point(|checkpoint| checkpoint.moment <= moment) - 1
    }

    /// The moment of the last one that is not after a moment.
    pub fn at_or_before(&self, moment: u64) -> u64 {
        self.kept[self.index_at_or_before(moment)].moment
    }

    /// Takes one of the present state, if one is due.
    #[inline]
    pub fn consider(&mut self, moment: u64, plan: &Plan, execution: &mut Execution) {
        if moment >= self.next_look {
            self.take_if_due(moment, plan, execution);
        }
    }

    fn take_if_due(&mut self, moment: u64, plan: &Plan, execution: &mut Execution) {
        let Some(launch) = plan.launches.get(execution.dispatch) else { return };
        let state = footprint(plan, execution);
        let lanes = launch.invocations.min(launch.subgroup_size);
        let cost = (state + self.pages.unsaved_bytes()) / (BYTES_PER_STEP + BYTES_PER_LANE * lanes);
        let interval = SHORTEST_INTERVAL.max(cost as u64);
        let due = self.at_or_before(moment) + interval;
        if moment < due {
            self.next_look = due;
            return;
        }
        self.next_look = moment + interval;
        if self.make_room(moment, state) {
            self.take(moment, execution, state);
        }
    }

    /// Drops checkpoints until a new one fits, and says whether it does.
    fn make_room(&mut self, moment: u64, state: usize) -> bool {
        if state + self.pages.unsaved_bytes() > self.limit {
            return false;
        }
        let fits = |it: &Self| it.footprint() + state + it.pages.unsaved_bytes() <= it.limit;
        while self.kept.len() >= MOST || !fits(self) {
            let Some(index) = self.least_useful(moment) else {
                self.pages.forget_saved();
                return fits(self);
            };
            self.kept.remove(index);
        }
        true
    }

    /// The one that leaves the smallest gap for its distance from the present.
    fn least_useful(&self, present: u64) -> Option<usize> {
        let loss = |index: usize| {
            let moment = self.kept[index].moment;
            let next = self.kept.get(index + 1).map_or(moment.max(present), |next| next.moment);
            let gap = next - self.kept[index - 1].moment;
            gap as f64 / (present.abs_diff(moment) + 1) as f64
        };
        (1..self.kept.len()).min_by(|&one, &other| loss(one).total_cmp(&loss(other)))
    }

    fn take(&mut self, moment: u64, execution: &mut Execution, state: usize) {
        let mut buffers = std::mem::take(&mut execution.buffers);
        let table = self.pages.save(&mut buffers);
        let footprint = if moment == 0 { 0 } else { state + size_of_val(&table[..]) };
        let checkpoint = Checkpoint { moment, execution: execution.clone(), table, footprint };
        execution.buffers = buffers;
        let index = self.kept.partition_point(|other| other.moment < moment);
        self.kept.insert(index, checkpoint);
    }

    /// Puts a run back to the last checkpoint that is not after a moment, and gives that one's
    /// moment.
    pub fn restore(&mut self, moment: u64, plan: &Plan, execution: &mut Execution) -> u64 {
        let checkpoint = &self.kept[self.index_at_or_before(moment)];
        let was_over = execution.is_over(plan);
        let buffers = std::mem::take(&mut execution.buffers);
        *execution = checkpoint.execution.clone();
        execution.buffers = buffers;
        if was_over {
            execution.renew_shadows(plan);
        }
        self.pages.restore(&mut execution.buffers, &checkpoint.table);
        self.next_look = checkpoint.moment;
        checkpoint.moment
    }
}
