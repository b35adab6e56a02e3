//! Entry points and their execution modes.

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExecutionMode, ExecutionModel, Op};

use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;

/// An `OpEntryPoint` without syntax errors.
#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    /// Its module.
    pub module: Module<'a>,
    /// The instruction.
    pub inst: &'a Inst,
    /// Its stage.
    pub model: ExecutionModel,
    /// Its function.
    pub function: Id,
    /// Its name for the client API.
    pub name: &'a str,
}

impl<'a> EntryPoint<'a> {
    /// The entry point that an instruction declares.
    pub fn new(module: Module<'a>, inst: &'a Inst) -> Option<EntryPoint<'a>> {
        if inst.op() != Op::EntryPoint || !inst.is_whole() {
            return None;
        }
        let [model, function, name] = inst.args()?;
        Some(EntryPoint {
            module,
            inst,
            model: model.get()?,
            function: function.id()?,
            name: name.string()?,
        })
    }

    /// The operands that list its interface.
    pub fn interface(self) -> impl Iterator<Item = Arg<'a>> + Clone {
        self.inst.args_from(3)
    }

    /// Its execution modes. Each operand is [followed](Arg::following) by the mode's parameters.
    pub fn modes(self) -> impl Iterator<Item = (Arg<'a>, ExecutionMode)> {
        let by_function = modes_by_function(self.module.db(), self.module.id());
        by_function.get(&self.function).into_iter().flatten().filter_map(Inst::find)
    }

    /// The operand that sets an execution mode.
    pub fn mode(self, mode: ExecutionMode) -> Option<Arg<'a>> {
        self.modes().find(|&(_, found)| found == mode).map(|(arg, _)| arg)
    }
}

/// The instructions that set each function's modes, in order.
///
/// The function's notes hold them too, but among its entry points, of which there can be thousands.
#[salsa::tracked]
fn modes_by_function(db: &dyn Db, id: ModuleId) -> FxHashMap<Id, Vec<Inst>> {
    let module = Module::new(db, id);
    let mut all = [module.all(Op::ExecutionMode), module.all(Op::ExecutionModeId)].concat();
    all.sort_unstable_by_key(Inst::key);
    let mut by_function: FxHashMap<Id, Vec<Inst>> = FxHashMap::default();
    for inst in all {
        if let Some(function) = inst.arg(0).and_then(Arg::id) {
            by_function.entry(function).or_default().push(inst);
        }
    }
    by_function
}

impl<'a> Module<'a> {
    /// The entry points in order.
    pub fn entry_points(self) -> impl Iterator<Item = EntryPoint<'a>> {
        self.all(Op::EntryPoint).iter().filter_map(move |inst| EntryPoint::new(self, inst))
    }
}
