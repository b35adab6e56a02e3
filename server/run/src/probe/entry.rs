//! Wraps an entry point's function in another, which does what the probes need first and last.

use spvasm_grammar::{BuiltIn, Decoration, ExecutionModel, Version};
use spvasm_semantics::{Decorated, EntryPoint, Id, Ty};

use super::code::Code;
use super::loops::LoopChecks;

/// The `Private` variables that say which invocation is running.
pub struct Identity {
    /// Three `u32`s.
    pub invocation: String,
    /// A Boolean.
    pub is_traced: String,
    traced: Option<[u32; 3]>,
}

impl Identity {
    pub fn new(code: &mut Code, traced: Option<[u32; 3]>) -> Identity {
        let uints = code.uints(3);
        let bool = code.bool();
        let invocation = code.variable("Private", &uints);
        let is_traced = code.variable("Private", &bool);
        Identity { invocation, is_traced, traced }
    }

    fn set(&self, code: &mut Code, id: &str) {
        code.line(format_args!("OpStore {} {id}", self.invocation));
        let Some(traced) = self.traced else { return };
        let bool = code.bool();
        let bools = code.vector(&bool, 3);
        let traced = code.constants(&traced.map(|coordinate| coordinate as usize));
        let equal = code.value(format_args!("OpIEqual {bools} {id} {traced}"));
        let all_equal = code.value(format_args!("OpAll {bool} {equal}"));
        code.line(format_args!("OpStore {} {all_equal}", self.is_traced));
    }
}

/// Wraps the function of an entry point that runs.
pub fn wrap(
    code: &mut Code,
    entry: EntryPoint,
    identity: Option<&Identity>,
    loops: Option<&LoopChecks>,
) {
    let module = entry.module;
    let wrapper = code.id();
    code.define(&wrapper, &[], |code, _| {
        if let Some(identity) = identity {
            let id = invocation_id(code, entry);
            identity.set(code, &id);
        }
        if let Some(loops) = loops {
            loops.prologue(code);
        }
        code.call(&module.spell(entry.function), &[]);
        if let Some(loops) = loops {
            loops.epilogue(code);
        }
    });
    let in_entry_points = sharers(entry).filter_map(|sharer| sharer.inst.arg(1));
    let in_modes = entry.modes().filter_map(|(mode, _)| mode.inst().arg(0));
    for mention in in_entry_points.chain(in_modes) {
        code.writer.replace(mention, &wrapper);
    }
}

/// Lists the probes' variables in each entry point, where the version asks for that. Those that do
/// not run need them too, since they may share functions with those that do.
pub fn extend_interfaces(code: &mut Code, variables: &[String]) {
    let module = code.writer.module;
    if module.target().version >= Version(1, 4) {
        for entry in module.entry_points() {
            code.writer.append(entry.inst, &variables.join(" "));
        }
    }
}

/// The entry points that have the same function as this one, and so the same execution modes.
fn sharers<'a>(entry: EntryPoint<'a>) -> impl Iterator<Item = EntryPoint<'a>> {
    entry.module.entry_points().filter(move |other| other.function == entry.function)
}

/// Writes the code that gives the three `u32`s by which the user names an invocation.
fn invocation_id(code: &mut Code, entry: EntryPoint) -> String {
    if entry.model == ExecutionModel::Fragment {
        return pixel(code, entry);
    }
    let uints = code.uints(3);
    let (id, ty) = load_built_in(code, entry, BuiltIn::GlobalInvocationId, &uints);
    if ty == uints { id } else { code.value(format_args!("OpBitcast {uints} {id}")) }
}

/// Writes the code that gives a fragment's x and y, and 0.
fn pixel(code: &mut Code, entry: EntryPoint) -> String {
    let float = code.float();
    let floats = code.vector(&float, 4);
    let (coordinate, _) = load_built_in(code, entry, BuiltIn::FragCoord, &floats);
    let uint = code.uint();
    let [x, y] = [0, 1].map(|axis| {
        let centre = code.value(format_args!("OpCompositeExtract {float} {coordinate} {axis}"));
        code.value(format_args!("OpConvertFToU {uint} {centre}"))
    });
    let uints = code.uints(3);
    let zero = code.constant(0);
    code.value(format_args!("OpCompositeConstruct {uints} {x} {y} {zero}"))
}

/// Loads an input, and gives its value and type. If the entry point lacks it, it is declared with
/// `usual_type`.
fn load_built_in(
    code: &mut Code,
    entry: EntryPoint,
    built_in: BuiltIn,
    usual_type: &str,
) -> (String, String) {
    let module = entry.module;
    let (variable, ty) = match listed_built_in(entry, built_in) {
        Some((variable, ty)) => (module.spell(variable), module.spell(ty.id())),
        None => {
            let variable = code.variable("Input", usual_type);
            code.annotate(format_args!("OpDecorate {variable} BuiltIn {built_in}"));
            (variable, usual_type.into())
        }
    };
    for sharer in sharers(entry).filter(|&sharer| listed_built_in(sharer, built_in).is_none()) {
        code.writer.append(sharer.inst, &variable);
    }
    (code.value(format_args!("OpLoad {ty} {variable}")), ty)
}

/// The variable of a built-in in an entry point's interface, and the type that it holds.
fn listed_built_in<'a>(entry: EntryPoint<'a>, wanted: BuiltIn) -> Option<(Id, Ty<'a>)> {
    let module = entry.module;
    let is_wanted = |&id: &Id| {
        module.decoration(id, Decoration::BuiltIn).and_then(Decorated::get) == Some(wanted)
    };
    let variable = entry.interface().filter_map(|arg| arg.id()).find(is_wanted)?;
    Some((variable, module.variable_type(module.def(variable)?)?))
}
