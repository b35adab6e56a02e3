//! Decides what is recorded, and where the lines that record it go.

use rustc_hash::FxHashMap;
use spvasm_grammar::{BuiltIn, Decoration, Op, Version};
use spvasm_script::Span;
use spvasm_semantics::{Decorated, EntryPoint, Function, Inst, Key, Module, is_terminator};

use super::record::Site;
use super::recorder::Recorder;
use super::writer::Writer;
use super::{LONGEST_ENTRY, Record, values};
use crate::trace::code;
use crate::trace::layout::layout;

const PRINTF: &str = "NonSemantic.DebugPrintf";

/// Whether a module imports the set that prints.
pub fn prints(module: Module) -> bool {
    module
        .all(Op::ExtInstImport)
        .iter()
        .any(|import| import.arg(0).and_then(|arg| arg.string()) == Some(PRINTF))
}

struct Instrumenter<'a> {
    module: Module<'a>,
    writer: Writer,
    recorder: Recorder,
    trace: Option<Record>,
    spans: FxHashMap<Key, Span>,
    sites: Vec<Site>,
    /// Text to insert, by its offset in the file.
    insertions: Vec<(usize, String)>,
}

/// The instrumented text of a valid module, and its sites. `entries` are indexes of compute entry points.
pub fn instrument(
    module: Module,
    entries: &[usize],
    records: &[(Record, u32)],
) -> (String, Vec<Site>) {
    let text = module.db().slice(module.range());
    let mut writer = Writer::new(module, &text);
    let recorder = Recorder::new(&mut writer, module, records);
    let trace = records.iter().map(|it| it.0).find(|&it| it != Record::Print);
    let mut this = Instrumenter {
        module,
        writer,
        recorder,
        trace,
        spans: code::spans(module),
        sites: Vec::new(),
        insertions: Vec::new(),
    };

    let running = code::running(module, entries);
    let built_ins: FxHashMap<_, _> =
        running.iter().map(|&entry| (entry.function, this.built_in(entry))).collect();
    for entry in module.entry_points() {
        this.extend_interface(entry, built_ins.get(&entry.function).map(|it| &*it.0));
    }
    for (index, function) in code::reached(module, entries).into_iter().enumerate() {
        let id = function.header(module.db()).result();
        this.function(index, function, id.and_then(|id| built_ins.get(&id)));
    }
    this.finish(&text)
}

impl<'a> Instrumenter<'a> {
    fn span(&self, inst: &Inst) -> Span {
        self.spans[&inst.key()].clone()
    }

    /// The variable that holds an entry point's `GlobalInvocationId`, and the type that it holds.
    fn built_in(&mut self, entry: EntryPoint) -> (String, String) {
        let module = self.module;
        let own = entry.interface().find_map(|arg| {
            let id = arg.id()?;
            let ty = module.variable_type(module.def(id)?)?;
            let built_in = module.decoration(id, Decoration::BuiltIn).and_then(Decorated::get);
            (built_in == Some(BuiltIn::GlobalInvocationId))
                .then(|| (module.spell(id), module.spell(ty.id())))
        });
        own.unwrap_or_else(|| {
            let uints = self.writer.uints(3);
            let pointer = self.writer.shared(format!("OpTypePointer Input {uints}"));
            let variable = self.writer.global(format_args!("OpVariable {pointer} Input"));
            self.writer.decorations +=
                &format!("OpDecorate {variable} BuiltIn GlobalInvocationId\n");
            (variable, uints)
        })
    }

    /// Entry points that do not run are extended too, since they may share functions with those that do.
    fn extend_interface(&mut self, entry: EntryPoint, built_in: Option<&str>) {
        let is_listed = |variable: &&str| {
            entry
                .interface()
                .any(|arg| arg.id().is_some_and(|id| self.module.spell(id) == *variable))
        };
        let mut added: Vec<_> = built_in.filter(|it| !is_listed(it)).into_iter().collect();
        if self.module.target().version >= Version(1, 4) {
            added.extend(
                self.recorder
                    .buffers
                    .values()
                    .chain([&self.recorder.invocation])
                    .map(String::as_str),
            );
        }
        self.insertions.push((self.span(entry.inst).end, added.join(" ")));
    }

