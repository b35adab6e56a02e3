//! Structured control flow: constructs nest, and are entered and left only in the stated ways.
//!
//! The specification defines a construct as a set of blocks. Listing those is quadratic in the depth, so each block
//! gets only its innermost construct, from one walk down the tree of structural dominators.

use spvasm_semantics::{Cfg, Dominators, Graph};

use super::graph::{block_name, edge_place};
use super::switches::cases;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Function(structured)];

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
    pub shape: ConstructKind,
}

/// The constructs around a point of the function.
#[derive(Clone, Copy, Default)]
pub(super) struct Nest {
    pub innermost: Option<Construct>,
    /// The innermost loop or continue construct.
    looping: Option<Construct>,
    /// The header of the innermost switch, unless a loop lies in between.
    switch: Option<u32>,
    /// The header of the innermost loop whose continue construct is among them.
    continuing: Option<u32>,
    depth: u32,
}

impl Nest {
    fn enter(self, header: u32, shape: ConstructKind) -> Nest {
        let innermost = Some(Construct { header, shape });
        let (looping, switch) = match shape {
            ConstructKind::Selection => (self.looping, self.switch),
            ConstructKind::Switch => (self.looping, Some(header)),
            ConstructKind::Loop | ConstructKind::Continue => (innermost, None),
        };
        let continuing =
            if shape == ConstructKind::Continue { Some(header) } else { self.continuing };
        Nest { innermost, looping, switch, continuing, depth: self.depth + 1 }
    }
}

/// What a header's merge instruction states.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub shape: ConstructKind,
    pub merge: u32,
    next: Option<u32>,
}

/// A function with its merge and continue edges.
pub(super) struct Structure<'c, 'a> {
    pub cx: &'c Cx<'a>,
    pub cfg: &'a Cfg,
    pub headers: Vec<Option<Header>>,
    graph: Graph,
    pub dominators: Dominators,
    /// For each block, the constructs around it, without the one that it heads.
    pub nests: Vec<Nest>,
    /// For each loop header, its back-edge block.
    latches: Vec<Option<u32>>,
}

fn structured(cx: &Cx<'_>, function: Function) -> Checked {
    if !cx.has(Capability::Shader) {
        return Ok(());
    }
    let cfg = function.cfg(cx.db());
    // A lone block that branches nowhere is structured, and a branch to the first block has its own finding.
    if !cfg.is_sound
        || cfg.successors.edges().next().is_none()
        || !cfg.predecessors.from(0).is_empty()
    {
        return Ok(());
    }
    let mut structure = Structure::new(cx, cfg);
    structure.headers_dominate()?;
    let order = structure.back_edges()?;
    structure.nest()?;
    let reachable = structure.dominators.order();
    let faults = reachable.iter().filter(|&&block| structure.exits(block).is_err()).count();
    if faults == 0 {
        cases(&structure);
        structure.selections(&order);
    }
    Ok(())
}

impl<'c, 'a> Structure<'c, 'a> {
    fn new(cx: &'c Cx<'a>, cfg: &'a Cfg) -> Self {
        let blocks = 0..cfg.blocks.len() as u32;
        let header = |at: u32| {
            let merge = cfg.merge_of(at)?;
            let block = &cfg.blocks[at as usize];
            let is_switch = block.terminator.as_ref()?.op() == Op::Switch;
            let shape = if block.is_loop() {
                ConstructKind::Loop
            } else if is_switch {
                ConstructKind::Switch
            } else {
                ConstructKind::Selection
            };
            Some(Header { shape, merge, next: cfg.continue_of(at) })
        };
        let headers: Vec<_> = blocks.clone().map(header).collect();
        let stated = blocks.zip(&headers).filter_map(|(at, header)| Some((at, (*header)?)));
        let stated = stated.flat_map(|(at, header)| {
            [header.merge].into_iter().chain(header.next).map(move |to| (at, to))
        });
        let graph = Graph::new(headers.len(), stated.chain(cfg.successors.edges()));
        let dominators = Dominators::new(&graph, &graph.reversed(), 0);
        let nests = vec![Nest::default(); headers.len()];
        let latches = vec![None; headers.len()];
        Structure { cx, cfg, headers, graph, dominators, nests, latches }
    }

