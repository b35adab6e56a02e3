//! Dominators, by the Semi-NCA method, which stays near linear where many branches lead to one
//! block.

use super::graph::Graph;

const NONE: u32 = u32::MAX;

/// The dominator tree of the nodes that a root reaches.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dominators {
    parents: Vec<u32>,
    subtrees: Vec<Subtree>,
    order: Vec<u32>,
}

/// The numbers that a node and those below it get in a pre-order walk of the dominator tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Subtree {
    /// The node's own, or [`NONE`] if the root does not reach it.
    first: u32,
    size: u32,
}

/// The tree of a depth-first search. A node's *rank* is its place in the order of that search.
struct SearchTree {
    /// The nodes by rank.
    order: Vec<u32>,
    /// The rank of each node, or [`NONE`].
    ranks: Vec<u32>,
    /// By rank, the rank of the parent.
    parents: Vec<u32>,
}

impl SearchTree {
    fn new(successors: &Graph, root: u32) -> SearchTree {
        let nodes = successors.nodes();
        let mut tree = SearchTree {
            order: Vec::with_capacity(nodes),
            ranks: vec![NONE; nodes],
            parents: Vec::with_capacity(nodes),
        };
        let enter = |node: u32, parent: u32| {
            tree.ranks[node as usize] = tree.order.len() as u32;
            tree.order.push(node);
            tree.parents.push(tree.ranks[parent as usize]);
        };
        successors.search(root, &mut vec![false; nodes], enter, |_| ());
        tree
    }

    /// By rank, the rank of the semidominator.
    fn semidominators(&self, predecessors: &Graph) -> Vec<u32> {
        let count = self.order.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        // For each finished node, the least semidominator on the way up to its `ancestors` entry.
        let mut least = semi.clone();
        let mut ancestors = self.parents.clone();
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for &predecessor in predecessors.from(self.order[node]) {
                let from = self.ranks[predecessor as usize];
                if from == NONE {
                    continue;
                }
                if from as usize <= node {
                    semi[node] = semi[node].min(from);
                    continue;
                }
                // Compress the path through the finished nodes above `from`.
                let mut top = from as usize;
                while ancestors[top] as usize > node {
                    path.push(top);
                    top = ancestors[top] as usize;
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[top]);
                    ancestors[below] = ancestors[top];
                    top = below;
                }
                semi[node] = semi[node].min(least[from as usize]);
            }
            least[node] = semi[node];
        }
        semi
    }

    /// By rank, the rank of the immediate dominator: the nearest ancestor not below the
    /// semidominator.
    fn immediate_dominators(&self, predecessors: &Graph) -> Vec<u32> {
        let semi = self.semidominators(predecessors);
        let mut dominators = self.parents.clone();
        for node in 1..dominators.len() {
            while dominators[node] > semi[node] {
                dominators[node] = dominators[dominators[node] as usize];
            }
        }
        dominators
    }
}

impl Dominators {
    /// The dominators of a graph, whose edges are given both ways.
    pub fn new(successors: &Graph, predecessors: &Graph, root: u32) -> Dominators {
        let search = SearchTree::new(successors, root);
        let dominators = search.immediate_dominators(predecessors);
        let order = search.order;

        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[dominators[rank] as usize] += sizes[rank];
        }
        let mut parents = vec![NONE; successors.nodes()];
        let mut subtrees = vec![Subtree { first: NONE, size: 0 }; successors.nodes()];
        subtrees[root as usize] = Subtree { first: 0, size: sizes[0] };
        // By rank, the number that its next child in the dominator tree gets.
        let mut next_child = vec![1; order.len()];
        for rank in 1..order.len() {
            let dominator = dominators[rank] as usize;
            let first = next_child[dominator];
            next_child[dominator] += sizes[rank];
            next_child[rank] = first + 1;
            subtrees[order[rank] as usize] = Subtree { first, size: sizes[rank] };
            parents[order[rank] as usize] = order[dominator];
        }
        Dominators { parents, subtrees, order }
    }

    /// Whether the root reaches a node.
    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.subtrees[node as usize].first != NONE
    }

    /// Whether every path from the root to `node` passes `over`. It is false unless the root
    /// reaches both.
    #[inline]
    pub fn dominates(&self, over: u32, node: u32) -> bool {
        let subtree = self.subtrees[over as usize];
        let number = self.subtrees[node as usize].first;
        number != NONE && number >= subtree.first && number - subtree.first < subtree.size
    }

    /// A node's immediate dominator.
    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(self.parents[node as usize]).filter(|&parent| parent != NONE)
    }

    /// The nodes that the root reaches, each after its dominators.
    pub fn order(&self) -> &[u32] {
        &self.order
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Dominators, Graph, NONE};

    const NODES: u32 = 12;

    fn reached_without(graph: &Graph, blocked: u32) -> Vec<u32> {
        let mut visited: Vec<bool> = (0..NODES).map(|node| node == blocked).collect();
        let mut reached = Vec::new();
        graph.search(0, &mut visited, |node, _| reached.push(node), |_| ());
        reached
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]
        #[test]
        fn a_dominator_is_a_node_without_which_there_is_no_path(
            edges in prop::collection::vec((0..NODES, 0..NODES), 0..30),
        ) {
            let graph = Graph::new(NODES as usize, edges.iter().copied());
            let dominators = Dominators::new(&graph, &graph.reversed(), 0);
            let reachable = reached_without(&graph, NONE);
            for over in 0..NODES {
                let bypassing = reached_without(&graph, over);
                for node in 0..NODES {
                    let expected = reachable.contains(&node) && !bypassing.contains(&node);
                    assert_eq!(dominators.dominates(over, node), expected, "{over} over {node}");
                }
            }
        }
    }
}
