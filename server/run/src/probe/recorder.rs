//! Declares the buffer of a record, and writes the functions that add an entry to it.

use std::collections::BTreeMap;

use spvasm_grammar::{MemoryModel, Scope, Version};

use super::code::Code;
use super::record::{self, CAPACITY, ROW_WORDS};
use super::words::Words;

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

    /// Stores rows from the index `start` on. The stores are volatile, so that they are made in a
    /// loop that never ends.
    fn store_rows(&self, code: &mut Code, start: &str, rows: &[String]) {
        let uint = code.uint();
        let row_type = code.uints(ROW_WORDS);
        let pointer = code.pointer(self.class, &row_type);
        let member = code.constant(1);
        let variable = &self.variable;
        for (number, row) in rows.iter().enumerate() {
            let number = code.constant(number);
            let index = code.value(format_args!("OpIAdd {uint} {start} {number}"));
            let to =
                code.value(format_args!("OpAccessChain {pointer} {variable} {member} {index}"));
            code.line(format_args!("OpStore {to} {row} Volatile"));
        }
    }
}

/// Which invocations add to a record.
pub enum Writers {
    /// The one for which this `Private` Boolean is true.
    One(String),
    All,
}

/// Writes the calls that add entries to one record.
pub struct Recorder {
    pub buffer: Buffer,
    writers: Writers,
    /// The function that adds an entry, for each number of rows.
    functions: BTreeMap<usize, String>,
}

impl Recorder {
    pub fn new(buffer: Buffer, writers: Writers) -> Recorder {
        Recorder { buffer, writers, functions: BTreeMap::new() }
    }

    /// Writes a call that adds an entry.
    pub fn add_entry(&mut self, code: &mut Code, site: usize, words: Words) {
        let row_count = record::rows(words.ids.len());
        let mut ids = vec![code.constant(site)];
        ids.extend(words.ids);
        ids.resize(row_count * ROW_WORDS, code.constant(0));
        let row_type = code.uints(ROW_WORDS);
        let mut rows = Vec::new();
        for row in ids.chunks(ROW_WORDS) {
            rows.push(
                code.value(format_args!("OpCompositeConstruct {row_type} {}", row.join(" "))),
            );
        }
        let function = self.functions.entry(row_count).or_insert_with(|| code.id());
        code.call(function, &rows);
    }

    /// Defines the functions that were called.
    pub fn define_functions(&self, code: &mut Code) {
        for (&row_count, function) in &self.functions {
            let parameter_types = vec![code.uints(ROW_WORDS); row_count];
            code.define(function, &parameter_types, |code, rows| match &self.writers {
                Writers::One(is_chosen) => self.append_alone(code, is_chosen, rows),
                Writers::All => self.append_atomically(code, rows),
            });
        }
    }

    /// It has one branch only, since drivers inline it at each call.
    fn append_alone(&self, code: &mut Code, is_chosen: &str, rows: &[String]) {
        let bool = code.bool();
        let uint = code.uint();
        let size = code.constant(rows.len());
        let is_chosen = code.value(format_args!("OpLoad {bool} {is_chosen}"));
        code.when(&is_chosen, |code| {
            let counter = self.buffer.header_word(code, 0);
            let used = code.value(format_args!("OpLoad {uint} {counter} Volatile"));
            let start = at_most_capacity(code, &used);
            self.buffer.store_rows(code, &start, rows);
            let end = code.value(format_args!("OpIAdd {uint} {start} {size}"));
            code.line(format_args!("OpStore {counter} {end} Volatile"));
        });
    }

    fn append_atomically(&self, code: &mut Code, rows: &[String]) {
        // Under the Vulkan memory model, the `Device` scope needs a capability of its own.
        let is_vulkan_model = code.writer.module.features().memory == Some(MemoryModel::Vulkan);
        let scope = if is_vulkan_model { Scope::QueueFamily } else { Scope::Device };
        let scope = code.constant(scope.0 as usize);
        let relaxed = code.constant(0);
        let bool = code.bool();
        let uint = code.uint();
        let size = code.constant(rows.len());
        let capacity = code.constant(CAPACITY);
        let counter = self.buffer.header_word(code, 0);
        // Looking first keeps the count from growing until it wraps round.
        let used = code.value(format_args!("OpAtomicLoad {uint} {counter} {scope} {relaxed}"));
        let is_open = code.value(format_args!("OpULessThanEqual {bool} {used} {capacity}"));
        code.when(&is_open, |code| {
            let used =
                code.value(format_args!("OpAtomicIAdd {uint} {counter} {scope} {relaxed} {size}"));
            let start = at_most_capacity(code, &used);
            self.buffer.store_rows(code, &start, rows);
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
