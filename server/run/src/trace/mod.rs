//! A trace as the user reads it: a backend's recording, with the types and places of the module.

pub(crate) mod code;
pub(crate) mod layout;

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_job::Recording;
use spvasm_script::Span;
use spvasm_script::data::Layout;
use spvasm_semantics::Module;
use spvasm_semantics::debug_info::DebugInfo;

/// What one invocation did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Its `GlobalInvocationId`.
    pub invocation: [u32; 3],
    /// Whether the end of the run is missing.
    pub cut: bool,
    /// If given, it holds one value of each result: that of this turn, or else the last. It then
    /// has no edges.
    pub turn: Option<usize>,
    /// The results that it computed, in the module's order.
    pub values: Vec<TracedValue>,
    /// Every block of the functions that it could reach, in the module's order.
    pub blocks: Vec<TracedBlock>,
    /// The branches that it took, as indexes into `blocks`.
    pub edges: BTreeSet<(usize, usize)>,
}

/// A result that was computed at least once.
#[derive(Clone, Debug)]
pub struct TracedValue {
    /// Its id, with the `%`.
    pub name: String,
    /// The name of the source's variable whose value it is, if the module says.
    pub source_name: Option<String>,
    /// Its instruction.
    pub span: Span,
    /// How often it was computed, as far as the trace goes.
    pub times: usize,
    layout: Layout,
    /// The bits of its scalars, for one execution after another. An undefined one is `None`.
    scalars: Vec<Option<u64>>,
}

/// A block, and how often it was entered.
#[derive(Clone, Debug)]
pub struct TracedBlock {
    /// Its label, with the `%`.
    pub name: String,
    /// From its label to its terminator.
    pub span: Span,
    /// How often the invocation entered it.
    pub count: usize,
}

impl TracedValue {
    /// How many of its values the trace holds.
    pub fn count(&self) -> usize {
        self.scalars.len() / self.layout.scalars
    }
}

impl Trace {
    /// The value that a result had the `n`th time, counted from 0.
    pub fn nth(&self, value: &TracedValue, n: usize) -> String {
        let mut scalars = value.scalars[n * value.layout.scalars..].iter();
        value.layout.show_with(0, usize::MAX, &mut |scalar, _| match scalars.next() {
            Some(&Some(bits)) => scalar.show(bits),
            _ => "undefined".into(),
        })
    }

    /// A result's values on one line: the first few and the last.
    pub fn summary(&self, value: &TracedValue) -> String {
        let count = value.count();
        let first = if value.layout.scalars == 1 { 4 } else { 1 };
        if count <= first + 1 {
            return self.list(value, 0..count);
        }
        let last = self.nth(value, count - 1);
        format!("{}, ... {last} ({count} times)", self.list(value, 0..first))
    }

    /// Like [`Trace::summary`], but for a result that was computed more than once, only its value
    /// at one of those times, counted from 1.
    pub fn at_turn(&self, value: &TracedValue, turn: usize) -> String {
        let times = value.times;
        if times == 1 {
            return self.nth(value, 0);
        }
        let or_more = if self.cut { " or more" } else { "" };
        if !(1..=times).contains(&turn) {
            let until = if self.cut { " before the cut" } else { "" };
            return format!("(only {times} times{until})");
        }
        let index = if self.turn.is_some() { 0 } else { turn - 1 };
        format!("{} ({turn} of {times}{or_more})", self.nth(value, index))
    }

    fn list(&self, value: &TracedValue, executions: Range<usize>) -> String {
        executions.map(|n| self.nth(value, n)).collect::<Vec<_>>().join(", ")
    }
}

/// A name from a module, on one line and of a bounded length.
fn printable_name(name: &str) -> String {
    const LONGEST_NAME: usize = 60;
    name.escape_debug().take(LONGEST_NAME).collect()
}

/// The blocks and results that a trace can show, before the run.
pub(crate) struct Outline(Trace);

impl Outline {
    /// The outline of what some entry points of a valid module reach.
    pub fn new(module: Module, entries: &[usize], invocation: [u32; 3]) -> Outline {
        let spans = code::spans(module);
        let debug_info = DebugInfo::new(module);
        let mut trace = Trace { invocation, ..Trace::default() };
        for function in code::reached(module, entries) {
            let mut has_blocks = false;
            for inst in function.code(module.db()) {
                let span = spans[&inst.key()].clone();
                if let (Op::Label, Some(label)) = (inst.op(), inst.result()) {
                    trace.blocks.push(TracedBlock { name: module.spell(label), span, count: 0 });
                    has_blocks = true;
                    continue;
                }
                if has_blocks
                    && inst.op() != Op::FunctionEnd
                    && let Some(block) = trace.blocks.last_mut()
                {
                    block.span.end = span.end;
                }
                if inst.op() != Op::Function
                    && let Some(id) = inst.result()
                    && let Some(layout) = module.result_type(inst).and_then(layout::layout)
                {
                    let name = module.spell(id);
                    let source_name = debug_info.source_name(id).map(printable_name);
                    let scalars = Vec::new();
                    let value = TracedValue { name, source_name, span, times: 0, layout, scalars };
                    trace.values.push(value);
                }
            }
        }
        Outline(trace)
    }

    /// The trace of a run.
    pub fn fill(self, mut recording: Recording, turn: Option<usize>) -> Trace {
        let Outline(mut trace) = self;
        trace.cut = recording.cut;
        trace.turn = turn;
        for value in &mut trace.values {
            value.scalars = recording.values.remove(&value.name).unwrap_or_default();
            value.times = recording.times.get(&value.name).copied().unwrap_or(value.count());
        }
        trace.values.retain(|value| value.count() > 0);
        let mut indexes = FxHashMap::default();
        for (index, block) in trace.blocks.iter_mut().enumerate() {
            block.count = recording.entered.get(&block.name).copied().unwrap_or(0);
            indexes.insert(&block.name, index);
        }
        for (from, to) in &recording.branches {
            if let (Some(&from), Some(&to)) = (indexes.get(from), indexes.get(to)) {
                trace.edges.insert((from, to));
            }
        }
        trace
    }
}
