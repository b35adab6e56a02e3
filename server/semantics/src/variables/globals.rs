//! Which functions write the global variables that are followed.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{Decoration, ExecutionModel, Op};

use super::accesses::{Home, Kind, Variable, summaries};
use crate::db::Db;
use crate::db::inputs::{Function, ModuleId};
use crate::entry::EntryPoint;
use crate::flow::functions;
use crate::module::Module;
use crate::names::Id;

/// The stages in which an invocation can read another's outputs.
const SHARING_OUTPUTS: [ExecutionModel; 4] = [
    ExecutionModel::TessellationControl,
    ExecutionModel::MeshEXT,
    ExecutionModel::MeshNV,
    ExecutionModel::TaskNV,
];

/// The functions that may change a variable.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Writers {
    /// In order.
    pub functions: Vec<Function>,
    pub escapes: bool,
}

/// The ids of the global variables that are followed.
#[salsa::tracked]
pub(super) fn followed_globals(db: &dyn Db, id: ModuleId) -> FxHashSet<Id> {
    let variables = Module::new(db, id).all(Op::Variable).iter();
    let followed = variables.filter(|it| it.variable_class().and_then(Home::of_variable).is_some());
    followed.filter_map(|variable| variable.result()).collect()
}

#[salsa::tracked]
fn global_writers(db: &dyn Db, id: ModuleId) -> FxHashMap<Id, Writers> {
    let module = Module::new(db, id);
    let globals = followed_globals(db, id);
    let mut all = FxHashMap::<Id, Writers>::default();
    for function in functions::with_ids(module, &functions::naming(module, globals)) {
        for access in summaries(db, function).flat_map(|summary| &summary.accesses) {
            if access.kind == Kind::Read || !globals.contains(&access.variable) {
                continue;
            }
            let writers = all.entry(access.variable).or_default();
            writers.escapes |= access.kind == Kind::Escape;
            if writers.functions.last() != Some(&function) {
                writers.functions.push(function);
            }
        }
    }
    all
}

/// Who may change a global variable, if anything does.
pub(crate) fn writers<'a>(module: Module<'a>, variable: Id) -> Option<&'a Writers> {
    global_writers(module.db, module.id()).get(&variable)
}

/// Whether only `function` itself can give a global variable a value that it then reads.
#[salsa::tracked(returns(copy))]
fn only_own_writes_count(db: &dyn Db, function: Function, id: Id) -> bool {
    let module = Module::new(db, function.module(db));
    let Some(def) = module.def(id) else { return false };
    // Blocks in the workgroup's memory all begin at the same address.
    let is_aliased = module.variable_type(def).is_none_or(|ty| ty.is_block())
        && def.variable_class().and_then(Home::of_variable) == Some(Home::Workgroup);
    if is_aliased || module.has_decoration(id, Decoration::LinkageAttributes) {
        return false;
    }
    let Some(writers) = writers(module, id) else { return true };
    if writers.functions != [function] {
        return false;
    }
    // An entry point runs once, but other invocations may write what they share with it.
    let notes = function.header(db).result().map_or(&[][..], |id| module.notes(id));
    let mut entries = notes.iter().filter_map(|note| EntryPoint::new(module, note)).peekable();
    let shares_outputs = |entry: EntryPoint<'_>| SHARING_OUTPUTS.contains(&entry.model);
    entries.peek().is_some()
        && match def.variable_class().and_then(Home::of_variable) {
            Some(Home::Private) => true,
            Some(Home::Output) => !entries.any(shares_outputs),
            _ => false,
        }
}

/// Whether a variable has no value in a function until that function writes it.
pub(super) fn starts_unwritten(db: &dyn Db, function: Function, variable: Variable) -> bool {
    match variable.home {
        _ if variable.initializer.is_some() => false,
        Home::Function => true,
        Home::Parameter => false,
        Home::Private | Home::Output | Home::Workgroup => {
            only_own_writes_count(db, function, variable.id)
        }
    }
}
