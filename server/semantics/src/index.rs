//! Instructions by what they are about, in salsa inputs that each hold a slice of the module.
//!
//! Ids are numbered in order of definition, so a chunk reads only a few pages: its own, its
//! neighbours', and those of the types and constants. That keeps salsa's edges near the number of
//! chunks.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::{Database, Setter};
use smallvec::SmallVec;
use spvasm_grammar::{Decoration, Instruction, Op};

use crate::db::inputs::STEADY;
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

/// The slots of consecutive ids. It grows to hold the highest that is in use.
#[salsa::input]
struct Page {
    definitions: Vec<Slot>,
    notes: Vec<Slot>,
}

/// The two fields of a [`Page`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    Definitions,
    Notes,
}

impl Page {
    /// Sets a field, and gives its old value.
    fn replace(self, db: &mut impl Database, field: Field, slots: Vec<Slot>) -> Vec<Slot> {
        match field {
            Field::Definitions => self.set_definitions(db).to(slots),
            Field::Notes => self.set_notes(db).to(slots),
        }
    }
}

#[salsa::input]
struct Bucket {
    lists: FxHashMap<List, Slot>,
}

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

/// Handles to the inputs. A page exists before any id on it does, and buckets always exist.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pages: Vec<Page>,
    buckets: Vec<Bucket>,
}

#[inline]
fn slot(slots: &[Slot], id: Id) -> &[Inst] {
    slots.get(id.index() % PAGE).map_or(&[], |slot| slot)
}

impl Index {
    pub(crate) fn new(db: &impl Database) -> Index {
        let mut buckets = Vec::new();
        for _ in 0..STEADY_BUCKETS {
            buckets.push(Bucket::builder(FxHashMap::default()).durability(STEADY).new(db));
        }
        // The last two list code within functions, which ordinary edits change.
        buckets.push(Bucket::new(db, FxHashMap::default()));
        buckets.push(Bucket::new(db, FxHashMap::default()));
        Index { pages: Vec::new(), buckets }
    }

    /// Adds the pages that so many ids need.
    pub(crate) fn grow(&mut self, db: &impl Database, ids: usize) {
        self.pages.resize_with(ids.div_ceil(PAGE), || Page::new(db, Vec::new(), Vec::new()));
    }

    #[inline]
    pub(crate) fn definitions<'a>(&self, db: &'a impl Database, id: Id) -> &'a [Inst] {
        slot(self.pages[id.index() / PAGE].definitions(db), id)
    }

    #[inline]
    pub(crate) fn notes<'a>(&self, db: &'a impl Database, id: Id) -> &'a [Inst] {
        slot(self.pages[id.index() / PAGE].notes(db), id)
    }

    pub(crate) fn list<'a>(&self, db: &'a impl Database, list: List) -> &'a [Inst] {
        self.buckets[list.bucket()].lists(db).get(&list).map_or(&[], |slot| slot)
    }

    /// Takes `removed` out and puts `added` in. Only the inputs that hold one of them are set.
    pub(crate) fn update(&self, db: &mut impl Database, removed: &[&Inst], added: &[&Inst]) {
        let mut change =
            Change { db, index: self, pages: FxHashMap::default(), buckets: FxHashMap::default() };
        for inst in removed.iter().rev() {
            change.each_slot(inst, |slot| remove(slot, inst));
        }
        for inst in added {
            change.each_slot(inst, |slot| insert(slot, inst));
        }
        change.finish();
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

/// The inputs' values while they are taken out to be changed in place.
struct Change<'a, D> {
    db: &'a mut D,
    index: &'a Index,
    pages: FxHashMap<(usize, Field), Vec<Slot>>,
    buckets: FxHashMap<usize, FxHashMap<List, Slot>>,
}

impl<D: Database> Change<'_, D> {
    fn page_slot(&mut self, id: Id, field: Field) -> &mut Slot {
        let page = id.index() / PAGE;
        let take_out = || self.index.pages[page].replace(self.db, field, Vec::new());
        let slots = self.pages.entry((page, field)).or_insert_with(take_out);
        let at = id.index() % PAGE;
        if slots.len() <= at {
            slots.resize_with((at + 1).next_multiple_of(64), Slot::new);
        }
        &mut slots[at]
    }

    fn list_slot(&mut self, list: List) -> &mut Slot {
        let bucket = list.bucket();
        let take_out = || self.index.buckets[bucket].set_lists(self.db).to(FxHashMap::default());
        let lists = self.buckets.entry(bucket).or_insert_with(take_out);
        lists.entry(list).or_default()
    }

    /// Calls `change` with each slot that `inst` belongs in.
    fn each_slot(&mut self, inst: &Inst, change: impl Fn(&mut Slot)) {
        if let Some(id) = inst.result() {
            change(self.page_slot(id, Field::Definitions));
        }
        for id in subjects(inst) {
            change(self.page_slot(id, Field::Notes));
        }
        // The row of these is that of the instruction which they name.
        if inst.is_extended() || inst.op() == Op::SpecConstantOp {
            return;
        }
        if inst.is_local_variable() {
            change(self.list_slot(List::LocalVariables));
        } else if inst.row().is_some_and(is_listed) {
            change(self.list_slot(List::Opcode(inst.op())));
        } else if needs_uniformity(inst.op()) {
            change(self.list_slot(List::NeedingUniformity));
        }
        let may_repeat = matches!(inst.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray);
        if inst.is_type() && !may_repeat {
            change(self.list_slot(List::shape(inst)));
        } else if let Some((_, decoration)) = inst.find::<Decoration>() {
            change(self.list_slot(List::Decoration(decoration)));
        }
    }

    /// Puts the values back.
    fn finish(self) {
        for ((page, field), slots) in self.pages {
            self.index.pages[page].replace(self.db, field, slots);
        }
        for (bucket, mut lists) in self.buckets {
            lists.retain(|_, slot| !slot.is_empty());
            self.index.buckets[bucket].set_lists(self.db).to(lists);
        }
    }
}