    pub fn name(&self, block: u32) -> String {
        block_name(self.cx, self.cfg, block)
    }

    pub fn label(&self, block: u32) -> Place {
        self.cfg.blocks[block as usize].label.name_place()
    }

    /// An operand of a header's merge instruction.
    fn stated(&self, header: u32, position: usize) -> Place {
        self.cfg.blocks[header as usize]
            .merge
            .as_ref()
            .and_then(|merge| merge.arg(position))
            .map_or(self.label(header), Place::from)
    }

    fn describe(&self, construct: Construct) -> String {
        let noun = ["selection", "switch", "loop", "continue construct of the loop"]
            [construct.shape as usize];
        format!("the {noun} {}", self.name(construct.header))
    }

    /// An error on a branch, with both its blocks as related places.
    pub fn branch_error(&self, code: Code, from: u32, to: u32, message: String) -> Draft<'c, 'a> {
        let error = self.cx.error(code, edge_place(self.cfg, from, to), message);
        error.related(self.label(from), "from this block").related(self.label(to), "to this block")
    }

    fn reachable_headers(&self) -> impl Iterator<Item = (u32, Header)> {
        self.dominators.order().iter().filter_map(|&at| Some((at, self.headers[at as usize]?)))
    }

    /// A merge block or a continue target is reached only through its header.
    fn headers_dominate(&self) -> Checked {
        let mut is_merge = vec![false; self.headers.len()];
        for header in self.headers.iter().flatten() {
            // Both faults have their own findings.
            if is_merge[header.merge as usize] || header.next == Some(header.merge) {
                return Err(Stop::Poisoned);
            }
            is_merge[header.merge as usize] = true;
        }
        for (at, header) in self.reachable_headers() {
            let parts = [
                (Some(header.merge), "merge block"),
                (header.next.filter(|&next| next != at), "continue target"),
            ];
            for (position, (block, role)) in parts.into_iter().enumerate() {
                let Some(block) =
                    block.filter(|&block| block == at || !self.dominators.dominates(at, block))
                else {
                    continue;
                };
                let construct = self.describe(Construct { header: at, shape: header.shape });
                let fault = if block == at {
                    "is its header"
                } else {
                    "can be reached without passing its header"
                };
                let error = self.cx.error(
                    code::MERGE_BLOCK,
                    self.stated(at, position),
                    format!("{}, the {role} of {construct}, {fault}", self.name(block)),
                );
                let error = error
                    .related(self.label(block), format!("the {role}"))
                    .related(self.label(at), "the header");
                let outside = |&&from: &&u32| {
                    self.dominators.reaches(from) && !self.dominators.dominates(at, from)
                };
                let bypass = self.cfg.predecessors.from(block).iter().find(outside);
                let branch = bypass.map(|&from| edge_place(self.cfg, from, block));
                return error
                    .maybe_related(branch, "this branch comes from outside")
                    .emit_and_stop();
            }
        }
        Ok(())
    }

