//! A function's constructs, and how they nest.
//!
//! The specification defines a construct as a set of blocks. Listing those is quadratic in the
//! depth, so each block gets only its innermost construct, from one walk down the tree of
//! structural dominators.

use spvasm_semantics::{Cfg, Dominators, Graph};

use super::graph::{block_name, edge_place};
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
        let (looping, switch) = match kind {
            ConstructKind::Selection => (self.looping, self.switch),
            ConstructKind::Switch => (self.looping, Some(header)),
            ConstructKind::Loop | ConstructKind::Continue => (innermost, None),
        };
        let continuing =
            if kind == ConstructKind::Continue { Some(header) } else { self.continuing };
        Nest { innermost, looping, switch, continuing, depth: self.depth + 1 }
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
    /// The merge block, and a loop's continue target.
    pub fn named_blocks(self) -> impl Iterator<Item = u32> {
        [self.merge].into_iter().chain(self.continue_target)
    }
}

/// The positions of the operands of a merge instruction.
pub(super) const MERGE_BLOCK: usize = 0;
pub(super) const CONTINUE_TARGET: usize = 1;

/// A function with its merge and continue edges.
pub(super) struct Structure<'c, 'a> {
    pub cx: &'c Cx<'a>,
    pub cfg: &'a Cfg,
    pub headers: Vec<Option<Header>>,
    pub graph: Graph,
    pub dominators: Dominators,
    /// For each block, the constructs around it, without the one that it heads.
    pub nests: Vec<Nest>,
    /// For each loop header, its back-edge block.
    pub back_edge_blocks: Vec<Option<u32>>,
}

impl<'c, 'a> Structure<'c, 'a> {
    pub fn new(cx: &'c Cx<'a>, cfg: &'a Cfg) -> Self {
        let blocks = 0..cfg.blocks.len() as u32;
        let header = |at: u32| {
            let merge = cfg.merge_of(at)?;
            let block = &cfg.blocks[at as usize];
            let is_switch = block.terminator.as_ref()?.op() == Op::Switch;
            let kind = if block.is_loop() {
                ConstructKind::Loop
            } else if is_switch {
                ConstructKind::Switch
            } else {
                ConstructKind::Selection
            };
            Some(Header { kind, merge, continue_target: cfg.continue_of(at) })
        };
        let headers: Vec<_> = blocks.clone().map(header).collect();
        let mut stated = Vec::new();
        for (at, header) in blocks.zip(&headers) {
            let Some(header) = header else { continue };
            stated.extend(header.named_blocks().map(|named| (at, named)));
        }
        let graph = Graph::new(headers.len(), stated.iter().copied().chain(cfg.successors.edges()));
        let dominators = Dominators::new(&graph, &graph.reversed(), 0);
        let nests = vec![Nest::default(); headers.len()];
        let back_edge_blocks = vec![None; headers.len()];
        Structure { cx, cfg, headers, graph, dominators, nests, back_edge_blocks }
    }

    pub fn header(&self, block: u32) -> Option<Header> {
        self.headers[block as usize]
    }

    /// Whether a block is the header of a construct of this kind.
    pub fn heads(&self, block: u32, kind: ConstructKind) -> bool {
        self.header(block).is_some_and(|header| header.kind == kind)
    }

    pub fn name(&self, block: u32) -> String {
        block_name(self.cx, self.cfg, block)
    }

    pub fn label(&self, block: u32) -> Place {
        self.cfg.blocks[block as usize].label.name_place()
    }

    /// An operand of a header's merge instruction.
    pub fn merge_operand(&self, header: u32, position: usize) -> Place {
        self.cfg.blocks[header as usize]
            .merge
            .as_ref()
            .and_then(|merge| merge.arg(position))
            .map_or(self.label(header), Place::from)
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
        let error = self.cx.error(code, edge_place(self.cfg, from, to), message);
        error.related(self.label(from), "from this block").related(self.label(to), "to this block")
    }

    /// The constructs around a block's own branch.
    pub fn inside(&self, block: u32) -> Nest {
        let nest = self.nests[block as usize];
        self.headers[block as usize].map_or(nest, |header| nest.enter(block, header.kind))
    }

    /// Fills `nests`, and checks their depth against the limit.
    pub fn find_nests(&mut self) -> Checked {
        let limit = self.cx.options.limits.control_flow_nesting_depth;
        for &block in &self.dominators.order()[1..] {
            let dominator = self.dominators.parent(block).or_missing()?;
            let mut nest = match self.headers[dominator as usize] {
                Some(header) if header.merge == block => self.nests[dominator as usize],
                Some(header) if header.continue_target == Some(block) => {
                    self.nests[dominator as usize].enter(dominator, ConstructKind::Continue)
                }
                _ => self.inside(dominator),
            };
            if self.headers[block as usize]
                .is_some_and(|header| header.continue_target == Some(block))
            {
                nest.depth += departures::SINGLE_BLOCK_LOOP_DEPTH;
            }
            self.nests[block as usize] = nest;
            if nest.depth > limit {
                let message = format!("constructs nest deeper here than the limit of {limit}");
                return self.cx.error(code::LIMIT, self.label(block), message).emit_and_stop();
            }
        }
        Ok(())
    }
}
