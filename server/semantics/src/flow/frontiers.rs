//! Dominance frontiers. Those of the reversed graph are control dependences.

use super::dominators::Dominators;
use super::graph::Graph;

/// Frontiers can grow with the square of the blocks. This many entries for each edge are allowed.
const ENTRIES_PER_EDGE: usize = 16;
const ENTRIES_IN_ANY_CASE: usize = 1 << 16;

/// For each node, the nodes where its dominance ends. `None` if there are too many.
pub(crate) fn frontiers(predecessors: &Graph, dominators: &Dominators) -> Option<Graph> {
    let mut allowed = ENTRIES_IN_ANY_CASE;
    let mut entries = Vec::new();
    let mut last_entry = vec![None; predecessors.nodes()];
    for &join in dominators.order() {
        let above = dominators.parent(join);
        for &predecessor in predecessors.from(join) {
            if !dominators.reaches(predecessor) {
                continue;
            }
            allowed += ENTRIES_PER_EDGE;
            let mut next = Some(predecessor);
            while let Some(node) = next
                && next != above
                && last_entry[node as usize] != Some(join)
            {
                last_entry[node as usize] = Some(join);
                entries.push((node, join));
                next = dominators.parent(node);
            }
            if entries.len() > allowed {
                return None;
            }
        }
    }
    Some(Graph::new(predecessors.nodes(), entries.iter().copied()))
}
