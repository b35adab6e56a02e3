//! The recent accesses to each place of a memory, against which a new one is checked for a race.
//!
//! A place keeps a few records. A new access drops those that it makes needless. If there is still
//! no room, it replaces the one that is nearest to itself, since the farthest is the likeliest to
//! race with a later access. Losing a record can hide a race, but cannot invent one.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::agent::{Agent, Geometry};
use crate::fault::{Conflict, Lack};
use crate::order::Knowledge;
use crate::program::{AccessId, AccessKind, Reach};

/// The records of a place: enough for a write and two reads.
const RECORDS: usize = 3;
/// Where each byte is a place, there are fewer, to bound the memory.
const RECORDS_OF_A_BYTE: usize = 2;

const EMPTY: u64 = 0;

fn records_per_place(granule: usize) -> usize {
    if granule == 1 { RECORDS_OF_A_BYTE } else { RECORDS }
}

/// The records of one memory.
pub struct Shadow {
    granule_bits: u32,
    records_per_place: usize,
    records: Vec<AtomicU64>,
}

impl Clone for Shadow {
    fn clone(&self) -> Shadow {
        let copy = |record: &AtomicU64| AtomicU64::new(record.load(Relaxed));
        Shadow { records: self.records.iter().map(copy).collect(), ..*self }
    }
}

/// An access that is being made.
pub struct Accessor<'a> {
    pub agent: Agent,
    pub access: AccessId,
    pub time: u32,
    pub known: &'a Knowledge,
    pub kinds: &'a [AccessKind],
    pub geometry: Geometry,
}

/// An access that was made.
#[derive(Clone, Copy)]
pub struct Record {
    pub agent: Agent,
    pub access: AccessId,
    stamp: u32,
}

/// A record is the agent in 32 bits, then the access from 1, then the stamp in the bits that are
/// left. A stamp that does not fit is cut to the highest, which any later barrier then orders.
#[inline]
fn stamp_bits(kinds: &[AccessKind]) -> u32 {
    (kinds.len() as u32).leading_zeros()
}

impl Record {
    #[inline]
    fn unpack(packed: u64, kinds: &[AccessKind]) -> Record {
        let stamp_bits = stamp_bits(kinds);
        let low = packed as u32;
        Record {
            agent: Agent((packed >> 32) as u32),
            access: AccessId((low >> stamp_bits) - 1),
            stamp: low & ((1 << stamp_bits) - 1),
        }
    }
}

impl Accessor<'_> {
    #[inline]
    fn packed(&self) -> u64 {
        let stamp_bits = stamp_bits(self.kinds);
        let stamp = self.time.min((1 << stamp_bits) - 1);
        u64::from(self.agent.0) << 32 | u64::from((self.access.0 + 1) << stamp_bits | stamp)
    }

    #[inline]
    fn kind(&self, access: AccessId) -> &AccessKind {
        &self.kinds[access.0 as usize]
    }
}

impl Shadow {
    /// The most bytes of records for one byte of memory.
    pub const GREATEST_COST: u64 = 8 * RECORDS_OF_A_BYTE as u64;

    /// The records for `size` bytes, in places of `granule` bytes, which is a power of two.
    pub fn new(size: usize, granule: usize) -> Shadow {
        let records_per_place = records_per_place(granule);
        // Zeroed pages cost nothing until they are touched.
        let zeros = vec![EMPTY; size.div_ceil(granule) * records_per_place];
        let records = zeros.into_iter().map(AtomicU64::new).collect();
        Shadow { granule_bits: granule.trailing_zeros(), records_per_place, records }
    }

    /// The bytes that [`Shadow::new`] takes.
    pub fn footprint(size: usize, granule: usize) -> usize {
        size.div_ceil(granule) * records_per_place(granule) * size_of::<u64>()
    }

    pub fn clear(&mut self) {
        for record in &mut self.records {
            *record.get_mut() = EMPTY;
        }
    }

