//! Declares the buffer of a record, and writes the functions that add an entry to it.

use std::collections::BTreeMap;

use spvasm_grammar::{MemoryModel, Scope, Version};

use super::code::Code;
use super::record::{self, CAPACITY, ROW_WORDS};
use super::words::Words;

/// lavapipe compiles up to this many stores of a word sooner than one of a row.
const MOST_SINGLE_WORDS: usize = 2;

/// The variable of a record's buffer.
pub struct Buffer {
    pub variable: String,
    class: &'static str,
}

impl Buffer {
    /// Declares it at a binding of set 0.
    pub fn new(code: &mut Code, binding: u32) -> Buffer {
        let (class, block) = if code.writer.module.target().version < Version(1, 3) {
            ("Uniform", "BufferBlock")
        } else {
            ("StorageBuffer", "Block")
        };
        let row = code.uints(ROW_WORDS);
        let rows = code.global(format_args!("OpTypeRuntimeArray {row}"));
        let record = code.global(format_args!("OpTypeStruct {row} {rows}"));
        let variable = code.variable(class, &record);
        code.annotate(format_args!("OpDecorate {rows} ArrayStride 16"));
        code.annotate(format_args!("OpDecorate {record} {block}"));
        code.annotate(format_args!("OpMemberDecorate {record} 0 Offset 0"));
        code.annotate(format_args!("OpMemberDecorate {record} 1 Offset 16"));
        code.annotate(format_args!("OpDecorate {variable} DescriptorSet 0"));
        code.annotate(format_args!("OpDecorate {variable} Binding {binding}"));
        Buffer { variable, class }
    }

    /// A pointer to a word of the first row.
    pub fn header_word(&self, code: &mut Code, index: usize) -> String {
        let uint = code.uint();
        let pointer = code.pointer(self.class, &uint);
        let header = code.constant(0);
        let index = code.constant(index);
        code.value(format_args!("OpAccessChain {pointer} {} {header} {index}", self.variable))
    }

    fn word_of_row(&self, code: &mut Code, row: &str, column: usize) -> String {
        let uint = code.uint();
        let pointer = code.pointer(self.class, &uint);
        let member = code.constant(1);
        let column = code.constant(column);
        code.value(format_args!(
            "OpAccessChain {pointer} {} {member} {row} {column}",
            self.variable
        ))
    }

    /// Stores rows from the index `start` on. The stores are volatile, so that they are made in a
    /// loop that never ends.
    fn store_rows(&self, code: &mut Code, start: &str, entry: &Entry) {
        let uint = code.uint();
        let row_type = code.uints(ROW_WORDS);
        let pointer = code.pointer(self.class, &row_type);
        let member = code.constant(1);
        let variable = &self.variable;
        for (number, row) in entry.rows.iter().enumerate() {
            let words_left = entry.words - number * ROW_WORDS;
            let number = code.constant(number);
            let index = code.value(format_args!("OpIAdd {uint} {start} {number}"));
            if words_left > MOST_SINGLE_WORDS {
                let to =
                    code.value(format_args!("OpAccessChain {pointer} {variable} {member} {index}"));
                code.line(format_args!("OpStore {to} {row} Volatile"));
                continue;
            }
            for column in 0..words_left {
                let word = code.value(format_args!("OpCompositeExtract {uint} {row} {column}"));
                let to = self.word_of_row(code, &index, column);
                code.line(format_args!("OpStore {to} {word} Volatile"));
            }
        }
    }
}

/// The parameters of a function that adds an entry.
struct Entry<'a> {
    rows: &'a [String],
    /// How many of their words are in use.
    words: usize,
}

/// Which invocations add to a record.
pub enum Writers {
    /// The one for which this `Private` Boolean is true.
    One(String),
    /// The same, but each entry replaces the last of its site, up to this turn.
    OneUntil(String, usize),
    All,
}

/// Writes the calls that add entries to one record.
pub struct Recorder {
    pub buffer: Buffer,
    writers: Writers,
    /// The function that adds an entry, for each number of words.
    functions: BTreeMap<usize, String>,
    /// The rows that one entry of each site takes in all.
    pub rows: usize,
}

impl Recorder {
    pub fn new(buffer: Buffer, writers: Writers) -> Recorder {
        Recorder { buffer, writers, functions: BTreeMap::new(), rows: 0 }
    }

    /// Whether its record holds each entry, so that one can be read by way of the earlier ones.
    pub fn keeps_all(&self) -> bool {
        !matches!(self.writers, Writers::OneUntil(..))
    }

