//! Reads what an instrumented module wrote.
//!
//! A record is words: first the number of words in use, then entries. An entry is the index of its site, then the
//! site's values. A scalar takes one word, or two if it has 64 bits; a float narrower than 32 bits is widened.

use rustc_hash::FxHashMap;
use spvasm_job::Recording;
use spvasm_job::printf::{self, Component, Dialect};
use spvasm_script::data::{Layout, Number, Scalar};

/// A place in the module that writes entries.
#[derive(Clone, Debug)]
pub enum Site {
    /// The start of a block.
    Block { name: String, function: usize, is_first: bool },
    /// A result.
    Value { name: String, layout: Layout },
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

/// What the record of a trace holds.
pub fn recording(sites: &[Site], record: &[u8], capacity: usize) -> Recording {
    let (entries, cut) = entries(sites, record, capacity);
    let mut recording = Recording { cut, ..Recording::default() };
    // Shaders cannot recurse, so each function is in one block at a time.
    let mut current: FxHashMap<usize, &String> = FxHashMap::default();
    for (site, offset) in entries {
        match &sites[site] {
            Site::Block { name, function, is_first } => {
                *recording.entered.entry(name.clone()).or_default() += 1;
                let previous = current.insert(*function, name);
                if !is_first && let Some(previous) = previous {
                    recording.branches.insert((previous.clone(), name.clone()));
                }
            }
            Site::Value { name, layout } => {
                let bits = scalars(layout, record, offset).into_iter().map(|(_, bits)| Some(bits));
                recording.values.entry(name.clone()).or_default().extend(bits);
            }
            Site::Print { .. } => {}
        }
    }
    recording
}

fn component((scalar, bits): (Scalar, u64)) -> Component {
    if scalar.is_float() {
        Component::Float(scalar.number(bits).to_f64())
    } else {
        Component::Integer { bits, width: 8 * scalar.size() as u32 }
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
            scalars(layout, record, start).into_iter().map(component).collect()
        });
        let message = printf::format(format, &values.collect::<Vec<_>>(), Dialect::Debug);
        Some(message.trim_end_matches('\n').to_owned())
    };
    (entries.into_iter().filter_map(message).collect(), cut)
}
