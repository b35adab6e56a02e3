//! Instructions by their kind, in hashed buckets.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Database, Durability};
use spvasm_grammar::{Decoration, Instruction, Op};

use super::slot::{self, Slot};
use crate::db::inputs::STEADY;
use crate::db::stamps::Stamp;
use crate::inst::Inst;
use crate::uniformity::needs::needs_uniformity;

const OPCODE_BUCKETS: usize = 61;
const DECORATION_BUCKETS: usize = 16;
const SHAPE_BUCKETS: usize = 16;
const STEADY_BUCKETS: usize = OPCODE_BUCKETS + DECORATION_BUCKETS + SHAPE_BUCKETS;

/// The instructions that are listed together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum List {
    Opcode(Op),
    Decoration(Decoration),
    /// Types whose opcode and operands hash alike.
    Shape(u64),
    /// Variables in the `Function` storage class.
    LocalVariables,
    /// Instructions that [need uniformity](needs_uniformity).
    NeedingUniformity,
}

impl List {
    pub(crate) fn shape(ty: &Inst) -> List {
        let mut hash = u64::from(ty.op().0);
        for arg in ty.args_from(0) {
            hash = FxBuildHasher.hash_one((hash, arg.id(), arg.word(), arg.string()));
        }
        List::Shape(hash)
    }

    fn bucket(self) -> usize {
        match self {
            List::Opcode(op) => usize::from(op.0) % OPCODE_BUCKETS,
            List::Decoration(kind) => OPCODE_BUCKETS + kind.0 as usize % DECORATION_BUCKETS,
            List::Shape(hash) => {
                OPCODE_BUCKETS + DECORATION_BUCKETS + hash as usize % SHAPE_BUCKETS
            }
            List::LocalVariables => STEADY_BUCKETS,
            List::NeedingUniformity => STEADY_BUCKETS + 1,
        }
    }
}

/// Whether [`Module::all`](crate::Module::all) lists the instructions of a row.
#[inline]
pub(crate) fn is_listed(row: &Instruction) -> bool {
    let is_named = matches!(
        row.op(),
        Op::Extension
            | Op::ExtInstImport
            | Op::Function
            | Op::Variable
            | Op::UntypedVariableKHR
            | Op::SamplerImageAddressingModeNV
            | Op::ConditionalCapabilityINTEL
            | Op::ConditionalExtensionINTEL
            | Op::ConditionalEntryPointINTEL
            | Op::DecorationGroup
            | Op::GroupDecorate
            | Op::GroupMemberDecorate
            | Op::Source
    );
    is_named || matches!(row.class, "Mode-Setting" | "Graph") || row.name.starts_with("OpType")
}

/// Calls `visit` with each list that an instruction belongs in.
#[inline]
fn each_list(inst: &Inst, mut visit: impl FnMut(List)) {
    // The row of these is that of the instruction which they name.
    if inst.is_extended() || inst.op() == Op::SpecConstantOp {
        return;
    }
    if inst.is_local_variable() {
        visit(List::LocalVariables);
    } else if inst.row().is_some_and(is_listed) {
        visit(List::Opcode(inst.op()));
    } else if needs_uniformity(inst.op()) {
        visit(List::NeedingUniformity);
    }
    let may_repeat = matches!(inst.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray);
    if inst.is_type() && !may_repeat {
        visit(List::shape(inst));
    } else if let Some((_, decoration)) = inst.find::<Decoration>() {
        visit(List::Decoration(decoration));
    }
}

#[derive(Clone, Default)]
pub(crate) struct Lists {
    slots: FxHashMap<List, Slot>,
    /// One for each bucket.
    stamps: Vec<Stamp>,
}

impl Lists {
    pub(super) fn new(db: &impl Database) -> Lists {
        let mut stamps = Vec::new();
        stamps.resize_with(STEADY_BUCKETS, || Stamp::with_durability(db, STEADY));
        // The last two list code within functions, which ordinary edits change.
        stamps.resize_with(STEADY_BUCKETS + 2, || Stamp::with_durability(db, Durability::LOW));
        Lists { slots: FxHashMap::default(), stamps }
    }

    /// The instructions of a list, and the stamp that a query must read with them.
    pub(crate) fn get(&self, list: List) -> (&[Inst], Stamp) {
        (self.slots.get(&list).map_or(&[], |slot| slot), self.stamps[list.bucket()])
    }

    /// See [`Index::update`](super::Index::update).
    pub(super) fn update(&mut self, removed: &[&Inst], added: &[&Inst]) -> FxHashSet<Stamp> {
        let mut stale = FxHashSet::default();
        for inst in removed.iter().rev() {
            each_list(inst, |list| {
                let listed = self.slots.entry(list).or_default();
                slot::remove(listed, inst);
                if listed.is_empty() {
                    self.slots.remove(&list);
                }
                stale.insert(self.stamps[list.bucket()]);
            });
        }
        for inst in added {
            each_list(inst, |list| {
                slot::insert(self.slots.entry(list).or_default(), inst);
                stale.insert(self.stamps[list.bucket()]);
            });
        }
        stale
    }
}
