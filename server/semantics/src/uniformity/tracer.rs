//! The backward search within one function. The other files say what each node depends on.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::control::{Control, control};
use super::needs::Group;
use super::trail::{Reason, Step, trail};
use crate::db::inputs::Function;
use crate::flow::{Cfg, Graph};
use crate::inst::Inst;
use crate::module::Module;
use crate::names::Id;
use crate::variables::span::{Sizes, Span};
use crate::variables::versions::{Version, versions};

/// How many dependences one search follows. It bounds the cost of an edit to a huge function.
pub(super) const MOST_DEPENDENCES: usize = 100_000;

/// What a function's callers decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Input {
    /// Whether they call it together.
    Control,
    /// The value of the parameter at a position.
    Parameter(usize, Span),
    /// What the parameter at a position points to.
    Pointee(usize, Span),
    /// What a `Private` variable holds.
    Private(Id, Span),
}

/// Something that is uniform or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// Where the search with this number starts.
    Root(u32),
    Value(Id, Span),
    /// What the variable with this index holds.
    Contents(u32, Version, Span),
    /// Which way the branch at the end of a block goes.
    Branch(u32),
    /// Whether a block runs, as far as the branches that `within` dominates decide it.
    Control {
        block: u32,
        within: u32,
    },
    /// From which predecessor a block is entered.
    Join(u32),
    /// Whether an invocation lives on after one of the calls that may end it.
    Survival(u32),
    Input(Input),
}

/// A node that is known to differ, with the steps from it to the source.
struct Source {
    node: u32,
    steps: Vec<Step>,
}

pub(super) struct Tracer<'a> {
    pub module: Module<'a>,
    pub function: Function,
    pub group: Group,
    pub cfg: &'a Cfg,
    pub control: &'a Control,
    pub sizes: Sizes,
    /// How many more dependences may be followed.
    pub budget: usize,
    /// Whether the search met something of which it knows nothing.
    pub is_unknown: bool,
    nodes: Vec<Node>,
    indexes: FxHashMap<Node, u32>,
    /// For each node, the one that first depended on it.
    reached_from: Vec<Option<u32>>,
    /// From each node to one that depends on it.
    edges: Vec<(u32, u32)>,
    /// The node whose dependences are being added.
    current: u32,
    sources: Vec<Source>,
    /// The values that only a decoration says differ.
    declared: Vec<Source>,
    /// After the search, each node's next one on a shortest way to a source.
    ways: Vec<Option<Way>>,
}

#[derive(Clone, Copy)]
enum Way {
    Through(u32),
    /// An index into the sources.
    Arrived(usize),
}

