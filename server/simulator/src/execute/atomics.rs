//! Atomics. The lanes take their turns in order.

use super::executor::Executor;
use super::memory::Target;
use crate::fault::Sink;
use crate::order::Visit;
use crate::program::{AccessId, Atomic, Semantics, Space, Update};
use crate::undefined::Datum;

/// What an atomic does to one scalar.
struct Effect {
    /// What it writes, unless it only reads.
    new: Option<Datum>,
    access: Option<AccessId>,
    semantics: Semantics,
}

impl Executor<'_> {
    pub fn atomic(&mut self, atomic: &Atomic) {
        let access = &atomic.access;
        for lane in self.active() {
            let target = self.locate(access, self.get(access.pointer, lane), lane);
            for (leaf, component) in access.leaves.iter().zip(0..) {
                let old = match target {
                    Some(target) => {
                        self.atomic_scalar(atomic, component, target.plus(leaf.offset), leaf.size)
                    }
                    None => Datum::default(),
                };
                if let Some(result) = atomic.result {
                    self.set(result.at(component), lane, old);
                }
            }
        }
    }

    fn effect(&self, atomic: &Atomic, component: u32, lane: usize, old: Datum) -> Effect {
        let mut effect =
            Effect { new: None, access: atomic.access.id, semantics: atomic.semantics };
        match &atomic.update {
            Update::Load => {}
            Update::Store(value) | Update::Exchange(value) => {
                effect.new = Some(self.get(value.at(component), lane));
            }
            Update::CompareExchange { value, comparator, unequal, read } => {
                if old.bits == self.get(*comparator, lane).bits {
                    effect.new = Some(self.get(value.first, lane));
                } else {
                    effect.access = *read;
                    effect.semantics = *unequal;
                }
            }
            Update::Combine { operation, value } => {
                let operand = self.get(value.at(component), lane);
                let (bits, _) = operation.apply_component(&[old.bits, operand.bits]);
                effect.new = Some(Datum { bits, origin: old.origin.or(operand.origin) });
            }
        }
        effect
    }

    /// Gives the old value.
    #[inline]
    fn atomic_scalar(
        &mut self,
        atomic: &Atomic,
        component: u32,
        target: Target,
        size: u32,
    ) -> Datum {
        let lane = target.lane;
        let reads = !matches!(atomic.update, Update::Store(_));
        let old = if reads { self.read(target, size) } else { Datum::default() };
        let Effect { new, access, semantics } = self.effect(atomic, component, lane, old);
        if self.is_helper(lane) {
            self.check_race(access, target, size, None);
            return old;
        }

        // The atomic itself happens after what it acquires, and is a part of what it releases.
        if reads && self.program.synchronizes_by_atomics {
            let mut visit = Visit {
                location: target.location,
                semantics,
                in_workgroup: &mut self.shared.releases,
                in_device: &mut self.log.releases,
            };
            self.subgroup.clocks.atomic_read(lane, &mut visit);
        }
        self.check_race(access, target, size, if reads { None } else { new });
        let Some(new) = new else {
            self.log.retract_write(self.agent(lane));
            return old;
        };
        if self.program.synchronizes_by_atomics {
            let mut visit = Visit {
                location: target.location,
                semantics,
                in_workgroup: &mut self.shared.releases,
                in_device: &mut self.log.releases,
            };
            self.subgroup.clocks.atomic_write(lane, &mut visit, reads);
        }

        if let Space::Global(index) = target.location.space {
            let sink = Sink::Buffer { address: target.address, size: size.into() };
            self.require_defined(lane, new.origin, sink);
            let buffer = &self.buffers[index as usize];
            let commutes =
                access.is_some_and(|id| self.program.accesses[id.0 as usize].commutes_as.is_some());
            if commutes && buffer.claims.is_some() {
                // Other threads accumulate in this word too.
                let combined = |word: u32| {
                    self.effect(atomic, component, lane, Datum::defined(word.into())).new
                };
                buffer.update(target.location.offset, |word| {
                    combined(word).map_or(word, |new| new.bits as u32)
                });
                self.log.changes += u64::from(new != old);
                return old;
            }
        }
        self.write(target, size, new);
        old
    }
}
