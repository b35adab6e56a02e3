//! Puts probes in place of `NonSemantic.DebugPrintf`, and reads the messages from their record.

use spvasm_grammar::Op;
use spvasm_job::printf::{self, Argument, Component, Dialect};
use spvasm_script::data::Scalar;
use spvasm_semantics::{Arg, Inst, Module};

use super::code::Code;
use super::record::{Entry, FULL_ENTRY, Record};
use super::recorder::Recorder;
use super::words::{Recorded, Words};
use crate::trace::layout::layout;

const PRINTF: &str = "NonSemantic.DebugPrintf";

/// The module's imports of the set that prints.
pub fn imports<'a>(module: Module<'a>) -> impl Iterator<Item = &'a Inst> {
    let is_printf = |import: &&Inst| import.arg(0).and_then(Arg::string) == Some(PRINTF);
    module.all(Op::ExtInstImport).iter().filter(is_printf)
}

/// One `DebugPrintf`. Its entries begin with the three words of the invocation.
struct Site {
    format: String,
    arguments: Vec<Vec<Recorded>>,
    words: usize,
}

/// All that it takes to read the record of the printed messages.
pub struct Prints {
    sites: Vec<Site>,
}

impl Prints {
    /// Replaces each `DebugPrintf`, so that no layer prints it again. `invocation` is the `Private`
    /// variable that tells invocations apart.
    pub fn add(code: &mut Code, recorder: &mut Recorder, invocation: &str) -> Prints {
        let module = code.writer.module;
        let mut sites = Vec::new();
        for inst in module.code().filter(|inst| module.import_name(inst) == Some(PRINTF)) {
            if module.is_before_functions(inst) {
                code.writer.remove(inst);
                continue;
            }
            let mut words = Words::default();
            let uints = code.uints(3);
            let id = code.value(format_args!("OpLoad {uints} {invocation}"));
            words.add_components(code, &id, Scalar::Uint(4), 3);
            let arguments = add_arguments(code, inst, &mut words);
            let format = format_of(module, inst).unwrap_or_default().into();
            let site = Site { format, arguments, words: words.ids.len() };
            recorder.add_entry(code, sites.len(), words);
            sites.push(site);
            code.put_instead_of(inst);
            remove_annotations(code, inst);
        }
        for import in imports(module) {
            code.writer.remove(import);
            remove_annotations(code, import);
        }
        Prints { sites }
    }

    /// The messages. Sorting them by invocation makes a single dispatch's output the same on every
    /// run.
    pub fn read(&self, record: &Record, sort: bool) -> Vec<String> {
        let mut entries = record.entries(|site| Some(self.sites.get(site)?.words));
        if sort {
            entries.sort_by_key(|entry| [entry.words[2], entry.words[1], entry.words[0]]);
        }
        entries.iter().map(|entry| self.message(entry)).collect()
    }

    fn message(&self, entry: &Entry) -> String {
        let site = &self.sites[entry.site];
        let mut arguments: Vec<Argument> = Vec::new();
        for scalars in &site.arguments {
            arguments.push(scalars.iter().map(|&it| component(it, entry.words)).collect());
        }
        let message = printf::format(&site.format, &arguments, Dialect::Debug);
        message.trim_end_matches('\n').into()
    }
}

fn format_of<'a>(module: Module<'a>, inst: &Inst) -> Option<&'a str> {
    module.def_of(inst.arg(0)?)?.arg(0)?.string()
}

/// Records the arguments up to the first that cannot be.
fn add_arguments(code: &mut Code, inst: &Inst, words: &mut Words) -> Vec<Vec<Recorded>> {
    let module = code.writer.module;
    let mut arguments = Vec::new();
    for id in inst.args_from(1).filter_map(Arg::id) {
        let Some(ty) = module.type_of(id) else { break };
        if layout(ty).is_none() || words.ids.len() >= FULL_ENTRY {
            break;
        }
        arguments.push(words.add(code, &module.spell(id), ty));
    }
    arguments
}

/// Removes the names and decorations of a result that is gone.
fn remove_annotations(code: &mut Code, inst: &Inst) {
    let Some(id) = inst.result() else { return };
    for annotation in code.writer.module.notes(id) {
        code.writer.remove(annotation);
    }
}

fn component(recorded: Recorded, words: &[u32]) -> Component {
    let scalar = recorded.scalar;
    let bits = recorded.read(words);
    if scalar.is_float() {
        Component::Float(scalar.number(bits).to_f64())
    } else {
        Component::Integer { bits, width: 8 * scalar.size() as u32 }
    }
}
