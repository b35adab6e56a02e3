//! Operations over the values of a subgroup or a workgroup.

use smallvec::SmallVec;

use super::executor::Executor;
use crate::fault::FaultKind;
use crate::lanes::Lanes;
use crate::launch::Launch;
use crate::machine::{Log, Subgroup};
use crate::program::{
    Among, BallotQuery, Collective, CollectiveKind, Combine, Register, Scan, Site, Source, Typed,
    Value,
};
use crate::undefined::{Datum, Origin, Origins, Why};

/// Subgroups whose lanes are counted on from one to the next.
pub struct Group<'a> {
    pub launch: &'a Launch,
    pub log: &'a mut Log,
    pub origins: &'a mut Origins,
    pub subgroups: &'a mut [Subgroup],
    /// The step. Subgroups that are elsewhere take no part.
    pub site: Site,
}

impl Group<'_> {
    /// The number of invocations that it has room for.
    fn size(&self) -> usize {
        self.subgroups.len() * self.launch.subgroup_size
    }

    /// The subgroup and the lane of a member.
    #[inline]
    fn split(&self, member: usize) -> (usize, usize) {
        let lanes = self.launch.subgroup_size;
        (member >> lanes.trailing_zeros(), member & (lanes - 1))
    }

    /// The invocations that take part, in order.
    fn members(&self) -> SmallVec<[usize; 32]> {
        let mut members = SmallVec::new();
        for (index, subgroup) in self.subgroups.iter().enumerate() {
            if subgroup.flow.site == self.site {
                let first = index * self.launch.subgroup_size;
                members.extend(subgroup.flow.active.into_iter().map(|lane| first + lane));
            }
        }
        members
    }

    #[inline]
    fn get(&self, register: Register, member: usize) -> Datum {
        let (subgroup, lane) = self.split(member);
        self.subgroups[subgroup].registers.get(register, lane)
    }

    #[inline]
    fn set(&mut self, register: Register, member: usize, datum: Datum) {
        let (subgroup, lane) = self.split(member);
        self.subgroups[subgroup].registers.set(register, lane, datum);
    }

    fn undefined_behaviour(&mut self, member: usize, reason: &'static str) {
        let (subgroup, lane) = self.split(member);
        let agent = self.subgroups[subgroup].first.lane(lane);
        let kind = FaultKind::Behaviour { reason, operands: SmallVec::new() };
        self.log.fault(self.launch.index, self.site, agent, kind);
    }

    pub fn perform(&mut self, collective: &Collective) {
        let members = self.members();
        let Collective { result, value, .. } = *collective;
        match &collective.kind {
            CollectiveKind::Elect => {
                for &member in &members {
                    self.set(result.first, member, Datum::defined((member == members[0]).into()));
                }
            }
            CollectiveKind::Pick(source) => {
                for &member in &members {
                    self.pick(collective, *source, member, &members);
                }
            }
            CollectiveKind::Ballot { word_bits } => {
                let ballot = self.ballot(&members, |other| self.get(value.first, other));
                for &member in &members {
                    self.set_ballot(result, member, *word_bits, ballot);
                }
            }
            CollectiveKind::Partition => {
                for &member in &members {
                    let ballot = self.ballot(&members, |other| self.has_same(value, member, other));
                    self.set_ballot(result, member, 32, ballot);
                }
            }
            CollectiveKind::Combine(combine) => self.combine(collective, combine, &members),
        }
    }

    fn has_same(&self, value: Value, one: usize, other: usize) -> Datum {
        let mut same = Datum::defined(1);
        for register in value.registers() {
            let one = self.get(register, one);
            let other = self.get(register, other);
            same.bits &= u64::from(one.bits == other.bits);
            same.origin = same.origin.or(one.origin).or(other.origin);
        }
        same
    }

    fn ballot(&self, members: &[usize], vote: impl Fn(usize) -> Datum) -> (Lanes, Origin) {
        let mut ballot = Lanes::NONE;
        let mut origin = Origin::DEFINED;
        for &member in members {
            let vote = vote(member);
            ballot |= Lanes(u128::from(vote.bits).unbounded_shl(member as u32));
            origin = origin.or(vote.origin);
        }
        (ballot, origin)
    }

    fn set_ballot(
        &mut self,
        result: Value,
        member: usize,
        word_bits: u32,
        (ballot, origin): (Lanes, Origin),
    ) {
        for (register, word) in result.registers().zip(0..) {
            self.set(register, member, Datum { bits: ballot.word(word, word_bits), origin });
        }
    }

    fn pick(&mut self, collective: &Collective, source: Source, member: usize, members: &[usize]) {
        let selector = match source {
            Source::First => Datum::default(),
            Source::Uniform(register)
            | Source::Index(register)
            | Source::Xor(register)
            | Source::Up(register)
            | Source::Down(register)
            | Source::Quad(register)
            | Source::Rotate { delta: register, .. } => self.get(register, member),
        };
        if let Source::Uniform(register) = source
            && selector.bits != self.get(register, members[0]).bits
        {
            self.undefined_behaviour(member, "its invocations name different ones to read");
        }
        let own = member as u64;
        let chosen = match source {
            Source::First => Some(members[0] as u64),
            Source::Uniform(_) | Source::Index(_) => Some(selector.bits),
            Source::Xor(_) => Some(own ^ selector.bits),
            Source::Up(_) => own.checked_sub(selector.bits),
            Source::Down(_) => own.checked_add(selector.bits),
            Source::Quad(_) if selector.bits < 4 => Some(own & !3 | selector.bits),
            Source::Quad(_) => None,
            Source::Rotate { cluster, .. } => {
                let size = cluster.unwrap_or(self.size() as u64).max(1);
                Some(own - own % size + own.wrapping_add(selector.bits) % size)
            }
        };
        let chosen = match chosen.filter(|&chosen| chosen < self.size() as u64) {
            None => Err("the invocation that it reads is outside the group"),
            Some(chosen) if members.binary_search(&(chosen as usize)).is_ok() => {
                Ok(chosen as usize)
            }
            Some(_) => Err("the invocation that it reads is inactive"),
        };
        for (to, from) in collective.result.registers().zip(collective.value.registers()) {
            let mut datum = match chosen {
                Ok(chosen) => self.get(from, chosen),
                Err(reason) => {
                    let why = Why::Result { reason, operands: SmallVec::new() };
                    Datum { bits: 0, origin: self.origins.arise(self.site, why) }
                }
            };
            datum.origin = selector.origin.or(datum.origin);
            self.set(to, member, datum);
        }
    }

    /// A number below the group's size that a member shares with those that it is combined with.
    fn partition_of(&self, among: Among, member: usize) -> usize {
        match among {
            Among::All => 0,
            Among::Clusters(size) => member / size.max(1) as usize,
            Among::Partitions(ballot) => {
                let words = ballot.registers().map(|register| self.get(register, member).bits);
                Lanes::of_words(words, 32).lowest().unwrap_or(member).min(member)
            }
        }
    }

    fn combine(&mut self, collective: &Collective, combine: &Combine, members: &[usize]) {
        if let Among::Clusters(size) = combine.among
            && size > self.size().max(4) as u64
        {
            for &member in members {
                self.undefined_behaviour(member, "its cluster is larger than the subgroup");
            }
        }
        let mut totals: SmallVec<[Option<Datum>; 32]> = SmallVec::from_elem(None, self.size());
        for (to, from) in collective.result.registers().zip(collective.value.registers()) {
            totals.fill(None);
            for &member in members {
                let total = &mut totals[self.partition_of(combine.among, member)];
                let before = *total;
                let mut after = self.get(from, member);
                if let Some(before) = before {
                    (after.bits, _) = combine.operation.apply_component(&[before.bits, after.bits]);
                    after.origin = before.origin.or(after.origin);
                }
                *total = Some(after);
                let exclusive = before.unwrap_or(Datum::defined(combine.identity));
                self.set(
                    to,
                    member,
                    if combine.scan == Scan::Exclusive { exclusive } else { after },
                );
            }
            if combine.scan == Scan::Reduce {
                for &member in members {
                    let total = totals[self.partition_of(combine.among, member)];
                    self.set(to, member, total.unwrap_or_default());
                }
            }
        }
    }
}

