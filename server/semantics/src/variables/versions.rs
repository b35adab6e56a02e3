//! Static single assignment for a function's variables: which write reaches each access.

use rustc_hash::FxHashMap;

use super::accesses::{Access, Home, Kind, Variable, summaries};
use crate::db::Db;
use crate::db::inputs::Function;
use crate::flow::frontiers::frontiers;
use crate::flow::{Cfg, Graph};
use crate::inst::Key;
use crate::names::Id;

/// The most accesses and blocks of a function whose variables are followed. An edit to an access
/// links them all again, so this bounds its cost.
const MOST_ITEMS: usize = 100_000;

/// Merges can grow with the variables times the blocks. Placing them may take this many steps for
/// each access and block.
const STEPS_PER_ITEM: usize = 32;
const STEPS_IN_ANY_CASE: usize = 1 << 16;

/// How many of a variable's changes [`Versions::at`] passes before it gives up.
const MOST_CHANGES_PASSED: usize = 4_096;

/// One state of a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Version {
    /// As the function finds it.
    Initial,
    /// After the access with this index.
    Written(u32),
    /// At the merge with this index.
    Merged(u32),
}

/// An access in a block that can be reached.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Linked {
    pub access: Access,
    /// An index into [`Versions::variables`].
    pub variable: u32,
    pub block: u32,
    pub before: Version,
}

/// Where different versions of a variable meet, as at an `OpPhi`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Merge {
    pub variable: u32,
    pub block: u32,
    pub inputs: Vec<Version>,
}

/// A variable with what the whole function does to it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Followed {
    pub variable: Variable,
    /// If so, it has no versions but the initial one, and those say nothing.
    pub escapes: bool,
    /// Whether the function reads it or passes it on.
    pub is_read: bool,
    /// Its versions, in a pre-order of the dominator tree.
    pub changes: Vec<Version>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Versions {
    pub variables: Vec<Followed>,
    /// In the order of the file.
    pub accesses: Vec<Linked>,
    /// In the order of their blocks.
    pub merges: Vec<Merge>,
    indexes: FxHashMap<Id, u32>,
    /// Each block's number in that pre-order.
    ranks: Vec<u32>,
}

impl Versions {
    /// `None` if the function's graph is not sound, or is too large or too tangled.
    pub fn new(db: &dyn Db, function: Function) -> Option<Versions> {
        let cfg = function.cfg(db);
        if !cfg.is_sound || cfg.blocks.is_empty() {
            return None;
        }
        let mut items = cfg.blocks.len();
        for summary in summaries(db, function) {
            items += summary.accesses.len();
            if items > MOST_ITEMS {
                return None;
            }
        }
        let mut versions = Versions::default();
        versions.accesses.reserve_exact(items - cfg.blocks.len());
        versions.gather(db, function, cfg);
        versions.place_merges(cfg)?;
        versions.link(cfg);
        Some(versions)
    }

    fn gather(&mut self, db: &dyn Db, function: Function, cfg: &Cfg) {
        for summary in summaries(db, function) {
            for &variable in &summary.variables {
                self.indexes.entry(variable.id).or_insert_with(|| {
                    let changes = Vec::new();
                    self.variables.push(Followed {
                        variable,
                        escapes: false,
                        is_read: false,
                        changes,
                    });
                    self.variables.len() as u32 - 1
                });
            }
            for access in &summary.accesses {
                let Some(block) = cfg.block_at(access.inst.key()) else { continue };
                if !cfg.dominators.reaches(block) {
                    continue;
                }
                let variable = self.indexes[&access.variable];
                let followed = &mut self.variables[variable as usize];
                followed.escapes |= access.kind == Kind::Escape;
                followed.is_read |= matches!(access.kind, Kind::Read | Kind::Passed(_));
                let before = Version::Initial;
                self.accesses.push(Linked { access: access.clone(), variable, block, before });
            }
        }
    }

    /// Whether an access makes a new version.
    fn changes(&self, linked: &Linked) -> bool {
        linked.access.kind != Kind::Read && !self.variables[linked.variable as usize].escapes
    }

    /// For each variable whose value can pass from one block to another, the blocks that change it.
    fn changing_blocks(&self) -> Graph {
        let outlives = |it: &Followed| it.variable.home != Home::Function;
        let mut crosses: Vec<bool> = self.variables.iter().map(outlives).collect();
        let mut last_replaced_in = vec![None; self.variables.len()];
        for linked in &self.accesses {
            let index = linked.variable as usize;
            let Access { part, kind, .. } = linked.access;
            let is_whole =
                part.is_exact && part.span.count == self.variables[index].variable.scalars;
            if is_whole && matches!(kind, Kind::Write | Kind::WriteConstant) {
                last_replaced_in[index] = Some(linked.block);
            }
            crosses[index] |= last_replaced_in[index] != Some(linked.block);
        }
        let changes = self.accesses.iter().filter(|linked| self.changes(linked));
        let crossing = changes.filter(|linked| crosses[linked.variable as usize]);
        Graph::new(self.variables.len(), crossing.map(|linked| (linked.variable, linked.block)))
    }

