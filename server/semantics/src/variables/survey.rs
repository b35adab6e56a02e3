//! What a function's accesses show, without a look at the rest of its code.

use rustc_hash::FxHashMap;

use super::accesses::{Home, Kind};
use super::contents::{Contents, Taint, own_initial_masks};
use super::follow::fate_in_call;
use super::globals::followed_globals;
use super::versions::{Linked, Version, Versions};
use crate::db::Db;
use crate::db::inputs::{Function, ModuleId};
use crate::flow::functions;
use crate::module::Module;
use crate::names::Id;

/// How many writes to other parts of a variable may stand between a constant and its load.
const MOST_WRITES_PASSED: usize = 8;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Survey {
    /// Whether something is read that may have no value yet.
    pub reads_early: bool,
    stored_constants: FxHashMap<Id, Id>,
}

#[salsa::tracked]
pub(super) fn survey(db: &dyn Db, function: Function) -> Survey {
    let Some(versions) = Versions::new(db, function) else { return Survey::default() };
    let mut stored_constants = FxHashMap::default();
    for linked in versions.accesses.iter().filter(|linked| linked.access.kind == Kind::Read) {
        if let Some(constant) = constant_read_by(&versions, linked)
            && let Some(load) = linked.access.inst.result()
        {
            stored_constants.insert(load, constant);
        }
    }
    Survey { reads_early: may_use_unwritten(db, function, &versions), stored_constants }
}

/// Whether a read finds something unwritten, loops aside. It looks only at the accesses.
fn may_use_unwritten(db: &dyn Db, function: Function, versions: &Versions) -> bool {
    let module = Module::new(db, function.module(db));
    let mut contents = Contents::new(versions, own_initial_masks(db, function, versions));
    let mut merges = versions.merges.iter().enumerate().peekable();
    for (index, linked) in versions.accesses.iter().enumerate() {
        while let Some((merge, _)) = merges.next_if(|(_, merge)| merge.block <= linked.block) {
            contents.merge(merge);
        }
        match linked.access.kind {
            Kind::Read if contents.read(linked).mask != 0 => return true,
            Kind::Read | Kind::Escape => {}
            Kind::Write | Kind::WriteConstant => contents.write(index, Taint::default()),
            Kind::Passed(position) => {
                let call = &linked.access.inst;
                let (_, fate) =
                    contents.pass(index, || fate_in_call(module, call, position.into()));
                if fate.matters.is_some() || fate.returned != 0 {
                    return true;
                }
            }
        }
    }
    false
}

fn constant_read_by(versions: &Versions, read: &Linked) -> Option<Id> {
    let followed = &versions.variables[read.variable as usize];
    let part = read.access.part;
    if followed.variable.home != Home::Function || followed.escapes || !part.is_exact {
        return None;
    }
    let mut version = read.before;
    for _ in 0..=MOST_WRITES_PASSED {
        let write = match version {
            Version::Written(index) => &versions.accesses[index as usize],
            Version::Initial if part.span.count == followed.variable.scalars => {
                return followed.variable.initializer;
            }
            Version::Initial | Version::Merged(_) => return None,
        };
        if write.access.kind == Kind::WriteConstant && write.access.part == part {
            return write.access.inst.arg(1)?.id();
        }
        if part.span.seen_from(write.access.part.span).is_some() {
            return None;
        }
        version = write.before;
    }
    None
}

/// The loads of a function that always give a constant that was put in a `Function` variable, each
/// with that constant.
pub fn stored_constants(db: &dyn Db, function: Function) -> &FxHashMap<Id, Id> {
    &survey(db, function).stored_constants
}

/// The functions that declare a variable or name a followed global one, in order. In a module
/// without such variables this reads no code, so the analyses cost it nothing.
#[salsa::tracked(returns(deref))]
pub fn functions_with_variables(db: &dyn Db, id: ModuleId) -> Vec<Function> {
    let module = Module::new(db, id);
    let mut ids = functions::holding(module, module.local_variables());
    ids.extend(functions::naming(module, followed_globals(db, id)));
    functions::with_ids(module, &ids)
}
