//! What barriers and atomics teach each invocation.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::knowledge::{Knowledge, Run};
use crate::agent::Agent;
use crate::lanes::Lanes;
use crate::program::{Location, MemoryClass, Reach, Semantics, Space};

/// The scopes in which invocations synchronize, from the narrowest.
const LEVELS: [Reach; 3] = [Reach::Subgroup, Reach::Workgroup, Reach::Device];

/// The indexes of the [`LEVELS`] that a scope holds.
fn levels_within(scope: Reach) -> std::ops::Range<usize> {
    0..scope as usize
}

/// What an invocation released: what it knew then, and its own accesses before `time`.
#[derive(Clone, Debug, PartialEq)]
struct Release {
    known: Knowledge,
    time: u32,
}

impl Release {
    /// Adds what it holds for some lanes of the subgroup whose first invocation is `first`.
    fn add_to(&self, runs: &mut Vec<Run>, first: Agent, lanes: Lanes) {
        if !runs.starts_with(self.known.runs()) {
            runs.extend(self.known.runs());
        }
        runs.extend(Run::of_lanes(first, lanes, self.time));
    }
}

/// An invocation's state for one class of memory.
#[derive(Clone, Debug, Default, PartialEq)]
struct Clock {
    /// The accesses that happen before its next one.
    known: Knowledge,
    /// For each level, what its latest release barrier released. A later atomic write or control
    /// barrier passes that on.
    released: [Option<Release>; 3],
    /// For each level, what atomic reads and control barriers have passed to it. An acquire barrier
    /// makes that known.
    received: [Knowledge; 3],
}

impl Clock {
    fn acquire(&mut self, scope: Reach) {
        for level in levels_within(scope) {
            let received = std::mem::take(&mut self.received[level]);
            self.known.learn(&received);
        }
    }
}

/// Lanes with the same clock. Most subgroups have one such set.
#[derive(Clone, Debug)]
struct Shared {
    lanes: Lanes,
    clock: Clock,
}

#[derive(Clone, Debug)]
struct ClassClocks(SmallVec<[Shared; 1]>);

impl Default for ClassClocks {
    fn default() -> ClassClocks {
        ClassClocks(smallvec![Shared { lanes: Lanes(u128::MAX), clock: Clock::default() }])
    }
}

impl ClassClocks {
    #[inline]
    fn of(&self, lane: usize) -> &Clock {
        if let [only] = &self.0[..] {
            return &only.clock;
        }
        &self.0.iter().find(|shared| shared.lanes.has(lane)).expect("each lane has a clock").clock
    }

    fn update(&mut self, lanes: Lanes, change: impl Fn(&mut Clock)) {
        for at in 0..self.0.len() {
            let changed = self.0[at].lanes & lanes;
            let unchanged = self.0[at].lanes.without(lanes);
            if changed.is_empty() {
                continue;
            }
            if !unchanged.is_empty() {
                let clock = self.0[at].clock.clone();
                self.0.push(Shared { lanes: unchanged, clock });
                self.0[at].lanes = changed;
            }
            change(&mut self.0[at].clock);
        }
    }

    /// Joins the sets whose clocks have become equal.
    fn merge(&mut self) {
        self.0.dedup_by(|later, earlier| {
            let is_equal = later.clock == earlier.clock;
            if is_equal {
                earlier.lanes |= later.lanes;
            }
            is_equal
        });
    }
}

/// The clocks of a subgroup's lanes.
#[derive(Clone, Debug, Default)]
pub struct Clocks {
    first: Agent,
    /// The stamp of an access that is made now.
    pub time: u32,
    classes: [ClassClocks; 3],
}

/// What releases have left at the locations of atomics.
#[derive(Clone, Debug, Default)]
pub struct Releases(FxHashMap<ReleaseKey, [Knowledge; 3]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ReleaseKey {
    location: Location,
    level: Reach,
    /// At the level of a subgroup, its first invocation.
    subgroup: Option<Agent>,
}

impl Releases {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The bytes that a copy of it takes.
    pub fn footprint(&self) -> usize {
        self.0.capacity() * size_of::<(ReleaseKey, [Knowledge; 3])>()
    }
}

/// An atomic at its location.
pub struct Visit<'a> {
    pub location: Location,
    pub semantics: Semantics,
    /// What was released within the workgroup.
    pub in_workgroup: &'a mut Releases,
    /// What was released to the whole device.
    pub in_device: &'a mut Releases,
}

impl Visit<'_> {
    fn releases(&mut self, level: usize) -> &mut FxHashMap<ReleaseKey, [Knowledge; 3]> {
        let is_global = matches!(self.location.space, Space::Global(_));
        if is_global && LEVELS[level] == Reach::Device {
            &mut self.in_device.0
        } else {
            &mut self.in_workgroup.0
        }
    }
}

impl Clocks {
    /// The clocks of a subgroup that has just started.
    pub fn new(first: Agent) -> Clocks {
        Clocks { first, ..Clocks::default() }
    }

    /// The accesses to a class of memory that happen before a lane's next one.
    #[inline]
    pub fn known(&self, class: MemoryClass, lane: usize) -> &Knowledge {
        &self.classes[class as usize].of(lane).known
    }

    /// `OpMemoryBarrier`.
    pub fn memory_barrier(&mut self, lanes: Lanes, semantics: Semantics) {
        self.acquire(lanes, semantics);
        self.release(lanes, semantics);
    }

