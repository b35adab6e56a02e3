//! Reads what an instrumented module wrote.
//!
//! A record is words: first the number of words in use, then entries. An entry is the index of its site, then the
//! site's values. A scalar takes one word, or two if it has 64 bits; a float narrower than 32 bits is widened.

use std::collections::BTreeSet;

use super::printf;
use crate::Span;
use crate::data::{Layout, Number, Scalar};

/// A place in the module that writes entries.
#[derive(Clone, Debug)]
pub enum Site {
    /// The start of a block. The span covers the block.
    Block { name: String, span: Span, function: usize, is_first: bool },
    /// A result. The span covers its instruction.
    Value { name: String, span: Span, layout: Layout },
    /// A `DebugPrintf`. Its entries start with the invocation.
    Print { format: String, arguments: Vec<Layout> },
}

impl Site {
    fn size(&self) -> usize {
        match self {
            Site::Block { .. } => 0,
            Site::Value { layout, .. } => layout.size.next_multiple_of(4),
            Site::Print { arguments, .. } => {
                12 + arguments.iter().map(|it| it.size.next_multiple_of(4)).sum::<usize>()
            }
        }
    }
}

/// What one invocation did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Its `GlobalInvocationId`.
    pub invocation: [u32; 3],
    /// Whether the record filled up, so that the end of the run is missing.
    pub cut: bool,
    /// The results that it computed, in the module's order.
    pub values: Vec<TracedValue>,
    /// Every block of the functions that it could reach, in the module's order.
    pub blocks: Vec<TracedBlock>,
    /// The branches that it took, as indexes into `blocks`.
    pub edges: BTreeSet<(usize, usize)>,
    record: Vec<u8>,
}

/// A result that was computed at least once.
#[derive(Clone, Debug)]
pub struct TracedValue {
    /// Its id, with the `%`.
    pub name: String,
    /// Its instruction.
    pub span: Span,
    layout: Layout,
    /// Where each of its values is in the record.
    offsets: Vec<usize>,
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
    /// How often it was computed.
    pub fn count(&self) -> usize {
        self.offsets.len()
    }
}

/// The site and the offset of each entry, and whether entries were lost.
fn entries(sites: &[Site], record: &[u8], capacity: usize) -> (Vec<(usize, usize)>, bool) {
    let word = |at| Scalar::Uint(4).read(record, at) as usize;
    let mut found = Vec::new();
    let mut at = 4;
    while at < 4 + 4 * word(0).min(capacity)
        && let Some(site) = sites.get(word(at)).filter(|site| at + 4 + site.size() <= record.len())
    {
        found.push((word(at), at + 4));
        at += 4 + site.size();
    }
    (found, word(0) >= capacity)
}

/// The scalars of a recorded value, with narrow floats narrowed again.
fn scalars(layout: &Layout, record: &[u8], at: usize) -> Vec<(Scalar, u64)> {
    let scalar = |n| {
        let (_, scalar, offset) = layout.nth_scalar(n)?;
        Some(match scalar.is_float() && scalar.size() < 4 {
            true => {
                let wide = Scalar::Float(4).number(Scalar::Float(4).read(record, at + offset));
                (
                    scalar,
                    scalar
                        .bits(wide)
                        .or_else(|_| scalar.bits(Number::Float(f64::NAN)))
                        .unwrap_or(0),
                )
            }
            false => (scalar, scalar.read(record, at + offset)),
        })
    };
    (0..layout.scalars).filter_map(scalar).collect()
}

impl Trace {
    pub(super) fn read(
        sites: &[Site],
        record: Vec<u8>,
        capacity: usize,
        invocation: [u32; 3],
    ) -> Trace {
        let (entries, cut) = entries(sites, &record, capacity);
        let mut offsets = vec![Vec::new(); sites.len()];
        // Shaders cannot recurse, so each function is in one block at a time.
        let mut current = rustc_hash::FxHashMap::default();
        let mut edges = BTreeSet::new();
        for (site, offset) in entries {
            offsets[site].push(offset);
            if let Site::Block { function, is_first, .. } = sites[site] {
                edges.extend(
                    current.insert(function, site).filter(|_| !is_first).map(|from| (from, site)),
                );
            }
        }
        let mut trace = Trace { invocation, cut, record, ..Trace::default() };
        let mut block_of = Vec::new();
        for (site, offsets) in sites.iter().cloned().zip(offsets) {
            block_of.push(trace.blocks.len());
            match site {
                Site::Block { name, span, .. } => {
                    trace.blocks.push(TracedBlock { name, span, count: offsets.len() })
                }
                Site::Value { name, span, layout } if !offsets.is_empty() => {
                    trace.values.push(TracedValue { name, span, layout, offsets })
                }
                _ => {}
            }
        }
        trace.edges = edges.into_iter().map(|(from, to)| (block_of[from], block_of[to])).collect();
        trace
    }

    /// The value that a result had the `n`th time.
    pub fn nth(&self, value: &TracedValue, n: usize) -> String {
        let layout = &value.layout;
        let mut bytes = vec![0; value.layout.size];
        for (n, (scalar, bits)) in
            scalars(layout, &self.record, value.offsets[n]).into_iter().enumerate()
        {
            scalar.write(&mut bytes, layout.nth_scalar(n).map_or(0, |it| it.2), bits);
        }
        layout.show(&bytes, 0, usize::MAX)
    }

    /// A result's values on one line: the first few and the last.
    pub fn summary(&self, value: &TracedValue) -> String {
        let count = value.count();
        let first = if value.layout.scalars == 1 { 4 } else { 1 };
        let shown = |range: std::ops::Range<usize>| {
            range.map(|n| self.nth(value, n)).collect::<Vec<_>>().join(", ")
        };
        match count <= first + 1 {
            true => shown(0..count),
            false => {
                format!("{}, ... {} ({count} times)", shown(0..first), self.nth(value, count - 1))
            }
        }
    }
}

/// The printed messages, and whether some were lost. Sorting by invocation makes a single dispatch's output the same
/// on every run.
pub(super) fn printed(
    sites: &[Site],
    record: &[u8],
    capacity: usize,
    sort: bool,
) -> (Vec<String>, bool) {
    let (mut entries, cut) = entries(sites, record, capacity);
    if sort {
        entries
            .sort_by_key(|&(_, at)| [8, 4, 0].map(|axis| Scalar::Uint(4).read(record, at + axis)));
    }
    let message = |(site, mut at): (usize, usize)| {
        let Site::Print { format, arguments } = &sites[site] else { return None };
        at += 12;
        let values = arguments.iter().map(|layout| {
            let start = at;
            at += layout.size.next_multiple_of(4);
            scalars(layout, record, start)
        });
        Some(printf::format(format, &values.collect::<Vec<_>>()).trim_end_matches('\n').to_owned())
    };
    (entries.into_iter().filter_map(message).collect(), cut)
}
