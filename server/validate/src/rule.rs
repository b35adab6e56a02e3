//! How rules are declared: the rows of a family's table.

use spvasm_grammar::{Grammar, Op};
use spvasm_semantics::{Branches, Function, Inst};

use crate::checked::Checked;
use crate::context::Cx;
use crate::pattern::Pattern;
use crate::signature::Signature;

/// A rule for one instruction.
pub(crate) type Check = for<'a> fn(&Cx<'a>, &'a Inst) -> Checked;
pub(crate) type FunctionCheck = fn(&Cx<'_>, Function, &Branches) -> Checked;
pub(crate) type ModuleCheck = fn(&Cx<'_>) -> Checked;
/// A question about what a module declares. It reads only capabilities, the target and the lists of
/// types and decorations, so that few edits ask it again.
pub(crate) type Condition = fn(&Cx<'_>) -> bool;

/// A row of a family's table.
pub(crate) enum Rule {
    /// Runs first, and the instruction's other rules run only if it holds.
    /// `OpSpecConstantOp` follows that of its operation.
    Signature(On, Signature),
    /// Like `Signature`, where `spirv-val` checks nothing: a mismatch is a warning, and the other
    /// rules still run.
    Advice(On, Signature),
    Check(On, Check),
    /// Rows of `Check` that run only in a module for which the condition holds. This keeps a rare
    /// rule for a common instruction from slowing other modules down.
    When(Condition, &'static [Rule]),
    /// For every instruction, so it must return quickly for those that it is not about.
    Every(Check),
    /// Once for each function, and again when what it read changes.
    Function(FunctionCheck),
    /// Once for the module, and again when what it read changes.
    Module(ModuleCheck),
    /// Opcodes with no rule of their own, and why.
    Exempt(&'static [Op], &'static str),
}

/// The instructions that a rule is for.
pub(crate) enum On {
    Ops(&'static [Op]),
    /// Those of a class in the grammar, such as `Atomic`.
    Class(&'static str),
    Extended {
        /// The name of the set in the grammar.
        set: &'static str,
        /// Some of its instructions with spaces between, or none for all.
        names: &'static str,
    },
}

/// An instruction of the core or of an extended set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Opcode {
    /// `None` for the core.
    pub set: Option<&'static str>,
    pub number: u32,
}

impl Opcode {
    #[inline]
    pub fn core(op: Op) -> Opcode {
        Opcode { set: None, number: op.0.into() }
    }
}

impl On {
    pub fn opcodes(&self) -> Vec<Opcode> {
        match *self {
            On::Ops(ops) => ops.iter().copied().map(Opcode::core).collect(),
            On::Class(class) => class_opcodes(class),
            On::Extended { set, names } => extended_opcodes(set, names),
        }
    }
}

fn class_opcodes(class: &str) -> Vec<Opcode> {
    let rows = Grammar::standard().instructions().iter().filter(|row| row.class == class);
    let opcodes: Vec<Opcode> = rows.map(|row| Opcode::core(row.op())).collect();
    assert!(!opcodes.is_empty(), "the grammar has no class {class}");
    opcodes
}

fn extended_opcodes(set: &'static str, names: &str) -> Vec<Opcode> {
    let Some(rows) = Grammar::standard().sets().iter().find(|known| known.name == set) else {
        panic!("the grammar has no set {set}");
    };
    if names.is_empty() {
        return rows
            .instructions
            .iter()
            .map(|row| Opcode { set: Some(set), number: row.number })
            .collect();
    }
    let mut opcodes = Vec::new();
    for name in names.split_whitespace() {
        let Some(row) = rows.named(name) else { panic!("{set} has no {name}") };
        opcodes.push(Opcode { set: Some(set), number: row.number });
    }
    opcodes
}

pub(crate) const fn signature(
    ops: &'static [Op],
    result: Pattern,
    args: &'static [Pattern],
) -> Rule {
    Rule::Signature(On::Ops(ops), Signature { result, args })
}

pub(crate) const fn advice(ops: &'static [Op], result: Pattern, args: &'static [Pattern]) -> Rule {
    Rule::Advice(On::Ops(ops), Signature { result, args })
}

pub(crate) const fn check(ops: &'static [Op], check: Check) -> Rule {
    Rule::Check(On::Ops(ops), check)
}

pub(crate) const fn class_check(class: &'static str, check: Check) -> Rule {
    Rule::Check(On::Class(class), check)
}

pub(crate) const fn ext_signature(
    set: &'static str,
    names: &'static str,
    result: Pattern,
    args: &'static [Pattern],
) -> Rule {
    Rule::Signature(On::Extended { set, names }, Signature { result, args })
}

pub(crate) const fn ext_advice(
    set: &'static str,
    names: &'static str,
    result: Pattern,
    args: &'static [Pattern],
) -> Rule {
    Rule::Advice(On::Extended { set, names }, Signature { result, args })
}

pub(crate) const fn ext_check(set: &'static str, names: &'static str, check: Check) -> Rule {
    Rule::Check(On::Extended { set, names }, check)
}
