//! Follows undefined scalars forwards through a function's code, to where they matter.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Op, StorageClass};

use super::accesses::{Home, Kind, counts_in_workgroup, uses_ray_query};
use super::carried::Carrier;
use super::contents::{Contents, Effect, Fate, Origin, Taint, own_initial_masks};
use super::masks::{Mask, full};
use super::span::Sizes;
use super::versions::{Versions, versions};
use crate::db::Db;
use crate::db::inputs::Function;
use crate::flow::Cfg;
use crate::flow::functions::{called_by, parameters};
use crate::inst::{Arg, Inst, Place};
use crate::module::Module;
use crate::names::Id;

/// How many instructions from the start of a function are followed.
const MOST_INSTRUCTIONS: usize = 50_000;
/// If the masks still change after this many passes, nothing is reported.
const MOST_PASSES: usize = 12;

/// A place where an undefined value matters.
pub(super) struct Use {
    pub place: Place,
    pub effect: Effect,
    pub origin: Option<Origin>,
}

struct Follower<'a> {
    module: Module<'a>,
    cfg: &'a Cfg,
    versions: &'a Versions,
    code: Vec<&'a Inst>,
    sizes: Sizes,
    contents: Contents<'a>,
    /// The values with an undefined scalar.
    values: FxHashMap<Id, Taint>,
    is_first_pass: bool,
    /// The next access and the next merge of this pass.
    access: usize,
    merge: usize,
    uses: Vec<Use>,
    /// The returns of this pass, with their blocks.
    returns: Vec<(u32, &'a Inst)>,
}

