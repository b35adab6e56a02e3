//! How rules are declared, and found for an instruction.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Grammar, Instruction, Op};
use spvasm_semantics::{Function, Inst, Module};

use crate::context::Cx;
use crate::pattern::Pattern;
use crate::signature::Signature;

/// A rule for one instruction. It ends early with `None` on a poisoned id, or once it has reported.
pub(crate) type Check = for<'a> fn(&Cx<'a>, &'a Inst) -> Option<()>;

/// The instructions that a rule is for.
pub(crate) enum On {
    Ops(&'static [Op]),
    /// An extended set by its name in the grammar, and some of its instructions with spaces between, or none for all.
    Ext(&'static str, &'static str),
}

/// A row of a family's table.
pub(crate) enum Rule {
    /// Runs first. The instruction's other rules run only if it holds. `OpSpecConstantOp` follows its operation's.
    Signature(On, Signature),
    Check(On, Check),
    /// For every instruction, so it must be quick to say no.
    Every(Check),
    /// Once for each function, and again when what it read changes.
    Function(fn(&Cx<'_>, Function) -> Option<()>),
    /// Once for the module, and again when what it read changes.
    Module(fn(&Cx<'_>) -> Option<()>),
    /// Like `Signature`, where `spirv-val` checks nothing: a mismatch is a warning, and other rules still run.
    Advice(On, Signature),
    /// Opcodes with no rule of their own, and why.
    Exempt(&'static [Op], &'static str),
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

pub(crate) const fn ext_signature(
    set: &'static str,
    names: &'static str,
    result: Pattern,
    args: &'static [Pattern],
) -> Rule {
    Rule::Signature(On::Ext(set, names), Signature { result, args })
}

pub(crate) const fn ext_advice(
    set: &'static str,
    names: &'static str,
    result: Pattern,
    args: &'static [Pattern],
) -> Rule {
    Rule::Advice(On::Ext(set, names), Signature { result, args })
}

pub(crate) const fn ext_check(set: &'static str, names: &'static str, check: Check) -> Rule {
    Rule::Check(On::Ext(set, names), check)
}

/// The rules of one opcode or extended instruction.
#[derive(Default)]
pub(crate) struct Own {
    pub signature: Option<&'static Signature>,
    pub advice: Option<&'static Signature>,
    pub checks: Vec<Check>,
    pub exemption: Option<&'static str>,
}

/// Every family's rows, sorted by what they are for.
#[derive(Default)]
pub(crate) struct Table {
    /// By the name of the set, which is empty for the core, and the number in it.
    own: FxHashMap<(&'static str, u32), Own>,
    none: Own,
    pub every: Vec<Check>,
    pub function: Vec<fn(&Cx<'_>, Function) -> Option<()>>,
    pub module: Vec<fn(&Cx<'_>) -> Option<()>>,
}

impl On {
    fn keys(&self) -> Vec<(&'static str, u32)> {
        match *self {
            On::Ops(ops) => ops.iter().map(|op| ("", op.0.into())).collect(),
            On::Ext(name, names) => {
                let set = Grammar::standard().sets().iter().find(|set| set.name == name);
                let set = set.unwrap_or_else(|| panic!("the grammar has no set {name}"));
                let named = names
                    .split_whitespace()
                    .map(|row| set.named(row).unwrap_or_else(|| panic!("{name} has no {row}")));
                let rows: Vec<&Instruction> = if names.is_empty() {
                    set.instructions.iter().collect()
                } else {
                    named.collect()
                };
                rows.iter().map(|row| (name, row.number)).collect()
            }
        }
    }
}

impl Table {
    fn add(&mut self, rule: &'static Rule) {
        let mut each = |on: &On, change: &dyn Fn(&mut Own)| {
            on.keys().into_iter().for_each(|key| change(self.own.entry(key).or_default()))
        };
        match rule {
            Rule::Signature(on, signature) => each(on, &|own| {
                assert!(
                    own.signature.replace(signature).is_none(),
                    "a second signature for one of {:?}",
                    on.keys()
                )
            }),
            Rule::Advice(on, signature) => each(on, &|own| own.advice = Some(signature)),
            Rule::Check(on, check) => each(on, &|own| own.checks.push(*check)),
            Rule::Exempt(ops, reason) => each(&On::Ops(ops), &|own| own.exemption = Some(reason)),
            Rule::Every(check) => self.every.push(*check),
            Rule::Function(check) => self.function.push(*check),
            Rule::Module(check) => self.module.push(*check),
        }
    }

    /// The rules of an opcode.
    #[inline]
    pub fn of_op(&self, op: Op) -> &Own {
        self.own.get(&("", op.0.into())).unwrap_or(&self.none)
    }

    /// The rules of what an instruction does: see [`Inst::row`].
    #[inline]
    pub fn of(&self, module: Module<'_>, inst: &Inst) -> &Own {
        let set = match module.ext_set(inst) {
            Some(set) if inst.row().is_some_and(|row| row.class.is_empty()) => set.name,
            _ => "",
        };
        inst.row().and_then(|row| self.own.get(&(set, row.number))).unwrap_or(&self.none)
    }
}

#[test]
fn every_instruction_has_a_rule_or_an_exemption() {
    let is_covered = |own: &Own| {
        own.signature.or(own.advice).is_some() || !own.checks.is_empty() || own.exemption.is_some()
    };
    let rows = Grammar::standard().instructions().iter();
    let missing: Vec<_> =
        rows.filter(|row| !is_covered(table().of_op(row.op()))).map(|row| row.name).collect();
    assert!(missing.is_empty(), "these have no signature, check, advice or exemption: {missing:?}");
}

pub(crate) fn table() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let mut table = Table::default();
        crate::rules::GROUPS
            .iter()
            .copied()
            .flatten()
            .copied()
            .flatten()
            .for_each(|rule| table.add(rule));
        table
    });
    &TABLE
}