    /// Each loop header has one back edge, and no other block has any. It gives the reachable blocks in post-order.
    fn back_edges(&mut self) -> Checked<Vec<u32>> {
        let count = self.headers.len();
        let mut order = Vec::with_capacity(count);
        let mut visited = vec![false; count];
        self.graph.search(0, &mut visited, |_, _| (), |block| order.push(block));
        let reachable = order.len();
        if reachable < count {
            let entered = self.graph.reversed();
            let sources = (0..count as u32).filter(|&block| entered.from(block).is_empty());
            for root in sources.chain(0..count as u32) {
                self.graph.search(root, &mut visited, |_, _| (), |block| order.push(block));
            }
        }
        let mut rank = vec![0; count];
        for (at, &block) in order.iter().enumerate() {
            rank[block as usize] = at;
        }
        for (from, to) in self
            .cfg
            .successors
            .edges()
            .filter(|&(from, to)| rank[to as usize] >= rank[from as usize])
        {
            if self.headers[to as usize].is_none_or(|header| header.shape != ConstructKind::Loop) {
                let message = format!(
                    "this branch goes back to {}, which has no `OpLoopMerge`",
                    self.name(to)
                );
                return self.branch_error(code::BACK_EDGE, from, to, message).emit_and_stop();
            }
            if self.dominators.reaches(to)
                && let Some(first) = self.latches[to as usize].replace(from)
            {
                let message = format!(
                    "the loop {} has a back edge from {} already",
                    self.name(to),
                    self.name(first)
                );
                return self
                    .branch_error(code::BACK_EDGE, from, to, message)
                    .help("branch to the continue target instead")
                    .emit_and_stop();
            }
        }
        let loops =
            self.headers.iter().zip(0..).filter_map(|(header, at)| Some((at, (*header)?.next?)));
        for (at, next) in loops.filter(|&(_, next)| self.dominators.reaches(next)) {
            let Some(latch) = self.latches[at as usize] else {
                let message = format!("nothing branches back to the loop {}", self.name(at));
                return self
                    .cx
                    .error(code::BACK_EDGE, self.stated(at, 1), message)
                    .related(self.label(at), "its header")
                    .emit_and_stop();
            };
            if !self.dominators.dominates(next, latch) || next == at && latch != at {
                let header = self.name(at);
                let target = self.name(next);
                let message = match next == at {
                    true => {
                        format!("{header} is its own continue target, so only it may branch back")
                    }
                    false => format!(
                        "this branch goes back to the loop {header} without passing its continue target {target}"
                    ),
                };
                return self
                    .branch_error(code::BACK_EDGE, latch, at, message)
                    .related(self.stated(at, 1), "the continue target")
                    .emit_and_stop();
            }
        }
        order.truncate(reachable);
        Ok(order)
    }

    /// The constructs around a block's own branch.
    pub fn inside(&self, block: u32) -> Nest {
        let nest = self.nests[block as usize];
        self.headers[block as usize].map_or(nest, |header| nest.enter(block, header.shape))
    }