    /// The packed records of some bytes. Zero stands for no record.
    pub fn records_of(&mut self, bytes: Range<usize>) -> &mut [AtomicU64] {
        let first = bytes.start >> self.granule_bits;
        let end = bytes.end.div_ceil(1 << self.granule_bits);
        &mut self.records[first * self.records_per_place..end * self.records_per_place]
    }

    /// A write of a byte that no later one has replaced.
    pub fn writer(&self, offset: usize, kinds: &[AccessKind]) -> Option<Record> {
        let start = (offset >> self.granule_bits) * self.records_per_place;
        let slots = self.records.get(start..start + self.records_per_place)?;
        let packed = slots.iter().map(|slot| slot.load(Relaxed)).filter(|&packed| packed != EMPTY);
        let mut records = packed.map(|packed| Record::unpack(packed, kinds));
        records.find(|record| kinds[record.access.0 as usize].writes)
    }

    /// Records an access to some bytes, and gives an earlier one that it races with: a read, if
    /// there is a choice, since two writes may be harmless.
    #[inline]
    pub fn visit(&self, offset: usize, size: usize, accessor: &Accessor) -> Option<Conflict> {
        let first = offset >> self.granule_bits;
        let last = (offset + size - 1) >> self.granule_bits;
        let mut found = None;
        for place in first..last + 1 {
            let start = place * self.records_per_place;
            visit_place(&self.records[start..start + self.records_per_place], accessor, &mut found);
        }
        found
    }
}

#[inline]
fn visit_place(records: &[AtomicU64], accessor: &Accessor, found: &mut Option<Conflict>) {
    let now = accessor.kind(accessor.access);
    let mut least_worth = u32::MAX;
    let mut replaced = &records[0];
    for slot in records {
        let packed = slot.load(Relaxed);
        let mut worth = 0;
        if packed != EMPTY {
            let record = Record::unpack(packed, accessor.kinds);
            let earlier = accessor.kind(record.access);
            let distance = accessor.geometry.distance(record.agent, accessor.agent);
            let happens_before =
                distance == Reach::Invocation || accessor.known.covers(record.agent, record.stamp);

            if (earlier.writes || now.writes)
                && distance != Reach::Invocation
                && let Some(lack) = lack(earlier, now, distance, happens_before)
                && (found.is_none() || !earlier.writes)
            {
                *found =
                    Some(Conflict { agent: record.agent, access: record.access, distance, lack });
            }

            if happens_before && stands_for(now, earlier) {
                slot.store(EMPTY, Relaxed);
            } else {
                worth = worth_of(earlier, now, distance);
            }
        }
        if worth < least_worth {
            least_worth = worth;
            replaced = slot;
        }
    }
    replaced.store(accessor.packed(), Relaxed);
}

/// Why two accesses by different invocations race, if they do. One of them writes.
#[inline]
fn lack(
    earlier: &AccessKind,
    now: &AccessKind,
    distance: Reach,
    happens_before: bool,
) -> Option<Lack> {
    if let (Some(one), Some(other)) = (earlier.atomic, now.atomic) {
        if one.min(other) >= distance {
            return None;
        }
        if !happens_before {
            return Some(Lack::AtomicScope);
        }
    }
    if !happens_before {
        return Some(Lack::Synchronization);
    }
    if !earlier.is_non_private || !now.is_non_private {
        return Some(Lack::NonPrivate);
    }
    let is_available = earlier.coherence >= distance;
    let is_visible = now.writes || now.coherence >= distance;
    if earlier.writes && !(is_available && is_visible) {
        return Some(Lack::Visibility);
    }
    None
}

/// Whether all that would race with `earlier` also races with `now`, which happens after it.
#[inline]
fn stands_for(now: &AccessKind, earlier: &AccessKind) -> bool {
    (now.writes || !earlier.writes) && now.atomic <= earlier.atomic
}

/// How much a record is worth keeping, from 1. One of another kind than the new access is the only
/// witness of its kind.
#[inline]
fn worth_of(earlier: &AccessKind, now: &AccessKind, distance: Reach) -> u32 {
    let is_other_kind = earlier.writes != now.writes || earlier.atomic != now.atomic;
    1 + distance as u32 + if is_other_kind { 4 } else { 0 }
}
