//! Writes the buffers that hold the records, and the functions that add an entry to one.

use std::collections::BTreeMap;

use spvasm_grammar::{MemoryModel, Scope, Version};
use spvasm_semantics::Module;

use super::writer::Writer;
use super::{RECORD_WORDS, Record};

pub struct Recorder {
    /// A `Private` copy of `GlobalInvocationId`. Entry points may each have their own variable for the built-in.
    pub invocation: String,
    pub buffers: BTreeMap<Record, String>,
    /// One function for each record and length of entry.
    functions: BTreeMap<(Record, usize), String>,
    word_pointer: String,
    scope: Scope,
}

impl Recorder {
    pub fn new(writer: &mut Writer, module: Module, records: &[(Record, u32)]) -> Recorder {
        let is_old = module.target().version < Version(1, 3);
        let (class, block) =
            if is_old { ("Uniform", "BufferBlock") } else { ("StorageBuffer", "Block") };
        let uint = writer.uint();
        let uints = writer.uints(3);
        let words = writer.global(format_args!("OpTypeRuntimeArray {uint}"));
        let record = writer.global(format_args!("OpTypeStruct {uint} {words}"));
        let pointer = writer.shared(format!("OpTypePointer {class} {record}"));
        writer.decorations +=
            &format!("OpDecorate {words} ArrayStride 4\nOpDecorate {record} {block}\n");
        writer.decorations += &format!(
            "OpMemberDecorate {record} 0 Offset 0\nOpMemberDecorate {record} 1 Offset 4\n"
        );
        let buffers = records.iter().map(|&(record, binding)| {
            let buffer = writer.global(format_args!("OpVariable {pointer} {class}"));
            writer.decorations += &format!(
                "OpDecorate {buffer} DescriptorSet 0\nOpDecorate {buffer} Binding {binding}\n"
            );
            (record, buffer)
        });
        let buffers = buffers.collect();
        let private = writer.shared(format!("OpTypePointer Private {uints}"));
        Recorder {
            invocation: writer.global(format_args!("OpVariable {private} Private")),
            buffers,
            functions: BTreeMap::new(),
            word_pointer: writer.shared(format!("OpTypePointer {class} {uint}")),
            // Under the Vulkan memory model, the `Device` scope needs a capability of its own.
            scope: if module.features().memory == Some(MemoryModel::Vulkan) {
                Scope::QueueFamily
            } else {
                Scope::Device
            },
        }
    }

    /// Writes a call that adds an entry.
    pub fn call(&mut self, writer: &mut Writer, record: Record, site: usize, words: &[String]) {
        let void = writer.shared("OpTypeVoid");
        let site = writer.constant(site);
        let function =
            self.functions.entry((record, 1 + words.len())).or_insert_with(|| writer.id());
        writer.value(format_args!("OpFunctionCall {void} {function} {site} {}", words.join(" ")));
    }

    /// Writes the functions that were called.
    pub fn define(&self, writer: &mut Writer) {
        for (&(record, length), function) in &self.functions {
            let void = writer.shared("OpTypeVoid");
            let bool = writer.shared("OpTypeBool");
            let uint = writer.uint();
            let [zero, size, capacity, scope] =
                [0, length, RECORD_WORDS, self.scope.0 as usize].map(|it| writer.constant(it));
            let signature = writer
                .shared(format!("OpTypeFunction {void}{}", format!(" {uint}").repeat(length)));
            writer.line(format_args!("{function} = OpFunction {void} None {signature}"));
            let words: Vec<_> = (0..length)
                .map(|_| writer.value(format_args!("OpFunctionParameter {uint}")))
                .collect();
            writer.value("OpLabel");
            let buffer = &self.buffers[&record];
            let used =
                writer.value(format_args!("OpAccessChain {} {buffer} {zero}", self.word_pointer));
            let fits = |writer: &mut Writer, start: &str| {
                writer.value(format_args!("OpULessThan {bool} {start} {capacity}"))
            };
            let takes_part = match record {
                Record::Trace(invocation) => self.is_invocation(writer, invocation),
                // Looking first keeps the count from growing until it wraps round.
                Record::Print => {
                    let so_far =
                        writer.value(format_args!("OpAtomicLoad {uint} {used} {scope} {zero}"));
                    fits(writer, &so_far)
                }
            };
            writer.when(&takes_part, |writer| {
                let start = match record {
                    Record::Trace(_) => writer.value(format_args!("OpLoad {uint} {used}")),
                    Record::Print => writer
                        .value(format_args!("OpAtomicIAdd {uint} {used} {scope} {zero} {size}")),
                };
                let fits = fits(writer, &start);
                writer.when(&fits, |writer| {
                    if record != Record::Print {
                        let end = writer.value(format_args!("OpIAdd {uint} {start} {size}"));
                        writer.line(format_args!("OpStore {used} {end}"));
                    }
                    self.store(writer, buffer, &start, &words);
                });
            });
            writer.line("OpReturn\nOpFunctionEnd");
        }
    }

    fn is_invocation(&self, writer: &mut Writer, wanted: [u32; 3]) -> String {
        let bool = writer.shared("OpTypeBool");
        let uints = writer.uints(3);
        let bools = writer.vector(&bool, 3);
        let wanted = wanted.map(|it| writer.constant(it)).join(" ");
        let wanted = writer.shared(format!("OpConstantComposite {uints} {wanted}"));
        let own = writer.value(format_args!("OpLoad {uints} {}", self.invocation));
        let equal = writer.value(format_args!("OpIEqual {bools} {own} {wanted}"));
        writer.value(format_args!("OpAll {bool} {equal}"))
    }

    fn store(&self, writer: &mut Writer, buffer: &str, start: &str, words: &[String]) {
        let uint = writer.uint();
        let member = writer.constant(1);
        for (index, word) in words.iter().enumerate() {
            let index = writer.constant(index);
            let index = writer.value(format_args!("OpIAdd {uint} {start} {index}"));
            let pointer = writer.value(format_args!(
                "OpAccessChain {} {buffer} {member} {index}",
                self.word_pointer
            ));
            writer.line(format_args!("OpStore {pointer} {word}"));
        }
    }
}
