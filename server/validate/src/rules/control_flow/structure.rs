//! A function's constructs, and how they nest.
//!
//! The specification defines a construct as a set of blocks. Listing those is quadratic in the
//! depth, so each block gets only its innermost construct, from one walk down the tree of
//! structural dominators.

use spvasm_semantics::{Branches, Dominators, Ending, Graph, GraphBuilder};

use super::flow::Flow;
use crate::rules::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConstructKind {
    Selection,
    Switch,
    Loop,
    Continue,
}

/// A construct, named by the block with the merge instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Construct {
    pub header: u32,
    pub kind: ConstructKind,
}

/// The constructs around a point of the function.
#[derive(Clone, Copy, Default)]
pub(super) struct Nest {
    pub innermost: Option<Construct>,
    /// The innermost loop or continue construct.
    pub looping: Option<Construct>,
    /// The header of the innermost switch, unless a loop lies in between.
    pub switch: Option<u32>,
    /// The header of the innermost loop whose continue construct is among them.
    pub continuing: Option<u32>,
    pub depth: u32,
}

impl Nest {
    fn enter(self, header: u32, kind: ConstructKind) -> Nest {
        let innermost = Some(Construct { header, kind });
        let nest = Nest { innermost, depth: self.depth + 1, ..self };
        match kind {
            ConstructKind::Selection => nest,
            ConstructKind::Switch => Nest { switch: Some(header), ..nest },
            ConstructKind::Loop => Nest { looping: innermost, switch: None, ..nest },
            ConstructKind::Continue => {
                Nest { looping: innermost, switch: None, continuing: Some(header), ..nest }
            }
        }
    }
}

/// What a header's merge instruction states.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub kind: ConstructKind,
    pub merge: u32,
    pub continue_target: Option<u32>,
}

impl Header {
    #[inline]
    fn of(ending: Ending) -> Option<Header> {
        let merge = ending.merge_block?;
        let kind = if ending.continue_target.is_some() {
            ConstructKind::Loop
        } else if ending.terminator == Some(Op::Switch) {
            ConstructKind::Switch
        } else {
            ConstructKind::Selection
        };
        Some(Header { kind, merge, continue_target: ending.continue_target })
    }

    /// The merge block, and a loop's continue target.
    pub fn named_blocks(self) -> impl Iterator<Item = u32> {
        [self.merge].into_iter().chain(self.continue_target)
    }
}

/// A function's branches, with an edge from each header to its merge block and continue target.
fn structural_graph(branches: &Branches) -> Graph {
    let count = branches.block_count();
    let mut graph = GraphBuilder::with_capacity(count, count * 2);
    for block in 0..count as u32 {
        graph.add_node();
        if let Some(header) = Header::of(branches.ending(block)) {
            graph.add_edge(header.merge);
            if let Some(target) = header.continue_target {
                graph.add_edge(target);
            }
        }
        for &target in branches.successors.from(block) {
            graph.add_edge(target);
        }
    }
    graph.finish()
}

/// A function with its merge and continue edges. Its graph is sound.
pub(super) struct Structure<'c, 'a> {
    pub flow: Flow<'c, 'a>,
    pub graph: Graph,
    pub dominators: Dominators,
    /// For each loop header, its back-edge block.
    pub back_edge_blocks: Vec<Option<u32>>,
    /// Many blocks share a nest, so each has only an index into `nests`.
    nest_indexes: Vec<u32>,
    nests: Vec<Nest>,
}

impl<'c, 'a> Structure<'c, 'a> {
    pub fn new(flow: Flow<'c, 'a>) -> Self {
        let graph = structural_graph(flow.branches);
        let dominators = Dominators::new(&graph, &graph.reversed(), 0);
        Structure {
            flow,
            back_edge_blocks: vec![None; graph.nodes()],
            nest_indexes: vec![0; graph.nodes()],
            nests: vec![Nest::default()],
            graph,
            dominators,
        }
    }

    #[inline]
    pub fn header(&self, block: u32) -> Option<Header> {
        Header::of(self.flow.branches.ending(block))
    }

    /// Whether a block is the header of a construct of this kind.
    #[inline]
    pub fn heads(&self, block: u32, kind: ConstructKind) -> bool {
        self.header(block).is_some_and(|header| header.kind == kind)
    }

    pub fn name(&self, block: u32) -> String {
        self.flow.name(block)
    }

    pub fn label(&self, block: u32) -> Place {
        self.flow.label(block)
    }

    pub fn describe(&self, construct: Construct) -> String {
        let noun = match construct.kind {
            ConstructKind::Selection => "selection",
            ConstructKind::Switch => "switch",
            ConstructKind::Loop => "loop",
            ConstructKind::Continue => "continue construct of the loop",
        };
        format!("the {noun} {}", self.name(construct.header))
    }

    /// An error on a branch, with both its blocks as related places.
    pub fn branch_error(&self, code: Code, from: u32, to: u32, message: String) -> Draft<'c, 'a> {
        let error = self.flow.cx.error(code, self.flow.edge(from, to), message);
        error.related(self.label(from), "from this block").related(self.label(to), "to this block")
    }

    /// The constructs around a block, without the one that it heads.
    #[inline]
    pub fn around(&self, block: u32) -> &Nest {
        &self.nests[self.nest_indexes[block as usize] as usize]
    }

    /// The constructs around a block's own branch.
    #[inline]
    pub fn inside(&self, block: u32) -> Nest {
        let nest = *self.around(block);
        self.header(block).map_or(nest, |header| nest.enter(block, header.kind))
    }

    /// The constructs around a block, if they are not those around its immediate dominator.
    #[inline]
    fn new_nest(&self, block: u32, dominator: u32) -> Option<Nest> {
        let outer = self.around(dominator);
        let entered = match self.header(dominator) {
            Some(header) if header.merge == block => None,
            Some(header) if header.continue_target == Some(block) => {
                Some(outer.enter(dominator, ConstructKind::Continue))
            }
            Some(header) => Some(outer.enter(dominator, header.kind)),
            None => None,
        };
        if self.flow.branches.ending(block).continue_target != Some(block) {
            return entered;
        }
        let mut nest = entered.unwrap_or(*outer);
        nest.depth += departures::SINGLE_BLOCK_LOOP_DEPTH;
        Some(nest)
    }

    /// Finds the constructs around each block, and checks their depth against the limit.
    pub fn find_nests(&mut self) -> Checked {
        let cx = self.flow.cx;
        let limit = cx.options.limits.control_flow_nesting_depth;
        for &block in &self.dominators.order()[1..] {
            let dominator = self.dominators.parent(block).or_missing()?;
            let Some(nest) = self.new_nest(block, dominator) else {
                self.nest_indexes[block as usize] = self.nest_indexes[dominator as usize];
                continue;
            };
            if nest.depth > limit {
                let message = format!("constructs nest deeper here than the limit of {limit}");
                return cx.error(code::LIMIT, self.label(block), message).emit_and_stop();
            }
            self.nest_indexes[block as usize] = self.nests.len() as u32;
            self.nests.push(nest);
        }
        Ok(())
    }
}
