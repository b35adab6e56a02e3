//! What a run leaves besides its buffers: faults, printed messages and a trace.

use rustc_hash::FxHashMap;

use crate::agent::Agent;
use crate::fault::{Fault, FaultKind};
use crate::limits;
use crate::order::Releases;
use crate::program::{Location, Site};
use crate::undefined::Datum;

/// The record of one thread. It also holds what that thread's workgroups know of each other.
#[derive(Clone, Default)]
pub struct Log {
    /// In the order in which each first happened.
    pub faults: Vec<Fault>,
    fault_indexes: FxHashMap<(Site, &'static str), usize>,
    pub messages: Vec<Message>,
    printed_bytes: usize,
    pub printing_was_cut: bool,
    pub trace: Trace,
    /// The accesses to observed memory that a debugger has not taken yet.
    pub touches: Vec<Touch>,
    /// The invocation that a debugger has in focus, and those of its faults that it has not taken.
    pub focus: Option<Agent>,
    pub faults_in_focus: Vec<Fault>,

    /// What was released to the whole device.
    pub releases: Releases,
    /// How many stores have changed global memory.
    pub changes: u64,
    /// Whether the running workgroup may be waiting for another.
    pub polled: bool,
    /// Whether a workgroup has used memory that one on another thread may have written.
    pub communicated: bool,
}

#[derive(Clone)]
pub struct Message {
    pub dispatch: usize,
    pub agent: Agent,
    pub text: String,
}

/// An access to some bytes, for a debugger.
#[derive(Clone, Copy)]
pub struct Touch {
    pub agent: Agent,
    pub location: Location,
    pub size: usize,
    pub writes: bool,
}

/// What one invocation did.
#[derive(Clone, Default)]
pub struct Trace {
    /// Each block that it entered, and the last step of each result that it computed.
    pub sites: Vec<Site>,
    /// The scalars of those results, one after another.
    pub scalars: Vec<Datum>,
    pub is_cut: bool,
    /// If given, only this turn of each step is kept, in `turns`.
    pub turn: Option<usize>,
    pub turns: FxHashMap<Site, Turn>,
}

/// How often a step was taken, and its result at the wanted turn or else at the last.
#[derive(Clone, Default)]
pub struct Turn {
    pub times: usize,
    pub scalars: Vec<Datum>,
}

impl Trace {
    pub fn push(&mut self, site: Site, scalars: impl Iterator<Item = Datum>) {
        if let Some(wanted) = self.turn {
            let turn = self.turns.entry(site).or_default();
            turn.times += 1;
            if turn.times <= wanted {
                turn.scalars.clear();
                turn.scalars.extend(scalars);
            }
            return;
        }
        self.is_cut |= self.sites.len().max(self.scalars.len()) >= limits::TRACED_SCALARS;
        if !self.is_cut {
            self.sites.push(site);
            self.scalars.extend(scalars);
        }
    }
}

impl Log {
    /// Records a fault, or counts it if its step has had one with the same code.
    #[cold]
    pub fn fault(&mut self, dispatch: usize, site: Site, agent: Agent, kind: FaultKind) {
        let fault = Fault { site, kind, dispatch, agent, count: 1 };
        if self.focus == Some(agent) {
            self.faults_in_focus.push(fault.clone());
        }
        self.add(fault);
    }

    fn add(&mut self, fault: Fault) {
        let key = (fault.site, fault.kind.code());
        match self.fault_indexes.get(&key) {
            Some(&index) => self.faults[index].count += fault.count,
            None => {
                self.fault_indexes.insert(key, self.faults.len());
                self.faults.push(fault);
            }
        }
    }

    /// Records an access, as a part of the last one if it goes on where that ends.
    pub fn touch(&mut self, touch: Touch) {
        if let Some(last) = self.touches.last_mut()
            && last.agent == touch.agent
            && last.writes == touch.writes
            && last.location.plus(last.size) == touch.location
        {
            last.size += touch.size;
        } else {
            self.touches.push(touch);
        }
    }

    /// An invocation's atomic has only read, as a comparison that fails does.
    #[inline]
    pub fn retract_write(&mut self, agent: Agent) {
        if let Some(last) = self.touches.last_mut()
            && last.agent == agent
        {
            last.writes = false;
        }
    }

    /// Whether there is room for another message. If not, the output counts as cut.
    pub fn can_print(&mut self) -> bool {
        self.printing_was_cut |= self.printed_bytes >= limits::PRINTED_BYTES;
        !self.printing_was_cut
    }

    pub fn print(&mut self, message: Message) {
        if self.can_print() {
            self.printed_bytes += size_of::<Message>() + message.text.len();
            self.messages.push(message);
        }
    }

    /// Adds the logs of several threads, as if one thread had run their workgroups in order.
    pub fn absorb(&mut self, logs: Vec<Log>, workgroup_of: impl Fn(Agent) -> u32) {
        let mut faults = Vec::new();
        let mut messages = Vec::new();
        let mut was_cut = false;
        for log in logs {
            faults.extend(log.faults);
            messages.extend(log.messages);
            was_cut |= log.printing_was_cut;
            self.trace.is_cut |= log.trace.is_cut;
            self.trace.sites.extend(log.trace.sites);
            self.trace.scalars.extend(log.trace.scalars);
        }
        faults.sort_by_key(|fault| workgroup_of(fault.agent));
        messages.sort_by_key(|message| workgroup_of(message.agent));
        for fault in faults {
            self.add(fault);
        }
        for message in messages {
            self.print(message);
        }
        self.printing_was_cut |= was_cut;
    }
}
