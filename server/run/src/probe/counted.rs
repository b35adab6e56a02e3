//! Recognizes the loops that plainly end: a counter steps towards a bound that it cannot pass by
//! wrapping round.

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Cfg, Function, Id, Inst, Module};

use super::locals::Locals;

/// A 32-bit counter that stays below this, plus a step below this, does not wrap round.
const SMALL: u64 = 1 << 30;

/// The counted loops of one function.
pub struct CountedLoops<'a> {
    module: Module<'a>,
    cfg: &'a Cfg,
    /// The stores to each local variable that nothing else can change.
    stores: FxHashMap<Id, Vec<&'a Inst>>,
}

impl<'a> CountedLoops<'a> {
    pub fn of(module: Module<'a>, function: Function) -> CountedLoops<'a> {
        let locals = Locals::of(module, function);
        let mut stores: FxHashMap<Id, Vec<&Inst>> = FxHashMap::default();
        for inst in function.code(module.db()).filter(|inst| inst.op() == Op::Store) {
            if let Some(part) = inst.arg(0).and_then(|pointer| locals.part(pointer)) {
                stores.entry(part.variable).or_default().push(inst);
            }
        }
        CountedLoops { module, cfg: function.cfg(module.db()), stores }
    }

    /// Whether the loop with this header is one.
    pub fn contains(&self, header: u32) -> bool {
        let Some(test) = self.exit_test(header) else { return false };
        let Some([counter, bound]) = test.args() else { return false };
        let Some(step) = self.step(header, counter) else { return false };
        let is_wide = self.module.type_at(counter).and_then(|ty| ty.width()) >= Some(32);
        let has_small_bound = is_wide && self.small_constant(bound).is_some();
        match test.op() {
            Op::ULessThan | Op::SLessThan => step == 1 || step > 0 && has_small_bound,
            Op::ULessThanEqual | Op::SLessThanEqual => step > 0 && has_small_bound,
            Op::UGreaterThan => step == -1,
            Op::SGreaterThan => step == -1 || step < 0 && has_small_bound,
            Op::SGreaterThanEqual => step < 0 && has_small_bound,
            _ => false,
        }
    }

    /// The comparison that each turn begins with, and that ends the loop when it is false.
    fn exit_test(&self, header: u32) -> Option<&'a Inst> {
        let mut branch = self.cfg.blocks[header as usize].terminator.as_ref()?;
        if branch.op() == Op::Branch {
            let next = self.block_of(branch.arg(0)?)?;
            branch = self.cfg.blocks[next as usize].terminator.as_ref()?;
        }
        if branch.op() != Op::BranchConditional
            || self.block_of(branch.arg(2)?) != self.cfg.merge_of(header)
        {
            return None;
        }
        self.module.def_of(branch.arg(0)?)
    }

    /// What each turn adds to a value, if that is a constant.
    fn step(&self, header: u32, counter: Arg) -> Option<i64> {
        let def = self.module.def_of(counter)?;
        let block = self.cfg.block_at(def.key())?;
        match def.op() {
            Op::Phi if block == header => self.step_of_phi(header, def),
            Op::Load if self.cfg.dominators.dominates(header, block) => {
                self.step_of_variable(header, def.arg(0)?.id()?)
            }
            _ => None,
        }
    }

    fn step_of_phi(&self, header: u32, phi: &Inst) -> Option<i64> {
        let operands: Vec<Arg> = phi.args_from(0).collect();
        for &[value, parent] in operands.as_chunks().0 {
            if self.cfg.dominators.dominates(header, self.block_of(parent)?) {
                let (stepped, step) = self.addition(value)?;
                return if stepped.result() == phi.result() { Some(step) } else { None };
            }
        }
        None
    }

    /// The variable's only store in the loop must be in its continue target, which each turn
    /// passes.
    fn step_of_variable(&self, header: u32, variable: Id) -> Option<i64> {
        let mut stores = self.stores.get(&variable)?.iter();
        let is_inside = |store: &&&Inst| {
            self.cfg.block_at(store.key()).is_some_and(|it| is_in_loop(self.cfg, header, it))
        };
        let store = stores.find(is_inside)?;
        if stores.any(|other| is_inside(&other)) {
            return None;
        }
        let (stepped, step) = self.addition(store.arg(1)?)?;
        let continue_target = self.cfg.continue_of(header);
        let steps_itself = stepped.op() == Op::Load
            && stepped.arg(0)?.id() == Some(variable)
            && self.cfg.block_at(stepped.key()) == continue_target
            && self.cfg.block_at(store.key()) == continue_target;
        if steps_itself { Some(step) } else { None }
    }

    /// What a value adds a constant to, and that constant.
    fn addition(&self, value: Arg) -> Option<(&'a Inst, i64)> {
        let def = self.module.def_of(value)?;
        let sign = match def.op() {
            Op::IAdd => 1,
            Op::ISub => -1,
            _ => return None,
        };
        let amount = self.small_constant(def.arg(1)?)?;
        Some((self.module.def_of(def.arg(0)?)?, sign * amount as i64))
    }

    fn small_constant(&self, arg: Arg) -> Option<u64> {
        self.module.int(arg.id()?).filter(|&value| value < SMALL)
    }

    fn block_of(&self, label: Arg) -> Option<u32> {
        self.cfg.block(label.id()?)
    }
}

/// Whether a block belongs to the loop with this header.
pub fn is_in_loop(cfg: &Cfg, header: u32, block: u32) -> bool {
    let dominators = &cfg.dominators;
    let is_after = cfg.merge_of(header).is_some_and(|merge| dominators.dominates(merge, block));
    dominators.dominates(header, block) && !is_after
}