    fn function(&mut self, index: usize, function: Function, built_in: Option<&(String, String)>) {
        let code: Vec<_> = function.code(self.module.db()).collect();
        let blocks = code.split_inclusive(|inst| is_terminator(inst.op()));
        for (number, block) in blocks.enumerate() {
            // The first block's slice also holds the parameters.
            let Some(label) = block.iter().find(|inst| inst.op() == Op::Label) else { continue };
            let leads =
                |inst: &&Inst| matches!(inst.op(), Op::Label | Op::Phi) || inst.is_variable();
            let last_leader = block.iter().rposition(leads).unwrap_or(0);
            if let Some((variable, ty)) = built_in.filter(|_| number == 0) {
                self.note_invocation(variable, ty);
            }
            if let (Some(trace), Some(id)) = (self.trace, label.result()) {
                self.record(
                    trace,
                    Site::Block {
                        name: self.module.spell(id),
                        function: index,
                        is_first: number == 0,
                    },
                    &[],
                );
            }
            for (at, inst) in block.iter().enumerate() {
                if self.module.import_name(inst) == Some(PRINTF) {
                    self.print(inst);
                } else if inst.op() != Op::Function {
                    self.result(inst);
                }
                if at >= last_leader {
                    self.insertions.push((self.span(inst).end, self.writer.take_code()));
                }
            }
        }
    }

    fn note_invocation(&mut self, variable: &str, ty: &str) {
        let uints = self.writer.uints(3);
        let mut id = self.writer.value(format_args!("OpLoad {ty} {variable}"));
        if ty != uints {
            id = self.writer.value(format_args!("OpBitcast {uints} {id}"));
        }
        self.writer.line(format_args!("OpStore {} {id}", self.recorder.invocation));
    }

    fn record(&mut self, record: Record, site: Site, words: &[String]) {
        self.recorder.call(&mut self.writer, record, self.sites.len(), words);
        self.sites.push(site);
    }

    fn result(&mut self, inst: &Inst) -> Option<()> {
        let trace = self.trace?;
        let id = inst.result()?;
        let ty = self.module.result_type(inst)?;
        // A conversion with its own rounding mode may be used by stores alone.
        let is_usable =
            inst.op() != Op::Undef && !self.module.has_decoration(id, Decoration::FPRoundingMode);
        let layout = layout(ty).filter(|_| is_usable)?;
        let name = self.module.spell(id);
        let mut words = Vec::new();
        values::to_words(&mut self.writer, &name, ty, &mut words);
        self.record(trace, Site::Value { name, layout }, &words);
        Some(())
    }

    fn print(&mut self, inst: &Inst) -> Option<()> {
        let module = self.module;
        let format = module.def_of(inst.arg(0)?)?.arg(0)?.string()?.into();
        let uints = self.writer.uints(3);
        let mut words = Vec::new();
        let mut arguments = Vec::new();
        let invocation =
            self.writer.value(format_args!("OpLoad {uints} {}", self.recorder.invocation));
        values::split(&mut self.writer, invocation, 3, &mut words);
        for (id, ty) in inst.args_from(1).map_while(|arg| arg.id().zip(module.type_of(arg.id()?))) {
            let Some(layout) =
                layout(ty).filter(|it| words.len() + it.size.div_ceil(4) < LONGEST_ENTRY)
            else {
                break;
            };
            values::to_words(&mut self.writer, &module.spell(id), ty, &mut words);
            arguments.push(layout);
        }
        self.record(Record::Print, Site::Print { format, arguments }, &words);
        Some(())
    }

    fn finish(mut self, text: &str) -> (String, Vec<Site>) {
        self.recorder.define(&mut self.writer);
        let before = |is_wanted: fn(&Inst) -> bool| {
            self.span(
                self.module
                    .code()
                    .find(|inst| is_wanted(inst))
                    .expect("a valid entry point has a type and a function"),
            )
            .start
        };
        let types = before(|inst| {
            inst.is_type() || matches!(inst.op(), Op::TypeForwardPointer | Op::Line | Op::NoLine)
        });
        let functions = before(|inst| inst.op() == Op::Function);
        let start = usize::from(self.module.range().start());
        let end = usize::from(self.module.range().end());
        let definitions = self.writer.take_code();
        self.insertions.extend([
            (types, self.writer.decorations),
            (functions, self.writer.globals),
            (end, definitions),
        ]);
        self.insertions.retain(|it| !it.1.is_empty());
        self.insertions.sort_by_key(|it| it.0);

        let mut out = String::new();
        let mut copied = 0;
        for (offset, inserted) in &self.insertions {
            out.extend([&text[copied..offset - start], "\n", inserted, "\n"]);
            copied = offset - start;
        }
        (out, self.sites)
    }
}