    fn acquire(&mut self, lanes: Lanes, semantics: Semantics) {
        for class in MemoryClass::ALL {
            if semantics.acquires && semantics.orders(class) {
                self.classes[class as usize].update(lanes, |clock| clock.acquire(semantics.scope));
            }
        }
    }

    fn release(&mut self, lanes: Lanes, semantics: Semantics) {
        if !semantics.releases {
            return;
        }
        self.time = self.time.saturating_add(1);
        let time = self.time;
        for class in MemoryClass::ALL.into_iter().filter(|&class| semantics.orders(class)) {
            self.classes[class as usize].update(lanes, |clock| {
                for level in levels_within(semantics.scope) {
                    clock.released[level] = Some(Release { known: clock.known.clone(), time });
                }
            });
        }
    }

    fn key(&self, location: Location, level: usize) -> ReleaseKey {
        let level = LEVELS[level];
        let subgroup = if level == Reach::Subgroup { Some(self.first) } else { None };
        ReleaseKey { location, level, subgroup }
    }

    /// An atomic read takes what was released at its location.
    pub fn atomic_read(&mut self, lane: usize, visit: &mut Visit) {
        let semantics = visit.semantics;
        for level in levels_within(semantics.scope) {
            let key = self.key(visit.location, level);
            let Some(released) = visit.releases(level).get(&key) else { continue };
            for class in MemoryClass::ALL {
                let released = &released[class as usize];
                if released.is_empty() {
                    continue;
                }
                let acquires = semantics.acquires && semantics.orders(class);
                self.classes[class as usize].update(Lanes::only(lane), |clock| {
                    let learner =
                        if acquires { &mut clock.known } else { &mut clock.received[level] };
                    learner.learn(released);
                });
            }
        }
    }

    /// An atomic write leaves what it releases, or what an earlier release barrier did. A write
    /// that does not also read ends the release sequence of the earlier ones.
    pub fn atomic_write(&mut self, lane: usize, visit: &mut Visit, also_reads: bool) {
        let semantics = visit.semantics;
        if semantics.releases {
            self.time = self.time.saturating_add(1);
        }
        for level in levels_within(semantics.scope) {
            let key = self.key(visit.location, level);
            if !also_reads {
                visit.releases(level).remove(&key);
            }
            for class in MemoryClass::ALL {
                let clock = self.classes[class as usize].of(lane);
                let release = if semantics.releases && semantics.orders(class) {
                    Some(Release { known: clock.known.clone(), time: self.time })
                } else {
                    clock.released[level].clone()
                };
                let Some(release) = release else { continue };
                let mut runs = Vec::new();
                release.add_to(&mut runs, self.first, Lanes::only(lane));
                let left = visit.releases(level).entry(key).or_default();
                left[class as usize].learn(&Knowledge::of(&runs));
            }
        }
    }
}

/// A subgroup at a control barrier.
pub struct Member<'a> {
    pub clocks: &'a mut Clocks,
    /// The lanes that execute the barrier.
    pub lanes: Lanes,
}

/// Passes what each member has released to all the members, within the scope `execution`.
///
/// With `always_acquires`, the barrier acquires every class of memory, whatever its semantics say.
pub fn control_barrier(
    members: &mut [Member],
    execution: Reach,
    semantics: Semantics,
    always_acquires: bool,
) {
    // One time for all keeps the result to one run.
    let time = members.iter().map(|member| member.clocks.time).max().unwrap_or(0);
    for member in members.iter_mut() {
        member.clocks.time = time;
        member.clocks.release(member.lanes, semantics);
    }
    for class in MemoryClass::ALL {
        let acquired = if always_acquires {
            Reach::Device
        } else if semantics.acquires && semantics.orders(class) {
            semantics.scope
        } else {
            Reach::Invocation
        };
        if execution >= Reach::Workgroup {
            exchange(members, class, Reach::Workgroup, acquired);
        }
        for member in members.iter_mut() {
            exchange(std::slice::from_mut(member), class, Reach::Subgroup, acquired);
            let clocks = &mut member.clocks.classes[class as usize];
            clocks.update(member.lanes, |clock| clock.acquire(acquired));
            clocks.merge();
        }
    }
}

/// Gives each member what all of them have released to one level.
fn exchange(members: &mut [Member], class: MemoryClass, scope: Reach, acquired: Reach) {
    let level = levels_within(scope).end - 1;
    let mut runs = Vec::new();
    for member in members.iter() {
        for shared in &member.clocks.classes[class as usize].0 {
            let lanes = shared.lanes & member.lanes;
            if let Some(release) = &shared.clock.released[level]
                && !lanes.is_empty()
            {
                release.add_to(&mut runs, member.clocks.first, lanes);
            }
        }
    }
    if runs.is_empty() {
        return;
    }
    let pool = Knowledge::of(&runs);
    // What a whole workgroup has acquired need not be passed on within it. Forgetting the release
    // spares each later atomic that work.
    let is_spent = scope == Reach::Workgroup && acquired >= scope;
    for member in members {
        member.clocks.classes[class as usize].update(member.lanes, |clock| {
            clock.received[level].learn(&pool);
            if is_spent {
                let spent = clock.released[level].take();
                if clock.released[0] == spent {
                    clock.released[0] = None;
                }
            }
        });
    }
}
