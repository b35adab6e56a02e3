//! Instructions by what they are about. Salsa tracks each page of ids, and each bucket of lists, by
//! a stamp.
//!
//! Ids are numbered in order of definition, so a chunk reads only a few pages: its own, and those
//! of the types and constants. That keeps salsa's edges near the number of chunks.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Database, Durability};
use smallvec::SmallVec;
use spvasm_grammar::{Decoration, Instruction, Op};

use crate::db::inputs::STEADY;
use crate::db::stamps::Stamp;
use crate::inst::Inst;
use crate::names::Id;
use crate::uniformity::needs::needs_uniformity;

/// The ids on one page.
pub(crate) const PAGE: usize = 256;

const OPCODE_BUCKETS: usize = 61;
const DECORATION_BUCKETS: usize = 16;
const SHAPE_BUCKETS: usize = 16;
const STEADY_BUCKETS: usize = OPCODE_BUCKETS + DECORATION_BUCKETS + SHAPE_BUCKETS;

/// Instructions in the order of the file.
type Slot = SmallVec<[Inst; 1]>;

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

/// Whether an instruction's first argument is an id that it names, decorates or sets up.
#[inline]
fn describes_first_argument(op: Op) -> bool {
    matches!(
        op,
        Op::Name
            | Op::MemberName
            | Op::TypeForwardPointer
            | Op::ExecutionMode
            | Op::ExecutionModeId
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateString
            | Op::MemberDecorateIdEXT
    )
}

#[inline]
pub(crate) fn applies_group(op: Op) -> bool {
    matches!(op, Op::GroupDecorate | Op::GroupMemberDecorate)
}

/// The ids that an instruction is a [note](crate::Module::notes) of.
#[inline]
fn subjects(inst: &Inst) -> impl Iterator<Item = Id> {
    let positions = match inst.op() {
        Op::EntryPoint => 1..2,
        op if applies_group(op) => 1..usize::MAX,
        op if describes_first_argument(op) => 0..1,
        _ => 0..0,
    };
    inst.args_from(positions.start).take(positions.len()).filter_map(|arg| arg.id())
}

/// The ids that an instruction uses otherwise than to name or decorate them.
#[inline]
pub(crate) fn real_uses(inst: &Inst) -> impl Iterator<Item = Id> {
    let among_uses = if inst.op() == Op::EntryPoint || subjects(inst).next().is_none() {
        0..usize::MAX
    } else if applies_group(inst.op()) {
        0..1
    } else {
        1..usize::MAX
    };
    inst.uses().skip(among_uses.start).take(among_uses.len()).map(|(_, id)| id)
}

/// Where the index keeps an instruction. One instruction can have several homes.
#[derive(Clone, Copy)]
pub(crate) enum Home {
    Definitions(Id),
    Notes(Id),
    List(List),
}

/// A slot for each id.
#[derive(Clone, Default)]
struct Pages {
    /// It grows to hold the highest id that has an instruction.
    slots: Vec<Slot>,
    /// A page has its stamp before any id on it exists.
    stamps: Vec<Stamp>,
}

impl Pages {
    fn grow(&mut self, db: &impl Database, ids: usize) {
        let new_stamp = || Stamp::with_durability(db, Durability::LOW);
        self.stamps.resize_with(ids.div_ceil(PAGE), new_stamp);
    }

    #[inline]
    fn slot(&mut self, id: Id) -> &mut Slot {
        if self.slots.len() <= id.index() {
            // Growing by doubling would waste megabytes in a large module.
            if self.slots.capacity() <= id.index() {
                self.slots.reserve_exact(self.stamps.len() * PAGE * 9 / 8 - self.slots.len());
            }
            self.slots.resize_with((id.index() + 1).next_multiple_of(64), Slot::new);
        }
        &mut self.slots[id.index()]
    }
}

/// The stamps of the homes that have changed.
#[derive(Default)]
struct Stale {
    all: FxHashSet<Stamp>,
    /// Neighbours mostly share a page, so this spares most of the hashing.
    last: Option<Stamp>,
}