impl<'a> Follower<'a> {
    /// `None` if a line is broken, since that may be the write that seems to be missing.
    fn new(
        module: Module<'a>,
        function: Function,
        versions: &'a Versions,
        initial: Vec<Mask>,
    ) -> Option<Follower<'a>> {
        let code: Vec<&Inst> = function.code(module.db).take(MOST_INSTRUCTIONS).collect();
        let is_poisoned = |inst: &&Inst| inst.uses().any(|(_, id)| module.def(id).is_none());
        if code.iter().any(|inst| !inst.is_whole() || is_poisoned(inst)) {
            return None;
        }
        let cfg = function.cfg(module.db);
        let last = code.last()?.key();
        let last_block = cfg.block_at(last)?;
        let mut contents = Contents::new(versions, initial);
        contents.define_from(
            versions.accesses.partition_point(|it| it.access.inst.key() <= last),
            versions.merges.partition_point(|it| it.block <= last_block),
        );
        Some(Follower {
            module,
            cfg,
            versions,
            code,
            sizes: Sizes::default(),
            contents,
            values: FxHashMap::default(),
            is_first_pass: true,
            access: 0,
            merge: 0,
            uses: Vec::new(),
            returns: Vec::new(),
        })
    }

    /// Makes passes until nothing changes. `None` if that takes too many.
    fn settle(&mut self) -> Option<()> {
        for _ in 0..MOST_PASSES {
            self.contents.has_changed = self.is_first_pass;
            self.pass();
            if !self.contents.has_changed {
                return Some(());
            }
            self.is_first_pass = false;
        }
        None
    }

    fn pass(&mut self) {
        self.access = 0;
        self.merge = 0;
        self.uses.clear();
        self.returns.clear();
        let mut current = None;
        for index in 0..self.code.len() {
            let inst = self.code[index];
            if inst.op() == Op::Label {
                let block = current.map_or(0, |previous| previous + 1);
                current = Some(block);
                while self.versions.merges.get(self.merge).is_some_and(|it| it.block == block) {
                    self.contents.merge(self.merge);
                    self.merge += 1;
                }
            } else if let Some(block) = current
                && self.cfg.dominators.reaches(block)
            {
                self.visit(inst, block);
            }
        }
    }

    fn visit(&mut self, inst: &'a Inst, block: u32) {
        let from_memory = self.apply_accesses(inst);
        let has_undefined_operand = inst.args_from(0).any(|arg| self.at(arg).mask != 0);
        if has_undefined_operand {
            self.note_uses(inst);
        }
        let taint = match inst.op() {
            Op::Return | Op::ReturnValue => return self.returns.push((block, inst)),
            Op::Phi => self.phi(inst),
            Op::Load => from_memory,
            _ if counts_in_workgroup(self.module, inst) => from_memory,
            Op::FunctionCall => self.call(inst, from_memory),
            _ if has_undefined_operand => self.computed(inst),
            _ => Taint::default(),
        };
        let Some(result) = inst.result() else { return };
        let old = match taint.mask {
            0 => self.values.remove(&result),
            _ => self.values.insert(result, taint),
        };
        self.contents.has_changed |= old.unwrap_or_default().mask != taint.mask;
    }

    fn at(&self, operand: Arg<'_>) -> Taint {
        operand.id().and_then(|id| self.values.get(&id)).copied().unwrap_or_default()
    }

    fn is_wholly_undefined(&mut self, operand: Arg<'_>) -> bool {
        let mask = self.at(operand).mask;
        let total = self.sizes.scalars_at(self.module, operand);
        total.is_some_and(|total| mask & full(total) == full(total))
    }

    /// Applies an instruction to the variables, and gives what it takes from them.
    fn apply_accesses(&mut self, inst: &'a Inst) -> Taint {
        let mut taken = Taint::default();
        while let Some(linked) = self.versions.accesses.get(self.access)
            && linked.access.inst.key() <= inst.key()
        {
            let index = self.access;
            self.access += 1;
            match linked.access.kind {
                Kind::Escape => {}
                Kind::Read => taken = self.contents.read(linked),
                Kind::Write | Kind::WriteConstant => {
                    let home = self.versions.variables[linked.variable as usize].variable.home;
                    let value = match (home, inst.op(), inst.arg(1)) {
                        (Home::Output | Home::Workgroup, ..) => Taint::default(),
                        (_, Op::Store, Some(object)) => self.at(object),
                        _ => taken,
                    };
                    self.contents.write(index, value);
                }
                Kind::Passed(position) => {
                    let fate = || fate_in_call(self.module, inst, position.into());
                    let (passed, fate) = self.contents.pass(index, fate);
                    self.apply_fate(fate, passed, &mut taken);
                }
            }
        }
        if inst.op() == Op::CopyMemory {
            self.note_store(inst, taken);
        } else if taken.mask != 0 && uses_ray_query(inst) {
            self.uses.push(Use { place: inst.into(), effect: Effect::Query, origin: taken.origin });
        }
        taken
    }

    fn apply_fate(&mut self, fate: Fate, passed: Taint, result: &mut Taint) {
        if let Some((place, effect)) = fate.matters {
            self.uses.push(Use { place, effect, origin: passed.origin });
        }
        if fate.returned != 0 {
            *result = Taint { mask: result.mask | fate.returned, origin: passed.origin };
        }
    }

    fn call(&mut self, inst: &'a Inst, mut result: Taint) -> Taint {
        for (position, argument) in inst.args_from(1).enumerate() {
            let passed = self.at(argument);
            if passed.mask != 0 && self.is_wholly_undefined(argument) {
                self.apply_fate(fate_in_call(self.module, inst, position), passed, &mut result);
            }
        }
        result
    }

    fn phi(&self, inst: &Inst) -> Taint {
        let is_reached = |parent: Arg<'_>| {
            let block = parent.id().and_then(|label| self.cfg.block(label));
            block.is_some_and(|block| self.cfg.dominators.reaches(block))
        };
        let is_later =
            |value: Arg<'_>| self.module.def_of(value).is_some_and(|def| def.key() >= inst.key());
        let pairs = inst.args_from(0).step_by(2).zip(inst.args_from(1).step_by(2));
        let inputs = pairs.filter(|&(_, parent)| is_reached(parent)).map(|(value, _)| {
            if self.is_first_pass && is_later(value) { Taint::UNVISITED } else { self.at(value) }
        });
        Taint::on_every_path(inputs)
    }

    fn computed(&mut self, inst: &'a Inst) -> Taint {
        let undefined = |id: Id| self.values.get(&id).map_or(0, |taint| taint.mask);
        let sizes = &mut self.sizes;
        let mask = Carrier { module: self.module, sizes, inst, undefined: &undefined }.result();
        let origin = inst.args_from(0).find_map(|arg| self.at(arg).origin);
        Taint { mask: mask.unwrap_or(0), origin }
    }

    fn note(&mut self, operand: Option<Arg<'_>>, effect: Effect) {
        if let Some(operand) = operand
            && self.at(operand).mask & 1 != 0
        {
            self.uses.push(Use { place: operand.into(), effect, origin: self.at(operand).origin });
        }
    }

    /// Notes the operands that matter. A coordinate or a texel may have components to spare, so
    /// only its first counts.
    fn note_uses(&mut self, inst: &'a Inst) {
        let class = inst.row().map_or("", |row| row.class);
        match inst.op() {
            Op::BranchConditional | Op::Switch => self.note(inst.arg(0), Effect::Branch),
            Op::Load => self.note(inst.arg(0), Effect::Address),
            Op::Store => {
                self.note(inst.arg(0), Effect::Address);
                self.note_store(
                    inst,
                    inst.arg(1).map(|object| self.at(object)).unwrap_or_default(),
                );
            }
            Op::VectorExtractDynamic => self.note(inst.arg(1), Effect::Address),
            Op::VectorInsertDynamic => self.note(inst.arg(2), Effect::Address),
            Op::ImageWrite => {
                self.note(inst.arg(1), Effect::Address);
                self.note(inst.arg(2), Effect::Memory);
            }
            Op::ImageTexelPointer => self.note(inst.arg(1), Effect::Address),
            _ if class == "Image" => self.note(inst.arg(1), Effect::Address),
            _ if class == "Atomic" => {
                inst.args_from(1).for_each(|value| self.note(Some(value), Effect::Memory));
            }
            _ if inst.name().contains("AccessChain") => {
                inst.args_from(0).for_each(|index| self.note(Some(index), Effect::Address));
            }
            _ => {}
        }
    }

    /// Notes a store or a copy of an undefined value to memory that outlasts the invocation.
    fn note_store(&mut self, inst: &Inst, value: Taint) {
        if value.mask == 0 {
            return;
        }
        let Some([target, source]) = inst.args() else { return };
        let effect = match self.module.type_at(target).and_then(|pointer| pointer.storage()) {
            Some(
                StorageClass::Output
                | StorageClass::TaskPayloadWorkgroupEXT
                | StorageClass::HitAttributeKHR
                | StorageClass::IncomingRayPayloadKHR
                | StorageClass::IncomingCallableDataKHR,
            ) => Effect::Output,
            Some(
                StorageClass::StorageBuffer
                | StorageClass::Uniform
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::CrossWorkgroup,
            ) => Effect::Memory,
            _ => return,
        };
        self.uses.push(Use { place: source.into(), effect, origin: value.origin });
    }

    /// What is undefined at every return: in the result, and in a variable.
    fn at_returns(&self, variable: Option<u32>) -> (Mask, Mask) {
        if self.code.len() == MOST_INSTRUCTIONS || self.returns.is_empty() {
            return (0, 0);
        }
        let mut returned = Mask::MAX;
        let mut left = Mask::MAX;
        for &(block, inst) in &self.returns {
            returned &= inst.arg(0).map_or(0, |value| self.at(value).mask);
            if let Some(variable) = variable {
                let version = self.versions.at(self.cfg, variable, block, inst.key());
                left &= version.map_or(0, |version| self.contents.of(variable, version).mask);
            }
        }
        (returned, left)
    }
}