impl Executor<'_> {
    pub fn collective(&mut self, collective: &Collective) {
        let site = self.subgroup.flow.site;
        let subgroups = std::slice::from_mut(self.subgroup);
        let origins = &mut self.shared.origins;
        Group { launch: self.launch, log: self.log, origins, subgroups, site }.perform(collective);
    }

    pub fn query_ballot(&mut self, result: Register, ballot: Typed, query: BallotQuery) {
        let size = self.launch.subgroup_size;
        for lane in self.active() {
            let words = ballot.value.registers().map(|register| self.get(register, lane).bits);
            let lanes = Lanes::of_words(words, ballot.scalar.width()) & Lanes::below(size);
            let mut origin = self.origin_of(ballot.value, lane);
            let counted = |end: usize| Ok((lanes & Lanes::below(end)).count());
            let answer = match query {
                BallotQuery::OwnBit => Ok(lanes.has(lane).into()),
                BallotQuery::Bit(index) => {
                    let index = self.get(index, lane);
                    origin = origin.or(index.origin);
                    if index.bits < size as u64 {
                        Ok(lanes.has(index.bits as usize).into())
                    } else {
                        Err("its index is outside the subgroup")
                    }
                }
                BallotQuery::Count(Scan::Reduce) => counted(size),
                BallotQuery::Count(Scan::Inclusive) => counted(lane + 1),
                BallotQuery::Count(Scan::Exclusive) => counted(lane),
                BallotQuery::Lowest => lanes.lowest().ok_or("no bit of its ballot is set"),
                BallotQuery::Highest => {
                    lanes.end().checked_sub(1).ok_or("no bit of its ballot is set")
                }
            };
            if let Err(reason) = answer {
                origin = origin.or(self.arise(Why::Result { reason, operands: SmallVec::new() }));
            }
            self.set(result, lane, Datum { bits: answer.unwrap_or(0) as u64, origin });
        }
    }
}
