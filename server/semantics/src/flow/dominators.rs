//! Directed graphs and their dominators. Nothing here recurses.

const NONE: u32 = u32::MAX;

/// A directed graph over the nodes `0..len`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// The graph with these edges. Each node's edges keep their order.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Graph {
        let mut starts = vec![0; nodes + 2];
        edges.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut targets = vec![0; starts[nodes + 1] as usize];
        edges.for_each(|(from, to)| {
            let next = &mut starts[from as usize + 1];
            targets[*next as usize] = to;
            *next += 1;
        });
        starts.pop();
        Graph { starts, targets }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a node's edges lead.
    #[inline]
    pub fn from(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Every edge.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.nodes() as u32).flat_map(|from| self.from(from).iter().map(move |&to| (from, to)))
    }

    /// The graph with every edge turned round.
    pub fn reversed(&self) -> Graph {
        Graph::new(self.nodes(), self.edges().map(|(from, to)| (to, from)))
    }

    /// Searches depth first from `root`, through the nodes that `visited` does not mark yet, and marks them.
    ///
    /// `enter` gets each node with its parent, and `leave` gets it once all that it reaches has been entered.
    pub fn search(
        &self,
        root: u32,
        visited: &mut [bool],
        mut enter: impl FnMut(u32, u32),
        mut leave: impl FnMut(u32),
    ) {
        if std::mem::replace(&mut visited[root as usize], true) {
            return;
        }
        enter(root, root);
        let mut path = vec![(root, self.from(root).iter())];
        while let Some((node, edges)) = path.last_mut() {
            if let Some(&next) = edges.find(|&&next| !visited[next as usize]) {
                visited[next as usize] = true;
                enter(next, *node);
                path.push((next, self.from(next).iter()));
            } else {
                leave(*node);
                path.pop();
            }
        }
    }
}

/// The dominator tree of the nodes that a root reaches.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dominators {
    parents: Vec<u32>,
    /// Each node's number in a walk of the tree, and the size of its subtree.
    intervals: Vec<(u32, u32)>,
    order: Vec<u32>,
}

impl Dominators {
    /// Computes them by the Semi-NCA method, which stays near linear where many branches lead to one block.
    pub fn new(successors: &Graph, predecessors: &Graph, root: u32) -> Dominators {
        let nodes = successors.nodes();
        let mut number = vec![NONE; nodes];
        let mut order = Vec::with_capacity(nodes);
        let mut parent = Vec::with_capacity(nodes);
        let enter = |node: u32, from: u32| {
            number[node as usize] = order.len() as u32;
            order.push(node);
            parent.push(number[from as usize]);
        };
        successors.search(root, &mut vec![false; nodes], enter, |_| ());

        // From here on, nodes are their numbers in the search.
        let count = order.len();
        let mut semi: Vec<u32> = (0..count as u32).collect();
        let mut best = semi.clone();
        let mut ancestor = parent.clone();
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for from in predecessors
                .from(order[node])
                .iter()
                .map(|&from| number[from as usize])
                .filter(|&from| from != NONE)
            {
                let mut top = from as usize;
                while top > node && ancestor[top] as usize > node {
                    path.push(top);
                    top = ancestor[top] as usize;
                }
                while let Some(below) = path.pop() {
                    (best[below], ancestor[below]) = (best[below].min(best[top]), ancestor[top]);
                    top = below;
                }
                semi[node] =
                    semi[node].min(if from as usize > node { best[from as usize] } else { from });
            }
            best[node] = semi[node];
        }
        for node in 1..count {
            while parent[node] > semi[node] {
                parent[node] = parent[parent[node] as usize];
            }
        }

        let mut size = vec![1; count];
        (1..count).rev().for_each(|node| size[parent[node] as usize] += size[node]);
        let mut parents = vec![NONE; nodes];
        let mut intervals = vec![(NONE, 0); nodes];
        let mut next = vec![1; count];
        intervals[root as usize] = (0, size[0]);
        for node in 1..count {
            let start = next[parent[node] as usize];
            next[parent[node] as usize] += size[node];
            next[node] = start + 1;
            intervals[order[node] as usize] = (start, size[node]);
            parents[order[node] as usize] = order[parent[node] as usize];
        }
        Dominators { parents, intervals, order }
    }

    /// Whether the root reaches a node.
    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.intervals[node as usize].0 != NONE
    }

    /// Whether every path from the root to `node` passes `over`. It is false unless the root reaches both.
    #[inline]
    pub fn dominates(&self, over: u32, node: u32) -> bool {
        let (start, size) = self.intervals[over as usize];
        let (at, _) = self.intervals[node as usize];
        at != NONE && at >= start && at - start < size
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
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn a_dominator_is_a_node_without_which_there_is_no_path(edges in proptest::collection::vec((0..12u32, 0..12u32), 0..30)) {
        let graph = Graph::new(12, edges.iter().copied());
        let dominators = Dominators::new(&graph, &graph.reversed(), 0);
        let reached_without = |blocked: u32| {
            let mut visited = (0..12).map(|node| node == blocked).collect::<Vec<_>>();
            let mut reached = Vec::new();
            graph.search(0, &mut visited, |node, _| reached.push(node), |_| ());
            reached
        };
        for (over, node) in (0..12).flat_map(|over| (0..12).map(move |node| (over, node))) {
            let expected = reached_without(NONE).contains(&node) && !reached_without(over).contains(&node);
            assert_eq!(dominators.dominates(over, node), expected, "{over} over {node}");
        }
    }
}