/// Where what a function's variables hold at its start matters, in order.
pub(super) fn own_undefined_uses(db: &dyn Db, function: Function) -> Vec<Use> {
    let follow = || {
        let module = Module::new(db, function.module(db));
        let versions = versions(db, function)?;
        let initial = own_initial_masks(db, function, versions);
        let mut follower = Follower::new(module, function, versions, initial)?;
        follower.settle()?;
        for (_, inst) in std::mem::take(&mut follower.returns) {
            if inst.arg(0).is_some_and(|value| follower.is_wholly_undefined(value)) {
                follower.note(inst.arg(0), Effect::Result);
            }
        }
        Some(follower.uses)
    };
    follow().unwrap_or_default()
}

#[salsa::tracked(returns(copy))]
fn parameter_fate(db: &dyn Db, function: Function, position: usize) -> Option<Fate> {
    let module = Module::new(db, function.module(db));
    let parameter = (*parameters(db, function).get(position)?)?;
    let versions = versions(db, function)?;
    let storage = module.type_of(parameter)?.storage();
    let is_followed =
        matches!(storage, None | Some(StorageClass::Function | StorageClass::Private));
    let variable = versions.index_of(parameter);
    if !is_followed || variable.is_some_and(|index| versions.variables[index as usize].escapes) {
        return None;
    }
    let mut initial = vec![0; versions.variables.len()];
    if let Some(index) = variable {
        initial[index as usize] = Mask::MAX;
    }
    let mut follower = Follower::new(module, function, versions, initial)?;
    if storage.is_none() {
        follower.values.insert(parameter, Taint { mask: Mask::MAX, origin: None });
    }
    follower.settle()?;
    let (returned, left) = follower.at_returns(variable);
    let matters = follower.uses.first().map(|used| (used.place, used.effect));
    Some(Fate { matters, returned, left })
}

/// What a call does with an argument that is, or points to, a wholly undefined value.
pub(super) fn fate_in_call(module: Module<'_>, call: &Inst, position: usize) -> Fate {
    let callee = called_by(module, call);
    callee.and_then(|function| parameter_fate(module.db, function, position)).unwrap_or_default()
}
