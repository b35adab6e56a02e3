//! Where each lane of a subgroup is. `compile/blocks.rs` explains the order in which they go on.

use crate::lanes::Lanes;
use crate::program::{Arrival, Site};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    Running,
    /// It is at a step that the whole workgroup takes together.
    Meeting,
    #[default]
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub state: State,
    /// The next step of the active lanes.
    pub site: Site,
    pub active: Lanes,
    /// The lanes that have not been killed.
    pub alive: Lanes,
    /// The lanes that run only for their neighbours' derivatives.
    pub helpers: Lanes,
    /// Within each function, the last goes on first.
    pub waiting: Vec<Waiting>,
    pub calls: Vec<Call>,
}

/// Lanes at the start of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waiting {
    pub rank: u64,
    pub site: Site,
    pub lanes: Lanes,
    pub arrival: Arrival,
}

/// A call that has not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub site: Site,
    pub lanes: Lanes,
    /// How many of the waiting sets belong to the callers.
    pub waiting: usize,
}

impl Flow {
    pub fn start(&mut self, site: Site, lanes: Lanes, helpers: Lanes) {
        self.state = State::Running;
        self.site = site;
        self.active = lanes;
        self.alive = lanes;
        self.helpers = helpers;
        self.waiting.clear();
        self.calls.clear();
    }

    #[inline]
    fn waiting_in_callers(&self) -> usize {
        self.calls.last().map_or(0, |call| call.waiting)
    }

    /// Lets some lanes wait at a block, together with those that are there.
    #[inline]
    pub fn wait(&mut self, site: Site, rank: u64, arrival: Arrival, lanes: Lanes) {
        let first = self.waiting_in_callers();
        let mut at = self.waiting.len();
        while at > first && self.waiting[at - 1].rank < rank {
            at -= 1;
        }
        if at > first && self.waiting[at - 1].rank == rank {
            self.waiting[at - 1].lanes |= lanes;
        } else {
            self.waiting.insert(at, Waiting { rank, site, lanes, arrival });
        }
    }

    pub fn call(&mut self, function: Site) {
        self.calls.push(Call { site: self.site, lanes: self.active, waiting: self.waiting.len() });
        self.site = function;
    }

    /// Once the active lanes wait, have returned or are killed, makes the next ones active.
    #[inline]
    pub fn resume(&mut self) -> Arrival {
        loop {
            if self.waiting.len() > self.waiting_in_callers()
                && let Some(next) = self.waiting.pop()
            {
                self.site = next.site;
                self.active = next.lanes;
                return next.arrival;
            }
            let Some(call) = self.calls.pop() else {
                self.state = State::Finished;
                self.active = Lanes::NONE;
                return Arrival::Plain;
            };
            self.site = Site(call.site.0 + 1);
            self.active = call.lanes & self.alive;
            if !self.active.is_empty() {
                return Arrival::Plain;
            }
        }
    }

    /// The current step of each function that has not returned, from the innermost.
    pub fn stack(&self) -> impl Iterator<Item = Site> {
        std::iter::once(self.site).chain(self.calls.iter().rev().map(|call| call.site))
    }
}
