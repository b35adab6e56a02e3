//! Instructions by what they are about, in salsa inputs that each hold a slice of the module.
//!
//! Ids are numbered in order of definition, so a chunk reads only a few pages: its own, its neighbours', and those of
//! the types and constants. That keeps salsa's edges near the number of chunks.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::Setter;
use smallvec::SmallVec;
use spvasm_grammar::{Decoration, Op};

use crate::db::STEADY;
use crate::{Db, Id, Inst, Snapshot};

/// The ids on one page.
pub(crate) const PAGE: usize = 256;
const BUCKETS: usize = 61;

/// Instructions in the order of the file.
type Slot = SmallVec<[Inst; 1]>;

/// The slots of consecutive ids. It grows to hold the highest that is in use.
#[salsa::input]
pub(crate) struct Page {
    definitions: Vec<Slot>,
    notes: Vec<Slot>,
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
}

impl List {
    pub(crate) fn shape(ty: &Inst) -> List {
        let word = |hash: u64, arg: crate::Arg<'_>| {
            FxBuildHasher.hash_one((hash, arg.id(), arg.word(), arg.string()))
        };
        List::Shape(ty.args_from(0).fold(ty.op().0.into(), word))
    }

    fn bucket(self) -> usize {
        match self {
            List::Opcode(op) => usize::from(op.0) % BUCKETS,
            List::Decoration(decoration) => BUCKETS + decoration.0 as usize % 16,
            List::Shape(hash) => BUCKETS + 16 + hash as usize % 16,
        }
    }
}

/// Whether [`Module::all`](crate::Module::all) lists an opcode.
pub(crate) fn is_listed(op: Op, class: &str, name: &str) -> bool {
    use Op as O;
    matches!(class, "Mode-Setting" | "Graph")
        || name.starts_with("OpType")
        || matches!(
            op,
            O::Extension | O::ExtInstImport | O::Function | O::Variable | O::UntypedVariableKHR
        )
        || matches!(
            op,
            O::SamplerImageAddressingModeNV
                | O::ConditionalCapabilityINTEL
                | O::ConditionalExtensionINTEL
        )
        || matches!(op, O::ConditionalEntryPointINTEL | O::DecorationGroup | O::Source)
}

/// The ids that an instruction names, decorates or sets up, rather than computes with.
pub(crate) fn subjects(inst: &Inst) -> impl Iterator<Item = Id> {
    use Op as O;
    let (first, count) = match inst.op() {
        O::Name | O::MemberName | O::TypeForwardPointer | O::ExecutionMode | O::ExecutionModeId => {
            (0, 1)
        }
        O::Decorate | O::DecorateId | O::DecorateString => (0, 1),
        O::MemberDecorate | O::MemberDecorateString | O::MemberDecorateIdEXT => (0, 1),
        O::EntryPoint => (1, 1),
        O::GroupDecorate | O::GroupMemberDecorate => (1, usize::MAX),
        _ => (0, 0),
    };
    inst.args_from(first).take(count).filter_map(|arg| arg.id())
}

/// Handles to the inputs. A page exists before any id on it does, and buckets always exist.
#[derive(Clone)]
pub(crate) struct Index {
    pages: Vec<Page>,
    buckets: Vec<Bucket>,
}

#[inline]
fn slot(slots: &[Slot], id: Id) -> &[Inst] {
    slots.get(id.0 as usize % PAGE).map_or(&[], |slot| slot)
}

impl Index {
    pub(crate) fn new(db: &Snapshot) -> Index {
        Index {
            pages: Vec::new(),
            buckets: (0..BUCKETS + 32)
                .map(|_| Bucket::builder(Default::default()).durability(STEADY).new(db))
                .collect(),
        }
    }

    pub(crate) fn grow(&mut self, db: &Snapshot, ids: usize) {
        self.pages.resize_with(ids.div_ceil(PAGE), || Page::new(db, Vec::new(), Vec::new()));
    }

