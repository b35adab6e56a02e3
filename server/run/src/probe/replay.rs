//! Turns the record of a trace into the values of the results.
//!
//! A driver's compile time grows with each word that is recorded. So the device records what it
//! computes, and the instructions that only move scalars are repeated here. Each scalar of a result
//! or of a local variable has a *cell*, which holds its latest bits.

use rustc_hash::FxHashMap;
use spvasm_job::Recording;

use super::record::{self, Record};
use super::words::Recorded;

/// A trace is cut after this many scalars.
const MOST_SCALARS: usize = 4 << 20;

/// Where a scalar comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Recorded(Recorded),
    Cell(usize),
    Constant(u64),
    Undefined,
}

/// What one instruction does to the cells.
pub struct Step {
    /// The first of the cells that it sets.
    pub first_cell: usize,
    pub sources: Vec<Source>,
    /// The result that those cells are, unless they are a variable's.
    pub result: Option<String>,
}

/// The start of a block.
pub struct BlockStart {
    pub label: String,
    /// Tells its function from the others.
    pub function: usize,
    pub is_first: bool,
}

/// Instructions that always run together, and that one entry records.
#[derive(Default)]
pub struct Site {
    /// The blocks that begin among them.
    pub blocks: Vec<BlockStart>,
    pub steps: Vec<Step>,
    /// The number of words in its entries.
    pub words: usize,
}

/// All that it takes to read the record of a trace.
#[derive(Default)]
pub struct Replay {
    pub sites: Vec<Site>,
    pub cell_count: usize,
}

impl Replay {
    /// How many words the probes store, each counted once.
    pub fn words(&self) -> usize {
        self.sites.iter().map(|site| 1 + site.words).sum()
    }

    pub fn read(&self, record: &Record) -> Recording {
        let mut cut = record.is_cut();
        let mut cells = vec![None; self.cell_count];
        let mut values: FxHashMap<&str, Vec<Option<u64>>> = FxHashMap::default();
        let mut scalar_count = 0;
        let mut path = Path::default();
        for entry in record.entries(|site| Some(self.sites.get(site)?.words)) {
            if scalar_count > MOST_SCALARS {
                cut = true;
                break;
            }
            let site = &self.sites[entry.site];
            for block in &site.blocks {
                path.enter(block);
            }
            for step in &site.steps {
                step.apply(entry.words, &mut cells);
                if let Some(result) = &step.result {
                    let scalars = &cells[step.first_cell..][..step.sources.len()];
                    values.entry(result).or_default().extend(scalars);
                }
                scalar_count += step.sources.len();
            }
        }
        Recording {
            cut,
            values: values.into_iter().map(|(name, bits)| (name.into(), bits)).collect(),
            entered: path.entered.into_iter().map(|(label, count)| (label.into(), count)).collect(),
            branches: path
                .branches
                .into_iter()
                .map(|(from, to)| (from.into(), to.into()))
                .collect(),
            ..Recording::default()
        }
    }

    /// Reads the record of one turn, whose sites do not depend on each other.
    pub fn read_turn(&self, record: &Record) -> Recording {
        let mut recording = Recording::default();
        let mut cells = vec![None; self.cell_count];
        let mut row = 0;
        for site in &self.sites {
            let entry = record.counted_entry(row, site.words);
            row += record::rows(site.words);
            let Some((times @ 1.., words)) = entry else { continue };
            for block in &site.blocks {
                recording.entered.insert(block.label.clone(), times);
            }
            for step in &site.steps {
                step.apply(words, &mut cells);
                let Some(result) = &step.result else { continue };
                let scalars = &cells[step.first_cell..][..step.sources.len()];
                recording.values.insert(result.clone(), scalars.to_vec());
                recording.times.insert(result.clone(), times);
            }
        }
        recording
    }
}

impl Step {
    fn apply(&self, words: &[u32], cells: &mut [Option<u64>]) {
        for (index, source) in self.sources.iter().enumerate() {
            cells[self.first_cell + index] = match *source {
                Source::Recorded(recorded) => Some(recorded.read(words)),
                Source::Cell(cell) => cells[cell],
                Source::Constant(bits) => Some(bits),
                Source::Undefined => None,
            };
        }
    }
}

/// The blocks that were entered, and the branches between them.
#[derive(Default)]
struct Path<'a> {
    /// Shaders cannot recurse, so each function is in one block at a time.
    current: FxHashMap<usize, &'a str>,
    entered: FxHashMap<&'a str, usize>,
    branches: rustc_hash::FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Path<'a> {
    fn enter(&mut self, block: &'a BlockStart) {
        *self.entered.entry(&block.label).or_default() += 1;
        let previous = self.current.insert(block.function, &block.label);
        if !block.is_first
            && let Some(previous) = previous
        {
            self.branches.insert((previous, &block.label));
        }
    }
}