impl<'a> Tracer<'a> {
    /// `None` if the function's graph says nothing.
    pub fn new(module: Module<'a>, function: Function, group: Group) -> Option<Tracer<'a>> {
        Some(Tracer {
            module,
            function,
            group,
            control: control(module.db, function)?,
            cfg: function.cfg(module.db),
            sizes: Sizes::default(),
            budget: MOST_DEPENDENCES,
            is_unknown: false,
            nodes: Vec::new(),
            indexes: FxHashMap::default(),
            reached_from: Vec::new(),
            edges: Vec::new(),
            current: 0,
            sources: Vec::new(),
            declared: Vec::new(),
            ways: Vec::new(),
        })
    }

    /// Adds a root, and gives its number. What is added next is what the root depends on.
    pub fn begin_root(&mut self) -> u32 {
        self.current = self.nodes.len() as u32;
        self.nodes.push(Node::Root(self.current));
        self.reached_from.push(None);

        self.current
    }

    pub fn depend_on(&mut self, node: Node) {
        let Some(budget) = self.budget.checked_sub(1) else { return self.give_up() };
        self.budget = budget;
        let index = *self.indexes.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.reached_from.push(Some(self.current));
            self.nodes.len() as u32 - 1
        });
        self.edges.push((index, self.current));
    }

    /// Says that the current node is not known to be uniform, nor to differ.
    pub fn give_up(&mut self) {
        self.is_unknown = true;
    }

    /// Says that the current node differs, because of what some steps lead to.
    pub fn differ_by(&mut self, steps: Vec<Step>) {
        self.sources.push(Source { node: self.current, steps });
    }

    /// Says that the current node differs, because the result of an instruction does.
    pub fn differ(&mut self, def: &Inst, predicate: &'static str) {
        self.differ_by(source_step(def, predicate));
    }

    /// Like [`differ`](Self::differ), for a reason that is shown only if there is no other.
    pub fn differ_as_declared(&mut self, def: &Inst, predicate: &'static str) {
        self.declared.push(Source { node: self.current, steps: source_step(def, predicate) });
    }

    /// Follows the dependences of all the roots, nearest first.
    pub fn run(&mut self) {
        let mut next = 0;
        while let Some(&node) = self.nodes.get(next) {
            self.current = next as u32;
            next += 1;
            let known = match node {
                Node::Root(_) | Node::Input(Input::Control | Input::Parameter(..)) => Some(()),
                Node::Input(Input::Pointee(..)) => Some(()),
                Node::Input(Input::Private(id, span)) => self.expand_private(id, span),
                Node::Value(id, span) => self.expand_value(id, span),
                Node::Contents(variable, version, span) => {
                    self.expand_contents(variable, version, span)
                }
                Node::Branch(block) => self.expand_branch(block),
                Node::Control { block, within } => self.expand_control(block, within),
                Node::Join(block) => self.expand_join(block),
                Node::Survival(call) => self.expand_survival(call),
            };
            self.is_unknown |= known.is_none();
        }
        self.find_ways();
    }

    fn find_ways(&mut self) {
        self.ways = vec![None; self.nodes.len()];
        let computed = self.sources.len();
        self.sources.append(&mut self.declared);
        if self.sources.is_empty() {
            return;
        }
        let dependents = Graph::new(self.nodes.len(), self.edges.iter().copied());
        for sources in [0..computed, computed..self.sources.len()] {
            let mut pending = VecDeque::new();
            for index in sources {
                let node = self.sources[index].node;
                if self.ways[node as usize].is_none() {
                    self.ways[node as usize] = Some(Way::Arrived(index));
                    pending.push_back(node);
                }
            }
            while let Some(node) = pending.pop_front() {
                for &dependent in dependents.from(node) {
                    if self.ways[dependent as usize].is_none() {
                        self.ways[dependent as usize] = Some(Way::Through(node));
                        pending.push_back(dependent);
                    }
                }
            }
        }
    }

    /// The steps from a root to its nearest source, if it is known to differ.
    pub fn steps_to_source(&self, root: u32) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        let mut node = root;
        loop {
            let way = self.ways[node as usize]?;
            steps.extend(self.step(node));
            match way {
                Way::Through(next) => node = next,
                Way::Arrived(source) => {
                    steps.extend(&self.sources[source].steps);
                    return Some(trail(steps));
                }
            }
        }
    }

    /// The inputs that any root depends on, each with its node.
    pub fn inputs(&self) -> impl Iterator<Item = (Input, u32)> {
        self.nodes.iter().zip(0..).filter_map(|(node, index)| match node {
            Node::Input(input) => Some((*input, index)),
            _ => None,
        })
    }

    /// A root that depends on a node, and the steps from it to the node.
    pub fn steps_from_root(&self, mut node: u32) -> (u32, Vec<Step>) {
        let mut steps = Vec::new();
        while let Some(previous) = self.reached_from[node as usize] {
            steps.extend(self.step(node));
            node = previous;
        }
        (node, trail(steps.into_iter().rev()))
    }

    /// What a reader is shown of a node.
    fn step(&self, node: u32) -> Option<Step> {
        let step = match self.nodes[node as usize] {
            Node::Value(id, _) => {
                Step { place: self.module.def(id)?.name_place(), reason: Reason::Value(id) }
            }
            Node::Branch(block) => {
                let condition = self.cfg.blocks[block as usize].terminator.as_ref()?.arg(0)?;
                Step { place: condition.into(), reason: Reason::Branch(condition.id()?) }
            }
            Node::Contents(_, Version::Written(index), _) => {
                let access =
                    &versions(self.module.db, self.function)?.accesses[index as usize].access;
                Step { place: access.pointer()?.into(), reason: Reason::Stored(access.variable) }
            }
            _ => return None,
        };
        Some(step)
    }
}

fn source_step(def: &Inst, predicate: &'static str) -> Vec<Step> {
    let step = |id| Step { place: def.name_place(), reason: Reason::Source(id, predicate) };
    def.result().map(step).into_iter().collect()
}