    fn nest(&mut self) -> Checked {
        let limit = self.cx.options.limits.control_flow_nesting_depth;
        for &block in &self.dominators.order()[1..] {
            let over = self.dominators.parent(block).or_missing()?;
            let mut nest = match self.headers[over as usize] {
                Some(header) if header.merge == block => self.nests[over as usize],
                Some(header) if header.next == Some(block) => {
                    self.nests[over as usize].enter(over, ConstructKind::Continue)
                }
                _ => self.inside(over),
            };
            if self.headers[block as usize].is_some_and(|header| header.next == Some(block)) {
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

    /// Each branch stays in its construct or takes a structured exit.
    fn exits(&self, from: u32) -> Checked {
        let nest = self.inside(from);
        let header = |at: u32| self.headers[at as usize];
        let is_latch = |looping: Construct| self.latches[looping.header as usize] == Some(from);
        // The back-edge block must post-dominate the continue target.
        let continuing =
            nest.continuing.map(|header| Construct { header, shape: ConstructKind::Continue });
        if self.graph.from(from).is_empty()
            && let Some(looping) = continuing
        {
            let message =
                format!("{} must reach its back edge, and cannot end here", self.describe(looping));
            let error = self.cx.error(
                code::CONSTRUCT_EXIT,
                self.cfg.blocks[from as usize].terminator.as_ref().or_missing()?,
                message,
            );
            let latch = self.latches[looping.header as usize].map(|block| self.label(block));
            return error.maybe_related(latch, "the back-edge block").emit_and_stop();
        }
        for &to in self.cfg.successors.from(from) {
            let merges = |at: u32| header(at).is_some_and(|header| header.merge == to);
            let stays = self.nests[to as usize].innermost == nest.innermost;
            let ends_selection = nest.innermost.is_some_and(|inner| {
                inner.shape == ConstructKind::Selection && merges(inner.header)
            });
            let leaves_loop = nest.looping.is_some_and(|looping| match looping.shape {
                ConstructKind::Loop => {
                    merges(looping.header)
                        || header(looping.header).is_some_and(|header| header.next == Some(to))
                }
                _ => {
                    is_latch(looping)
                        && nest.innermost == Some(looping)
                        && (to == looping.header || merges(looping.header))
                }
            });
            let after_back_edge = nest
                .innermost
                .is_some_and(|inner| inner.shape == ConstructKind::Continue && is_latch(inner));
            if !(stays && !after_back_edge
                || ends_selection
                || leaves_loop
                || nest.switch.is_some_and(merges))
            {
                return self.wrong_exit(from, to, nest);
            }
        }
        Ok(())
    }

    #[cold]
    fn wrong_exit(&self, from: u32, to: u32, nest: Nest) -> Checked {
        let target = self.nests[to as usize];
        let entered = target
            .innermost
            .filter(|_| target.depth >= nest.depth && target.innermost != nest.innermost);
        let Some(left) = nest.innermost.filter(|_| entered.is_none()) else {
            let message = format!(
                "this branch to {} enters {} from outside, not through its header",
                self.name(to),
                self.describe(entered.or_missing()?)
            );
            return self
                .branch_error(code::CONSTRUCT_EXIT, from, to, message)
                .related(self.label(entered.or_missing()?.header), "the header")
                .emit_and_stop();
        };
        let message = format!(
            "this branch to {} leaves {}, but not by a structured exit",
            self.name(to),
            self.describe(left)
        );
        let merge = self.name(self.headers[left.header as usize].or_missing()?.merge);
        let help = match left.shape {
            ConstructKind::Continue => {
                format!("only the back-edge block may leave it, to the loop's header or to {merge}")
            }
            ConstructKind::Loop => {
                format!("go to its merge block {merge}, or to its continue target")
            }
            _ => format!(
                "go to its merge block {merge}, or break from or continue the innermost loop or switch"
            ),
        };
        let error = self.branch_error(code::CONSTRUCT_EXIT, from, to, message).help(help);
        let latch = nest
            .looping
            .filter(|looping| looping.shape == ConstructKind::Continue)
            .and_then(|looping| self.latches[looping.header as usize]);
        error
            .related(
                latch.map_or(self.stated(left.header, 0), |latch| self.label(latch)),
                if latch.is_some() { "the back-edge block" } else { "its merge block" },
            )
            .emit_and_stop()
    }

    /// A branch that can go two new ways needs a merge instruction. `order` is a post-order.
    fn selections(&self, order: &[u32]) {
        let mut named = vec![false; self.headers.len()];
        for &at in order.iter().rev() {
            let (header, Some(branch)) =
                (self.headers[at as usize], &self.cfg.blocks[at as usize].terminator)
            else {
                continue;
            };
            let mut is_new = |block: u32| !std::mem::replace(&mut named[block as usize], true);
            for block in
                header.iter().flat_map(|header| [header.merge].into_iter().chain(header.next))
            {
                is_new(block);
            }
            if branch.op() == Op::Branch {
                continue;
            }
            let new = self.cfg.successors.from(at).iter().filter(|&&to| is_new(to)).count();
            if header.is_none_or(|header| header.shape == ConstructKind::Loop)
                && (new > 1 || branch.op() == Op::Switch)
            {
                let message = format!(
                    "this `{}` begins a selection, so it needs `OpSelectionMerge` before it",
                    branch.op()
                );
                let mut error = self.cx.error(code::MISSING_MERGE, branch, message);
                if header.is_some() {
                    let help = "a loop header cannot head a selection too; move the branch to a block of its own";
                    error = error.help(help);
                }
                error.emit();
            }
        }
    }
}