    /// Writes a call that adds an entry.
    pub fn add_entry(&mut self, code: &mut Code, site: usize, words: Words) {
        let row_count = record::rows(words.ids.len());
        let first_word = if self.keeps_all() { site } else { self.rows };
        self.rows += row_count;
        let mut ids = vec![code.constant(first_word)];
        ids.extend(words.ids);
        let word_count = ids.len();
        ids.resize(row_count * ROW_WORDS, code.constant(0));
        let row_type = code.uints(ROW_WORDS);
        let mut rows = Vec::new();
        for row in ids.chunks(ROW_WORDS) {
            rows.push(
                code.value(format_args!("OpCompositeConstruct {row_type} {}", row.join(" "))),
            );
        }
        let function = self.functions.entry(word_count).or_insert_with(|| code.id());
        code.call(function, &rows);
    }

    /// Defines the functions that were called.
    pub fn define_functions(&self, code: &mut Code) {
        for (&words, function) in &self.functions {
            let parameter_types = vec![code.uints(ROW_WORDS); words.div_ceil(ROW_WORDS)];
            code.define(function, &parameter_types, |code, rows| {
                let entry = &Entry { rows, words };
                match &self.writers {
                    Writers::One(is_chosen) => self.append_alone(code, is_chosen, entry),
                    Writers::OneUntil(is_chosen, turn) => {
                        self.replace(code, is_chosen, *turn, entry)
                    }
                    Writers::All => self.append_atomically(code, entry),
                }
            });
        }
    }

    /// It has one branch only, since drivers inline it at each call.
    fn append_alone(&self, code: &mut Code, is_chosen: &str, entry: &Entry) {
        let bool = code.bool();
        let uint = code.uint();
        let size = code.constant(entry.rows.len());
        let is_chosen = code.value(format_args!("OpLoad {bool} {is_chosen}"));
        code.when(&is_chosen, |code| {
            let counter = self.buffer.header_word(code, 0);
            let used = code.value(format_args!("OpLoad {uint} {counter} Volatile"));
            let start = at_most_capacity(code, &used);
            self.buffer.store_rows(code, &start, entry);
            let end = code.value(format_args!("OpIAdd {uint} {start} {size}"));
            code.line(format_args!("OpStore {counter} {end} Volatile"));
        });
    }

    /// Counts an execution of a site, and stores its entry unless the turn has passed. The first
    /// word of `entry` is the index of the site's first row.
    fn replace(&self, code: &mut Code, is_chosen: &str, turn: usize, entry: &Entry) {
        let bool = code.bool();
        let uint = code.uint();
        let one = code.constant(1);
        let turn = code.constant(turn.min(u32::MAX as usize));
        let start = code.value(format_args!("OpCompositeExtract {uint} {} 0", entry.rows[0]));
        let is_chosen = code.value(format_args!("OpLoad {bool} {is_chosen}"));
        code.when(&is_chosen, |code| {
            let counter = self.buffer.word_of_row(code, &start, 0);
            let before = code.value(format_args!("OpLoad {uint} {counter} Volatile"));
            let is_wanted = code.value(format_args!("OpULessThan {bool} {before} {turn}"));
            code.when(&is_wanted, |code| self.buffer.store_rows(code, &start, entry));
            let times = code.value(format_args!("OpIAdd {uint} {before} {one}"));
            code.line(format_args!("OpStore {counter} {times} Volatile"));
        });
    }

    fn append_atomically(&self, code: &mut Code, entry: &Entry) {
        // Under the Vulkan memory model, the `Device` scope needs a capability of its own.
        let is_vulkan_model = code.writer.module.features().memory == Some(MemoryModel::Vulkan);
        let scope = if is_vulkan_model { Scope::QueueFamily } else { Scope::Device };
        let scope = code.constant(scope.0 as usize);
        let relaxed = code.constant(0);
        let bool = code.bool();
        let uint = code.uint();
        let size = code.constant(entry.rows.len());
        let capacity = code.constant(CAPACITY);
        let counter = self.buffer.header_word(code, 0);
        // Looking first keeps the count from growing until it wraps round.
        let used = code.value(format_args!("OpAtomicLoad {uint} {counter} {scope} {relaxed}"));
        let is_open = code.value(format_args!("OpULessThanEqual {bool} {used} {capacity}"));
        code.when(&is_open, |code| {
            let used =
                code.value(format_args!("OpAtomicIAdd {uint} {counter} {scope} {relaxed} {size}"));
            let start = at_most_capacity(code, &used);
            self.buffer.store_rows(code, &start, entry);
        });
    }
}

fn at_most_capacity(code: &mut Code, index: &str) -> String {
    let bool = code.bool();
    let uint = code.uint();
    let capacity = code.constant(CAPACITY);
    let fits = code.value(format_args!("OpULessThan {bool} {index} {capacity}"));
    code.value(format_args!("OpSelect {uint} {fits} {index} {capacity}"))
}
