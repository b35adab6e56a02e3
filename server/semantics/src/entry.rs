//! Entry points and their execution modes.

use spvasm_grammar::{ExecutionMode, ExecutionModel, Op};

use crate::{Arg, Id, Inst, Module};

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
        let [model, function, name] =
            inst.args().filter(|_| inst.op() == Op::EntryPoint && inst.is_whole())?;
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
        self.module
            .notes(self.function)
            .iter()
            .filter(|note| note.op() != Op::EntryPoint)
            .filter_map(Inst::find)
    }

    /// The operand that sets an execution mode.
    pub fn mode(self, mode: ExecutionMode) -> Option<Arg<'a>> {
        self.modes().find(|found| found.1 == mode).map(|found| found.0)
    }
}

impl<'a> Module<'a> {
    /// The entry points in order.
    pub fn entry_points(self) -> impl Iterator<Item = EntryPoint<'a>> {
        self.all(Op::EntryPoint).iter().filter_map(move |inst| EntryPoint::new(self, inst))
    }
}
