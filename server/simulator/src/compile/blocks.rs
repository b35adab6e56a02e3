//! The order in which a function's blocks run, which decides where lanes reconverge.
//!
//! Lanes that have parted wait at their blocks, and those at the earliest block go on. In this
//! order a block comes after all that lead to it, and a loop's blocks are together. So lanes meet
//! again at a merge block, and in a kernel at a post-dominator at the latest. Lanes that take a
//! back edge wait behind the loop's last block, which keeps a subgroup in one turn of each loop.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Cfg, Graph};

/// The reachable blocks of a function.
pub struct BlockOrder {
    /// The blocks, by their numbers in the graph.
    pub blocks: Vec<u32>,
    /// Each block's index in `blocks`.
    positions: Vec<usize>,
    /// For the header of a loop, by its position, the position of the loop's last block.
    loop_ends: Vec<Option<usize>>,
}

impl BlockOrder {
    pub fn new(cfg: &Cfg, is_structured: bool) -> BlockOrder {
        let mut blocks = if is_structured { by_constructs(cfg) } else { by_cycles(cfg) };
        blocks.retain(|&block| cfg.dominators.reaches(block));
        let mut positions = vec![usize::MAX; cfg.blocks.len()];
        for (position, &block) in blocks.iter().enumerate() {
            positions[block as usize] = position;
        }

        let mut loop_ends: Vec<Option<usize>> = vec![None; blocks.len()];
        for (position, &block) in blocks.iter().enumerate() {
            for &target in cfg.successors.from(block) {
                let header = positions[target as usize];
                if header <= position {
                    loop_ends[header] = Some(position);
                }
            }
        }
        // A loop reaches at least as far as each loop that starts in it.
        for header in (0..blocks.len()).rev() {
            let Some(mut end) = loop_ends[header] else { continue };
            let mut inner = header + 1;
            while inner <= end {
                let inner_end = loop_ends[inner].unwrap_or(inner);
                end = end.max(inner_end);
                inner = inner_end + 1;
            }
            loop_ends[header] = Some(end);
        }
        BlockOrder { blocks, positions, loop_ends }
    }

    pub fn position(&self, block: u32) -> usize {
        self.positions[block as usize]
    }

    /// The position of the last block of the loop whose header is at a position.
    pub fn loop_end(&self, header: usize) -> Option<usize> {
        self.loop_ends[header]
    }

    /// The rank of lanes that go from one position to another. Of two loops that end at one block,
    /// the inner turns first.
    pub fn rank(&self, from: usize, to: usize) -> u64 {
        match self.loop_ends[to] {
            Some(end) if to <= from => (end as u64) << 32 | (self.blocks.len() - to) as u64,
            _ => (to as u64) << 32,
        }
    }
}

fn reverse_postorder(graph: &Graph) -> Vec<u32> {
    let mut order = Vec::with_capacity(graph.nodes());
    graph.search(0, &mut vec![false; graph.nodes()], |_, _| (), |node| order.push(node));
    order.reverse();
    order
}

/// A search that goes to a header's merge block and continue target first puts them last.
fn by_constructs(cfg: &Cfg) -> Vec<u32> {
    let mut edges = Vec::new();
    for block in 0..cfg.blocks.len() as u32 {
        let stated = cfg.merge_of(block).into_iter().chain(cfg.continue_of(block));
        let targets = cfg.successors.from(block).iter().rev().copied();
        edges.extend(stated.chain(targets).map(|target| (block, target)));
    }
    reverse_postorder(&Graph::new(cfg.blocks.len(), edges.iter().copied()))
}

/// Puts the strongly connected components in order, and then the blocks of each in the same way,
/// without the edges back to its first block.
fn by_cycles(cfg: &Cfg) -> Vec<u32> {
    let mut order = Vec::new();
    let mut pending = vec![reverse_postorder(&cfg.successors)];
    while let Some(region) = pending.pop() {
        if let [only] = region[..] {
            order.push(only);
        } else {
            pending.extend(components(cfg, &region).into_iter().rev());
        }
    }
    order
}

/// The strongly connected components of some blocks, in order, by Kosaraju's method. The first
/// block reaches them all, and edges to it are left out. Each component starts with a block that is
/// entered from outside it.
fn components(cfg: &Cfg, region: &[u32]) -> Vec<Vec<u32>> {
    let nodes: FxHashMap<u32, u32> = region.iter().copied().zip(0..).skip(1).collect();
    let mut edges = Vec::new();
    for (&block, from) in region.iter().zip(0..) {
        let targets = cfg.successors.from(block).iter().rev();
        edges.extend(targets.filter_map(|target| Some((from, *nodes.get(target)?))));
    }
    let graph = Graph::new(region.len(), edges.iter().copied());
    let reversed = graph.reversed();
    let mut visited = vec![false; region.len()];
    let mut components = Vec::new();
    for root in reverse_postorder(&graph) {
        let mut component = Vec::new();
        reversed.search(
            root,
            &mut visited,
            |node, _| component.push(region[node as usize]),
            |_| (),
        );
        if !component.is_empty() {
            components.push(component);
        }
    }
    components
}