impl Stale {
    #[inline]
    fn insert(&mut self, stamp: Stamp) {
        if self.last != Some(stamp) {
            self.last = Some(stamp);
            self.all.insert(stamp);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Index {
    definitions: Pages,
    notes: Pages,
    lists: FxHashMap<List, Slot>,
    buckets: Vec<Stamp>,
}

impl Index {
    pub(crate) fn new(db: &impl Database) -> Index {
        let mut buckets = Vec::new();
        buckets.resize_with(STEADY_BUCKETS, || Stamp::with_durability(db, STEADY));
        // The last two list code within functions, which ordinary edits change.
        buckets.resize_with(STEADY_BUCKETS + 2, || Stamp::with_durability(db, Durability::LOW));
        Index { buckets, ..Index::default() }
    }

    /// Adds the pages that so many ids need.
    pub(crate) fn grow(&mut self, db: &impl Database, ids: usize) {
        self.definitions.grow(db, ids);
        self.notes.grow(db, ids);
    }

    /// The instructions of a home. A query must also read its [`stamp`](Self::stamp).
    #[inline(always)]
    pub(crate) fn code(&self, home: Home) -> &[Inst] {
        let slot = match home {
            Home::Definitions(id) => self.definitions.slots.get(id.index()),
            Home::Notes(id) => self.notes.slots.get(id.index()),
            Home::List(list) => self.lists.get(&list),
        };
        slot.map_or(&[], |slot| slot)
    }

    #[inline(always)]
    pub(crate) fn stamp(&self, home: Home) -> Stamp {
        match home {
            Home::Definitions(id) => self.definitions.stamps[id.index() / PAGE],
            Home::Notes(id) => self.notes.stamps[id.index() / PAGE],
            Home::List(list) => self.buckets[list.bucket()],
        }
    }

    /// Takes `removed` out and puts `added` in. It gives the stamps that must be renewed.
    #[must_use]
    pub(crate) fn update(&mut self, removed: &[&Inst], added: &[&Inst]) -> FxHashSet<Stamp> {
        let mut stale = Stale::default();
        for inst in removed.iter().rev() {
            each_home(inst, |home| {
                remove(self.slot(home), inst);
                self.drop_if_empty(home);
                stale.insert(self.stamp(home));
            });
        }
        for inst in added {
            each_home(inst, |home| {
                insert(self.slot(home), inst);
                stale.insert(self.stamp(home));
            });
        }
        stale.all
    }

    #[inline]
    fn slot(&mut self, home: Home) -> &mut Slot {
        match home {
            Home::Definitions(id) => self.definitions.slot(id),
            Home::Notes(id) => self.notes.slot(id),
            Home::List(list) => self.lists.entry(list).or_default(),
        }
    }

    fn drop_if_empty(&mut self, home: Home) {
        if let Home::List(list) = home
            && self.code(home).is_empty()
        {
            self.lists.remove(&list);
        }
    }
}

/// Calls `visit` with each home of an instruction.
#[inline]
fn each_home(inst: &Inst, mut visit: impl FnMut(Home)) {
    if let Some(id) = inst.result() {
        visit(Home::Definitions(id));
    }
    for id in subjects(inst) {
        visit(Home::Notes(id));
    }
    // The row of these is that of the instruction which they name.
    if inst.is_extended() || inst.op() == Op::SpecConstantOp {
        return;
    }
    if inst.is_local_variable() {
        visit(Home::List(List::LocalVariables));
    } else if inst.row().is_some_and(is_listed) {
        visit(Home::List(List::Opcode(inst.op())));
    } else if needs_uniformity(inst.op()) {
        visit(Home::List(List::NeedingUniformity));
    }
    let may_repeat = matches!(inst.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray);
    if inst.is_type() && !may_repeat {
        visit(Home::List(List::shape(inst)));
    } else if let Some((_, decoration)) = inst.find::<Decoration>() {
        visit(Home::List(List::Decoration(decoration)));
    }
}

fn remove(slot: &mut Slot, inst: &Inst) {
    if let Ok(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
        slot.remove(at);
    }
}

#[inline]
fn insert(slot: &mut Slot, inst: &Inst) {
    if slot.last().is_none_or(|last| last.key() < inst.key()) {
        slot.push(inst.clone());
    } else if let Err(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
        slot.insert(at, inst.clone());
    }
}