    #[inline]
    pub(crate) fn definitions<'a>(&self, db: &'a Snapshot, id: Id) -> &'a [Inst] {
        slot(self.pages[id.0 as usize / PAGE].definitions(db), id)
    }

    #[inline]
    pub(crate) fn notes<'a>(&self, db: &'a Snapshot, id: Id) -> &'a [Inst] {
        slot(self.pages[id.0 as usize / PAGE].notes(db), id)
    }

    pub(crate) fn list<'a>(&self, db: &'a dyn Db, list: List) -> &'a [Inst] {
        self.buckets[list.bucket()].lists(db).get(&list).map_or(&[], |slot| slot)
    }

    /// Takes `removed` out and puts `added` in. Only the inputs that hold one of them are set.
    pub(crate) fn update<'a>(
        &self,
        db: &mut Snapshot,
        removed: &[Inst],
        added: impl Iterator<Item = &'a Inst>,
    ) {
        let mut change =
            Change { db, index: self, pages: Default::default(), buckets: Default::default() };
        for inst in removed.iter().rev() {
            change.visit(inst, |slot| {
                if let Ok(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
                    slot.remove(at);
                }
            });
        }
        for inst in added {
            change.visit(inst, |slot| match slot.last() {
                Some(last) if last.key() >= inst.key() => {
                    if let Err(at) = slot.binary_search_by_key(&inst.key(), Inst::key) {
                        slot.insert(at, inst.clone());
                    }
                }
                _ => slot.push(inst.clone()),
            });
        }
        let Change { pages, buckets, .. } = change;
        for ((page, is_notes), slots) in pages {
            set_slots(db, self.pages[page], is_notes, slots);
        }
        for (bucket, mut lists) in buckets {
            lists.retain(|_, slot| !slot.is_empty());
            self.buckets[bucket].set_lists(db).to(lists);
        }
    }
}

fn set_slots(db: &mut Snapshot, page: Page, is_notes: bool, slots: Vec<Slot>) -> Vec<Slot> {
    if is_notes { page.set_notes(db).to(slots) } else { page.set_definitions(db).to(slots) }
}

/// The inputs' values while they are taken out to be changed in place.
struct Change<'a> {
    db: &'a mut Snapshot,
    index: &'a Index,
    pages: FxHashMap<(usize, bool), Vec<Slot>>,
    buckets: FxHashMap<usize, FxHashMap<List, Slot>>,
}

impl Change<'_> {
    fn page(&mut self, id: Id, is_notes: bool) -> &mut Slot {
        let page = id.0 as usize / PAGE;
        let at = id.0 as usize % PAGE;
        let take = || set_slots(self.db, self.index.pages[page], is_notes, Vec::new());
        let slots = self.pages.entry((page, is_notes)).or_insert_with(take);
        if slots.len() <= at {
            slots.resize_with((at + 1).next_multiple_of(64), Slot::new);
        }
        &mut slots[at]
    }

    fn list(&mut self, list: List) -> &mut Slot {
        let take = || self.index.buckets[list.bucket()].set_lists(self.db).to(Default::default());
        self.buckets.entry(list.bucket()).or_insert_with(take).entry(list).or_default()
    }

    /// Calls `change` with each slot that holds `inst`.
    fn visit(&mut self, inst: &Inst, change: impl Fn(&mut Slot)) {
        if let Some(id) = inst.result() {
            change(self.page(id, false));
        }
        for id in subjects(inst) {
            change(self.page(id, true));
        }
        let Some(row) =
            inst.row().filter(|_| !inst.is_extended() && inst.op() != Op::SpecConstantOp)
        else {
            return;
        };
        if is_listed(inst.op(), row.class, row.name) && !inst.is_local_variable() {
            change(self.list(List::Opcode(inst.op())));
        }
        if inst.is_type()
            && !matches!(inst.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
        {
            change(self.list(List::shape(inst)));
        } else if let Some((_, decoration)) = inst.find::<Decoration>() {
            change(self.list(List::Decoration(decoration)));
        }
    }
}
