//! The source's variables, and the ids that hold them.

use spvasm_grammar::Op;

use super::operands::{debug_name, def_at, number_at, string_at};
use super::position::{PositionArgs, SourcePosition};
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;

/// The `DebugOperation` that reads through a pointer.
const DEREF: u32 = 0;

/// A `DebugLocalVariable` or a `DebugGlobalVariable`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SourceVariable<'a> {
    /// The result of that instruction.
    pub id: Id,
    /// Its name in the source. A block without an instance name has an empty one.
    pub name: &'a str,
    /// Where the source declares it.
    pub declared: Option<SourcePosition<'a>>,
    /// The lexical scope that it belongs to.
    pub scope: Option<Id>,
    /// Its place among its function's parameters, from 1, if it is one.
    pub parameter: Option<u32>,
    /// Whether it is a `DebugGlobalVariable`.
    pub is_global: bool,
}

/// A statement that an id holds a variable of the source, or a part of one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binding<'a> {
    /// The `DebugDeclare`, `DebugValue` or `DebugGlobalVariable`.
    pub inst: &'a Inst,
    /// The variable.
    pub variable: SourceVariable<'a>,
    /// The id. It is `None` where the value is optimized away, or needs an expression we do not
    /// read.
    pub holder: Option<Id>,
    /// Whether the id points to the value. Otherwise it is the value, from `inst` on.
    pub is_pointer: bool,
    /// The ids of the indexes that lead to the part. There are none for the whole variable.
    pub indexes: Vec<Id>,
    /// The `DebugInlinedAt` that tells this copy of an inlined function's variable from the others.
    pub inlined_at: Option<Id>,
}

impl<'a> SourceVariable<'a> {
    fn of(module: Module<'a>, inst: &Inst) -> Option<SourceVariable<'a>> {
        let is_global = match debug_name(module, inst)? {
            "DebugLocalVariable" => false,
            "DebugGlobalVariable" => true,
            _ => return None,
        };
        let position = PositionArgs { file: 2, line: 3, column: 4 };
        let argument = inst.args_from(6).find(|arg| arg.role() == Some("Arg Number"));
        Some(SourceVariable {
            id: inst.result()?,
            name: string_at(module, inst, 0)?,
            declared: SourcePosition::read(module, inst, position),
            scope: inst.arg(5).and_then(Arg::id),
            parameter: argument.and_then(|arg| number_at(module, inst, arg.position()?)),
            is_global,
        })
    }

    /// The way to one of its parts, such as `light.position`. A part that has no name is given by
    /// its index.
    pub fn part_name(&self, module: Module<'_>, indexes: &[usize]) -> String {
        let mut ty = module.def(self.id).and_then(|variable| def_at(module, variable, 1));
        let mut names = Vec::new();
        for &index in indexes {
            let member = ty.and_then(|composite| member_of(module, composite, index));
            let name = member.and_then(|member| string_at(module, member, 0));
            names.push(name.map_or(index.to_string(), str::to_owned));
            ty = member.and_then(|member| def_at(module, member, 1));
        }
        names.join(".")
    }
}

/// A `DebugTypeMember` of a `DebugTypeComposite`.
fn member_of<'a>(module: Module<'a>, composite: &Inst, index: usize) -> Option<&'a Inst> {
    if debug_name(module, composite) != Some("DebugTypeComposite") {
        return None;
    }
    let operands = composite.args_from(0).filter_map(|arg| module.def_of(arg));
    operands.filter(|def| debug_name(module, def) == Some("DebugTypeMember")).nth(index)
}

/// What a `DebugExpression` does with an id.
#[derive(PartialEq, Eq)]
enum Expression {
    Nothing,
    Dereference,
    Other,
}

fn expression(module: Module<'_>, inst: &Inst) -> Expression {
    let Some(def) = def_at(module, inst, 2) else { return Expression::Other };
    let first = def_at(module, def, 0).and_then(|operation| number_at(module, operation, 0));
    match def.args_from(0).len() {
        0 => Expression::Nothing,
        1 if first == Some(DEREF) => Expression::Dereference,
        _ => Expression::Other,
    }
}

/// The value that an argument names, unless that is `OpUndef` or `DebugInfoNone`.
fn value_at(module: Module<'_>, inst: &Inst, position: usize) -> Option<Id> {
    let def = def_at(module, inst, position)?;
    if def.op() == Op::Undef || def.type_arg().is_none() || debug_name(module, def).is_some() {
        return None;
    }
    def.result()
}

impl<'a> Binding<'a> {
    pub(super) fn of(module: Module<'a>, inst: &'a Inst, inlined_at: Option<Id>) -> Option<Self> {
        let is_declare = match debug_name(module, inst)? {
            "DebugGlobalVariable" => return Binding::of_global(module, inst),
            "DebugDeclare" => true,
            "DebugValue" => false,
            _ => return None,
        };
        let expression = expression(module, inst);
        let holder = match expression {
            Expression::Nothing => value_at(module, inst, 1),
            Expression::Dereference if !is_declare => value_at(module, inst, 1),
            _ => None,
        };
        // A parameter that is passed by value is declared without a pointer.
        let holds_pointer =
            holder.and_then(|id| module.type_of(id)).is_some_and(|ty| ty.is_pointer());
        Some(Binding {
            inst,
            variable: SourceVariable::of(module, def_at(module, inst, 0)?)?,
            holder,
            is_pointer: holds_pointer && (is_declare || expression == Expression::Dereference),
            indexes: inst.args_from(3).filter_map(Arg::id).collect(),
            inlined_at,
        })
    }

    fn of_global(module: Module<'a>, inst: &'a Inst) -> Option<Self> {
        let holder = value_at(module, inst, 7);
        Some(Binding {
            inst,
            variable: SourceVariable::of(module, inst)?,
            holder,
            is_pointer: holder.and_then(|id| module.def(id)).is_some_and(Inst::is_variable),
            indexes: Vec::new(),
            inlined_at: None,
        })
    }
}
