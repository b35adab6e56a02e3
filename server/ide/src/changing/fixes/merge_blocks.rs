//! The blocks of a function that could be the merge block of a header that lacks one.

use rustc_hash::FxHashSet;
use spvasm_semantics::Cfg;

/// What the search needs of a function's dominator tree. Each list is indexed by block.
pub struct MergeBlocks {
    /// The blocks that each block immediately dominates, in the order of the file.
    children: Vec<Vec<u32>>,
    /// The siblings in the tree from under which a branch leads to each block.
    reached_from: Vec<Vec<u32>>,
    /// The blocks that are a merge block or a continue target already.
    taken: FxHashSet<u32>,
}

impl MergeBlocks {
    /// It takes time that is linear in the function's blocks and branches.
    pub fn new(cfg: &Cfg) -> MergeBlocks {
        let mut children = vec![Vec::new(); cfg.blocks.len()];
        let mut taken = FxHashSet::default();
        for block in 0..cfg.blocks.len() as u32 {
            taken.extend(cfg.merge_of(block));
            taken.extend(cfg.continue_of(block));
            if let Some(parent) = cfg.dominators.parent(block)
                && parent != block
            {
                children[parent as usize].push(block);
            }
        }
        let reached_from = reached_from(cfg, &children);
        MergeBlocks { children, reached_from, taken }
    }

    /// The blocks that can be a header's merge block, in the order of the file.
    ///
    /// The header must be the immediate dominator of each, and no other construct may have taken
    /// it. Nor may one lead to another, as a case that falls through does: that would enter the
    /// construct after leaving it. If the header's branches meet again in some, only those are
    /// given.
    pub fn candidates(&self, header: u32) -> Vec<u32> {
        let mut free = self.children[header as usize].clone();
        free.retain(|child| !self.taken.contains(child));
        let sources = |child: &u32| &self.reached_from[*child as usize];
        let leading_to_another: FxHashSet<u32> = free.iter().flat_map(sources).copied().collect();
        free.retain(|child| !leading_to_another.contains(child));

        let is_join = |child: &u32| !sources(child).is_empty();
        if free.iter().any(is_join) {
            free.retain(is_join);
        }
        free
    }
}

fn reached_from(cfg: &Cfg, children: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let mut reached_from = vec![Vec::new(); children.len()];
    let mut depths = vec![0; children.len()];
    // The blocks from the root of the tree down to the one that is being read.
    let mut path = Vec::new();
    let mut pending = if children.is_empty() { Vec::new() } else { vec![0] };
    while let Some(block) = pending.pop() {
        path.truncate(depths[block as usize]);
        path.push(block);
        for &child in &children[block as usize] {
            depths[child as usize] = path.len();
            pending.push(child);
        }
        // A target's immediate dominator is on the path, so the next block there is its sibling.
        for &target in cfg.successors.from(block) {
            if let Some(&sibling) = path.get(depths[target as usize])
                && sibling != target
            {
                reached_from[target as usize].push(sibling);
            }
        }
    }
    reached_from
}
