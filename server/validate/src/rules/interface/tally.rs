//! How often an invocation may have passed some milestones when it comes to each, across calls.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Block, Cfg};

use super::milestones::{Body, Event, Milestone};
use crate::rules::prelude::*;

/// The counts that the paths to a point give: any of never, once and more often.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub never: bool,
    pub once: bool,
    pub more: bool,
}

impl Counts {
    const UNREACHED: Counts = Counts { never: false, once: false, more: false };
    pub const NEVER: Counts = Counts { never: true, once: false, more: false };
    const ONCE: Counts = Counts { never: false, once: true, more: false };

    fn is_reached(self) -> bool {
        self != Counts::UNREACHED
    }

    /// Whether some path has passed one.
    pub fn sometimes(self) -> bool {
        self.once || self.more
    }

    /// Whether every path has passed one.
    pub fn always(self) -> bool {
        self.sometimes() && !self.never
    }

    /// Where paths meet.
    fn or(self, other: Counts) -> Counts {
        Counts {
            never: self.never || other.never,
            once: self.once || other.once,
            more: self.more || other.more,
        }
    }

    /// Where one stretch of code follows another.
    fn then(self, next: Counts) -> Counts {
        Counts {
            never: self.never && next.never,
            once: (self.never && next.once) || (self.once && next.never),
            more: (self.once && next.once)
                || (self.more && next.is_reached())
                || (self.is_reached() && next.more),
        }
    }
}

/// The counts in all that an entry point reaches.
pub(super) struct Tally<'a> {
    /// Just before each milestone.
    pub before: Vec<(&'a Milestone, Counts)>,
    /// At each return of the entry point's own function.
    pub returns: Vec<(&'a Inst, Counts)>,
}

/// What the functions that are already counted add from their start to their return.
type Added = FxHashMap<Id, Counts>;

impl<'a> Tally<'a> {
    /// `bodies` has each function after those that it calls, so the entry point's own is the last.
    pub fn of(cx: &Cx<'a>, bodies: &[Body<'a>], counted: &[Event]) -> Checked<Tally<'a>> {
        let mut added = Added::default();
        let mut within_functions = Vec::new();
        for body in bodies {
            let tally = Tally::within(cx, body, counted, &added)?;
            let at_returns = tally.returns.iter().map(|&(_, counts)| counts);
            added.insert(body.id, at_returns.fold(Counts::UNREACHED, Counts::or));
            within_functions.push(tally);
        }
        let returns = within_functions.last().or_missing()?.returns.clone();
        let mut at_start = FxHashMap::from_iter([(bodies.last().or_missing()?.id, Counts::NEVER)]);
        let mut before = Vec::new();
        for (body, tally) in bodies.iter().zip(within_functions).rev() {
            let start = at_start.get(&body.id).copied().unwrap_or_default();
            for (milestone, since_start) in tally.before {
                let counts = start.then(since_start);
                if let Event::Call(callee) = milestone.event {
                    let known = at_start.entry(callee).or_default();
                    *known = known.or(counts);
                }
                before.push((milestone, counts));
            }
        }
        Ok(Tally { before, returns })
    }

    /// The milestones of one kind, each with the counts before it.
    pub fn at(&self, event: Event) -> impl Iterator<Item = (&'a Inst, Counts)> {
        let of_kind = self.before.iter().filter(move |(milestone, _)| milestone.event == event);
        of_kind.map(|&(milestone, counts)| (&milestone.inst, counts))
    }

    /// The counts in one function, from its start.
    fn within(
        cx: &Cx<'a>,
        body: &Body<'a>,
        counted: &[Event],
        added: &Added,
    ) -> Checked<Tally<'a>> {
        let cfg = body.function.cfg(cx.db());
        if !cfg.is_sound || cfg.blocks.is_empty() {
            return Err(Stop::Unknown);
        }
        // What each block adds, and what it has added before each of its milestones.
        let mut in_block = vec![Counts::NEVER; cfg.blocks.len()];
        let mut placed = Vec::new();
        for &milestone in &body.milestones {
            let block = cfg.block_at(milestone.inst.key()).or_poisoned()? as usize;
            placed.push((milestone, block, in_block[block]));
            let own = match milestone.event {
                // A callee that is not counted yet is recursive.
                Event::Call(callee) => *added.get(&callee).or_unknown()?,
                event if counted.contains(&event) => Counts::ONCE,
                _ => Counts::NEVER,
            };
            in_block[block] = in_block[block].then(own);
        }
        let at_label = spread(cx, cfg, &in_block);
        let mut tally = Tally { before: Vec::new(), returns: Vec::new() };
        for (milestone, block, since_label) in placed {
            tally.before.push((milestone, at_label[block].then(since_label)));
        }
        for (index, block) in cfg.blocks.iter().enumerate() {
            let Some(terminator) = &block.terminator else { continue };
            let counts = at_label[index].then(in_block[index]);
            if matches!(terminator.op(), Op::Return | Op::ReturnValue) && counts.is_reached() {
                tally.returns.push((terminator, counts));
            }
        }
        Ok(tally)
    }
}

/// The counts at the start of each block, given what each adds.
fn spread(cx: &Cx<'_>, cfg: &Cfg, in_block: &[Counts]) -> Vec<Counts> {
    let mut at_label = vec![Counts::UNREACHED; cfg.blocks.len()];
    at_label[0] = Counts::NEVER;
    let mut changed = vec![0];
    while let Some(block) = changed.pop() {
        let at_end = at_label[block].then(in_block[block]);
        let only = certain_target(cx, &cfg.blocks[block]).and_then(|label| cfg.block(label));
        for &next in cfg.successors.from(block as u32) {
            let known = &mut at_label[next as usize];
            if only.is_none_or(|only| only == next) && known.or(at_end) != *known {
                *known = known.or(at_end);
                changed.push(next as usize);
            }
        }
    }
    at_label
}

/// Where a branch on a constant goes.
fn certain_target(cx: &Cx<'_>, block: &Block) -> Option<Id> {
    let branch = block.terminator.as_ref().filter(|inst| inst.op() == Op::BranchConditional)?;
    let [condition, yes, no] = branch.args()?;
    match cx.def_of(condition)?.op() {
        Op::ConstantTrue => yes.id(),
        Op::ConstantFalse => no.id(),
        _ => None,
    }
}
