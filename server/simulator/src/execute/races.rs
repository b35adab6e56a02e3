//! Checks an access against the earlier ones.

use super::executor::Executor;
use super::memory::Target;
use crate::fault::{Conflict, FaultKind, Race};
use crate::memory::{Accessor, Claim, Use};
use crate::program::{AccessId, Leaf, MemoryClass, Space, Value};
use crate::undefined::Datum;

impl Executor<'_> {
    /// The class of memory that a barrier must name to order a space.
    #[inline]
    fn class_of(&self, space: Space) -> MemoryClass {
        match space {
            Space::Global(index) => self.program.buffers[index as usize].class,
            _ => MemoryClass::Workgroup,
        }
    }

    /// Records an access to some bytes, and gives an earlier one that it races with.
    #[inline]
    pub fn conflict(&mut self, access: AccessId, target: Target, size: usize) -> Option<Conflict> {
        let offset = target.location.offset;
        let agent = self.agent(target.lane);
        let shadow = match target.location.space {
            Space::Private | Space::Push => return None,
            Space::Workgroup => self.shared.shadow.as_ref()?,
            Space::Global(index) => {
                let buffer = &self.buffers[index as usize];
                let shadow = buffer.shadow.as_ref()?;
                let kind = &self.program.accesses[access.0 as usize];
                self.log.polled |= kind.polls;
                if let Some(claims) = &buffer.claims {
                    let usage = match (kind.commutes_as, kind.writes) {
                        (Some(operation), _) => Use::Accumulate(operation),
                        (None, true) => Use::Write,
                        (None, false) => Use::Read,
                    };
                    let workgroup = self.launch.geometry.workgroup_of(agent);
                    let claim = claims.claim(offset, size, workgroup, usage);
                    self.log.communicated |= claim == Claim::Conflict;
                    if claim != Claim::Own {
                        return None;
                    }
                }
                if self.is_helper(target.lane) {
                    return None;
                }
                shadow
            }
        };
        let clocks = &self.subgroup.clocks;
        let accessor = Accessor {
            agent,
            access,
            time: clocks.time,
            known: clocks.known(self.class_of(target.location.space), target.lane),
            kinds: &self.program.accesses,
            geometry: self.launch.geometry,
        };
        shadow.visit(offset, size, &accessor)
    }

    /// The race of an access with an earlier one. `is_unchanged` says whether it stores the bytes
    /// that are there.
    #[cold]
    pub fn race(
        &self,
        later: AccessId,
        target: Target,
        size: usize,
        conflict: Conflict,
        is_unchanged: bool,
    ) -> Race {
        let is_same_value =
            is_unchanged && self.program.accesses[conflict.access.0 as usize].writes;
        Race { address: target.address, size: size as u64, later, conflict, is_same_value }
    }

    #[inline]
    fn find_race(
        &mut self,
        access: AccessId,
        target: Target,
        size: u32,
        stored: Option<Datum>,
    ) -> Option<Race> {
        let conflict = self.conflict(access, target, size as usize)?;
        let is_unchanged = stored == Some(self.peek(target, size));
        Some(self.race(access, target, size as usize, conflict, is_unchanged))
    }

    /// Checks an access to one scalar. For a plain store, `stored` is what it is about to write.
    #[inline]
    pub fn check_race(
        &mut self,
        access: Option<AccessId>,
        target: Target,
        size: u32,
        stored: Option<Datum>,
    ) {
        if let Some(access) = access
            && let Some(race) = self.find_race(access, target, size, stored)
        {
            self.fault(target.lane, FaultKind::Race(race));
        }
    }

    /// Checks an access to a value, and reports at most one race: a harmful one, if there is a
    /// choice.
    #[inline]
    pub fn check_races(
        &mut self,
        access: Option<AccessId>,
        leaves: &[Leaf],
        target: Target,
        stored: Option<Value>,
    ) {
        let Some(access) = access else { return };
        let mut worst: Option<Race> = None;
        for (leaf, index) in leaves.iter().zip(0..) {
            let stored = stored.map(|value| self.get(value.at(index), target.lane));
            if let Some(race) = self.find_race(access, target.plus(leaf.offset), leaf.size, stored)
                && worst.is_none_or(|worst| worst.is_same_value)
            {
                worst = Some(race);
            }
        }
        if let Some(race) = worst {
            self.fault(target.lane, FaultKind::Race(race));
        }
    }
}
