//! Directed graphs. Nothing here recurses.

/// A directed graph over the nodes `0..len`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    /// For each node, and one past the last, where its edges start in `targets`.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

/// Makes a graph node by node, which needs no sorting of its edges.
pub struct GraphBuilder {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl GraphBuilder {
    /// A builder with room for so many nodes and edges.
    pub fn with_capacity(nodes: usize, edges: usize) -> GraphBuilder {
        GraphBuilder { starts: Vec::with_capacity(nodes + 1), targets: Vec::with_capacity(edges) }
    }

    /// Adds the next node.
    #[inline]
    pub fn add_node(&mut self) {
        self.starts.push(self.targets.len() as u32);
    }

    /// Adds an edge from the last node.
    #[inline]
    pub fn add_edge(&mut self, to: u32) {
        self.targets.push(to);
    }

    /// The graph.
    pub fn finish(mut self) -> Graph {
        self.starts.push(self.targets.len() as u32);
        Graph { starts: self.starts, targets: self.targets }
    }
}

impl Graph {
    /// The graph with these edges. Each node's edges keep their order.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Graph {
        // `for_each` is several times faster than `for` over the nested iterators that callers
        // pass.
        let mut starts = vec![0; nodes + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize + 1] += 1);
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut next_free = starts.clone();
        let mut targets = vec![0; starts[nodes] as usize];
        edges.for_each(|(from, to)| {
            targets[next_free[from as usize] as usize] = to;
            next_free[from as usize] += 1;
        });
        Graph { starts, targets }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a node's edges lead.
    #[inline]
    pub fn from(&self, node: u32) -> &[u32] {
        let start = self.starts[node as usize] as usize;
        let end = self.starts[node as usize + 1] as usize;
        &self.targets[start..end]
    }

    /// Every edge.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.nodes() as u32).flat_map(|from| self.from(from).iter().map(move |&to| (from, to)))
    }

    /// The graph with every edge turned round.
    pub fn reversed(&self) -> Graph {
        Graph::new(self.nodes(), self.edges().map(|(from, to)| (to, from)))
    }

    /// Searches depth first from `root`, through the nodes that `visited` does not mark yet, and
    /// marks them.
    ///
    /// `enter` gets each node with its parent, and `leave` gets it once all that it reaches has
    /// been entered.
    pub fn search(
        &self,
        root: u32,
        visited: &mut [bool],
        mut enter: impl FnMut(u32, u32),
        mut leave: impl FnMut(u32),
    ) {
        if visited[root as usize] {
            return;
        }
        visited[root as usize] = true;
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