    /// Puts a merge in the iterated dominance frontier of each variable's changes.
    fn place_merges(&mut self, cfg: &Cfg) -> Option<()> {
        let changing = self.changing_blocks();
        let frontiers = frontiers(&cfg.predecessors, &cfg.dominators)?;
        let items = self.accesses.len() + cfg.blocks.len();
        let mut steps_left = STEPS_IN_ANY_CASE + STEPS_PER_ITEM * items;
        let mut last_merged = vec![None; cfg.blocks.len()];
        let mut pending = Vec::new();
        for variable in 0..changing.nodes() as u32 {
            pending.extend(changing.from(variable));
            pending.dedup();
            while let Some(changed) = pending.pop() {
                for &block in frontiers.from(changed) {
                    steps_left = steps_left.checked_sub(1)?;
                    if last_merged[block as usize] == Some(variable) {
                        continue;
                    }
                    steps_left = steps_left.checked_sub(cfg.predecessors.from(block).len())?;
                    last_merged[block as usize] = Some(variable);
                    self.merges.push(Merge { variable, block, inputs: Vec::new() });
                    pending.push(block);
                }
            }
        }
        self.merges.sort_by_key(|merge| merge.block);
        Some(())
    }

    /// Walks down the dominator tree, with a stack of versions for each variable.
    fn link(&mut self, cfg: &Cfg) {
        let count = cfg.blocks.len();
        let merges = Graph::new(count, self.merges.iter().map(|it| it.block).zip(0..));
        let accesses = Graph::new(count, self.accesses.iter().map(|it| it.block).zip(0..));
        let mut stacks = Stacks { cfg, stacks: vec![Vec::new(); self.variables.len()] };
        self.ranks = vec![0; count];
        for (block, rank) in pre_order(cfg).into_iter().zip(0..) {
            self.ranks[block as usize] = rank;
            for &index in merges.from(block) {
                let variable = self.merges[index as usize].variable;
                stacks.push(variable, block, Version::Merged(index));
                self.variables[variable as usize].changes.push(Version::Merged(index));
            }
            for &index in accesses.from(block) {
                let variable = self.accesses[index as usize].variable;
                self.accesses[index as usize].before = stacks.current(variable, block);
                if self.changes(&self.accesses[index as usize]) {
                    stacks.push(variable, block, Version::Written(index));
                    self.variables[variable as usize].changes.push(Version::Written(index));
                }
            }
            for &successor in cfg.successors.from(block) {
                for &index in merges.from(successor) {
                    let merge = &mut self.merges[index as usize];
                    merge.inputs.push(stacks.current(merge.variable, block));
                }
            }
        }
    }

    /// The index of a variable that the function accesses.
    pub fn index_of(&self, variable: Id) -> Option<u32> {
        self.indexes.get(&variable).copied()
    }

    /// The accesses of one instruction.
    pub fn accesses_at(&self, key: Key) -> impl Iterator<Item = &Linked> {
        let first = self.accesses.partition_point(|it| it.access.inst.key() < key);
        self.accesses[first..].iter().take_while(move |it| it.access.inst.key() == key)
    }

    /// The block in which a version begins.
    pub fn block_of(&self, version: Version) -> u32 {
        self.start_of(version).0
    }

    fn start_of(&self, version: Version) -> (u32, Key) {
        match version {
            Version::Initial => (0, Key::default()),
            Version::Merged(index) => (self.merges[index as usize].block, Key::default()),
            Version::Written(index) => {
                let linked = &self.accesses[index as usize];
                (linked.block, linked.access.inst.key())
            }
        }
    }

    /// The version of a parameter or a global variable just before an instruction of a block.
    pub fn at(&self, cfg: &Cfg, variable: u32, block: u32, key: Key) -> Option<Version> {
        let changes = &self.variables[variable as usize].changes;
        let position = (self.ranks[block as usize], key);
        let earlier = changes.partition_point(|&version| {
            let (block, key) = self.start_of(version);
            (self.ranks[block as usize], key) < position
        });
        for &version in changes[..earlier].iter().rev().take(MOST_CHANGES_PASSED) {
            if cfg.dominators.dominates(self.block_of(version), block) {
                return Some(version);
            }
        }
        if earlier <= MOST_CHANGES_PASSED { Some(Version::Initial) } else { None }
    }
}

/// For each variable, the versions on the way down the dominator tree, with their blocks.
struct Stacks<'a> {
    cfg: &'a Cfg,
    stacks: Vec<Vec<(u32, Version)>>,
}

impl Stacks<'_> {
    fn current(&mut self, variable: u32, block: u32) -> Version {
        let stack = &mut self.stacks[variable as usize];
        while let Some(&(start, version)) = stack.last() {
            if self.cfg.dominators.dominates(start, block) {
                return version;
            }
            stack.pop();
        }
        Version::Initial
    }

    fn push(&mut self, variable: u32, block: u32, version: Version) {
        self.stacks[variable as usize].push((block, version));
    }
}

fn pre_order(cfg: &Cfg) -> Vec<u32> {
    let count = cfg.blocks.len();
    let edges = (0..count as u32).filter_map(|block| Some((cfg.dominators.parent(block)?, block)));
    let mut order = Vec::with_capacity(count);
    Graph::new(count, edges).search(
        0,
        &mut vec![false; count],
        |block, _| order.push(block),
        |_| (),
    );
    order
}

/// Kept only for the functions whose code is followed, since it is as large as their accesses.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn versions(db: &dyn Db, function: Function) -> Option<Versions> {
    Versions::new(db, function)
}
