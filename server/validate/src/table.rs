//! The rows of every family, sorted by what they are for.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Inst, Module, Ty};

use crate::rule::{Check, Condition, FunctionCheck, ModuleCheck, On, Opcode, Rule};
use crate::rules::SUBJECTS;
use crate::signature::Signature;

/// The rules of one opcode or extended instruction.
#[derive(Default)]
pub(crate) struct OpcodeRules {
    pub signature: Option<&'static Signature>,
    pub advice: Option<&'static Signature>,
    pub checks: Vec<Check>,
    /// Each with the bit of its condition: see [`Table::conditions`].
    pub conditional: Vec<(u64, Check)>,
    pub exemption: Option<&'static str>,
}

#[derive(Default)]
pub(crate) struct Table {
    by_opcode: FxHashMap<Opcode, OpcodeRules>,
    no_rules: OpcodeRules,
    /// In a set of conditions, each is the bit of its index.
    pub conditions: Vec<Condition>,
    pub every: Vec<Check>,
    pub function: Vec<FunctionCheck>,
    pub module: Vec<ModuleCheck>,
}

impl Table {
    fn add(&mut self, rule: &'static Rule) {
        match rule {
            Rule::Signature(on, signature) => self.update(on, |rules| {
                assert!(rules.signature.is_none(), "a second signature in {:?}", on.opcodes());
                rules.signature = Some(signature);
            }),
            Rule::Advice(on, signature) => self.update(on, |rules| rules.advice = Some(signature)),
            Rule::Check(on, check) => self.update(on, |rules| rules.checks.push(*check)),
            Rule::Exempt(ops, reason) => {
                self.update(&On::Ops(ops), |rules| rules.exemption = Some(reason));
            }
            Rule::When(condition, rows) => self.add_conditional(*condition, rows),
            Rule::Every(check) => self.every.push(*check),
            Rule::Function(check) => self.function.push(*check),
            Rule::Module(check) => self.module.push(*check),
        }
    }

    fn add_conditional(&mut self, condition: Condition, rows: &[Rule]) {
        let bit = 1u64.checked_shl(self.conditions.len() as u32).expect("at most 64 conditions");
        self.conditions.push(condition);
        for row in rows {
            let Rule::Check(on, check) = row else { panic!("only a check can be conditional") };
            self.update(on, |rules| rules.conditional.push((bit, *check)));
        }
    }

    fn update(&mut self, on: &On, change: impl Fn(&mut OpcodeRules)) {
        for opcode in on.opcodes() {
            change(self.by_opcode.entry(opcode).or_default());
        }
    }

    /// The rules of an opcode.
    #[inline]
    pub fn of_op(&self, op: Op) -> &OpcodeRules {
        self.by_opcode.get(&Opcode::core(op)).unwrap_or(&self.no_rules)
    }

    /// The rules of what an instruction does: see [`Inst::row`].
    #[inline]
    pub fn of(&self, module: Module<'_>, inst: &Inst) -> &OpcodeRules {
        let Some(row) = inst.row() else { return &self.no_rules };
        let opcode = match module.ext_set(inst) {
            Some(set) if row.class.is_empty() => Opcode { set: Some(set.name), number: row.number },
            _ => Opcode::core(row.op()),
        };
        self.by_opcode.get(&opcode).unwrap_or(&self.no_rules)
    }
}

pub(crate) fn table() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let mut table = Table::default();
        for families in SUBJECTS {
            for rule in families.iter().copied().flatten() {
                table.add(rule);
            }
        }
        table
    });
    &TABLE
}

/// Whether a value of type `ty` suits an argument of an instruction, by its signature.
/// The instruction may be half typed.
///
/// `position` is `None` for the result type. The answer is `None` where no signature says.
pub fn fits<'a>(
    module: Module<'a>,
    inst: &Inst,
    position: Option<usize>,
    ty: Ty<'a>,
) -> Option<bool> {
    let rules = table().of(module, inst);
    let signature = rules.advice.or(rules.signature)?;
    signature.fits(module, inst, position, ty)
}

#[test]
fn every_instruction_has_a_rule_or_an_exemption() {
    let mut uncovered = Vec::new();
    for row in spvasm_grammar::Grammar::standard().instructions() {
        let rules = table().of_op(row.op());
        let has_signature = rules.signature.is_some() || rules.advice.is_some();
        if !has_signature && rules.checks.is_empty() && rules.exemption.is_none() {
            uncovered.push(row.name);
        }
    }
    assert!(uncovered.is_empty(), "no signature, check, advice or exemption: {uncovered:?}");
}
