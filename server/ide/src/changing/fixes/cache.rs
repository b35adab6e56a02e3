//! What the fixes of one module share, so that thousands of them cost one pass over it.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{Function, Id, Inst, Key, Module, Section, Ty};

use super::merge_blocks::MergeBlocks;
use super::slips::Outline;
use crate::support::renaming::Occurrences;

/// Facts about one module. Each is computed when it is first asked for.
pub struct Cache<'a> {
    module: Module<'a>,
    occurrences: OnceCell<Occurrences<'a>>,
    first_global_uses: OnceCell<FxHashMap<Id, &'a Inst>>,
    uniform_types: OnceCell<FxHashSet<Id>>,
    unused_ids: OnceCell<FxHashMap<Outline, Vec<Id>>>,
    /// By the key of the function's `OpFunction`.
    merge_blocks: FxHashMap<Key, MergeBlocks>,
}

impl<'a> Cache<'a> {
    pub fn new(module: Module<'a>) -> Self {
        Cache {
            module,
            occurrences: OnceCell::new(),
            first_global_uses: OnceCell::new(),
            uniform_types: OnceCell::new(),
            unused_ids: OnceCell::new(),
            merge_blocks: FxHashMap::default(),
        }
    }

    pub fn occurrences(&self) -> &Occurrences<'a> {
        self.occurrences.get_or_init(|| Occurrences::all(self.module))
    }

    /// The first instruction before the functions that needs an id to be defined above it.
    pub fn first_global_use(&self, id: Id) -> Option<&'a Inst> {
        self.first_global_uses.get_or_init(|| first_global_uses(self.module)).get(&id).copied()
    }

    /// Whether a variable in `Uniform` holds a type, or an array of it.
    pub fn is_in_uniform(&self, ty: Id) -> bool {
        self.uniform_types.get_or_init(|| uniform_types(self.module)).contains(&ty)
    }

    /// The ids that nothing uses, and whose names have the outline of `name`.
    pub fn unused_ids_like(&self, name: &str) -> &[Id] {
        let by_outline = self.unused_ids.get_or_init(|| unused_ids(self.module));
        by_outline.get(&Outline::of(name)).map_or(&[], Vec::as_slice)
    }

    pub fn merge_blocks(&mut self, function: Function) -> &MergeBlocks {
        let db = self.module.db();
        let entry = self.merge_blocks.entry(function.header(db).key());
        entry.or_insert_with(|| MergeBlocks::new(function.cfg(db)))
    }
}

fn first_global_uses(module: Module<'_>) -> FxHashMap<Id, &Inst> {
    let mut first_uses = FxHashMap::default();
    for inst in module.code().take_while(|inst| inst.op() != Op::Function) {
        if Section::of(inst) >= Section::Declarations {
            for (_, id) in inst.uses() {
                first_uses.entry(id).or_insert(inst);
            }
        }
    }
    first_uses
}

fn uniform_types(module: Module<'_>) -> FxHashSet<Id> {
    let mut types = FxHashSet::default();
    for variable in module.global_variables() {
        if variable.variable_class() == Some(StorageClass::Uniform)
            && let Some(ty) = module.variable_type(variable).and_then(Ty::without_arrays)
        {
            types.insert(ty.id());
        }
    }
    types
}

fn unused_ids(module: Module<'_>) -> FxHashMap<Outline, Vec<Id>> {
    let mut by_outline = FxHashMap::<Outline, Vec<Id>>::default();
    for id in module.unused().filter_map(Inst::result) {
        by_outline.entry(Outline::of(module.name(id))).or_default().push(id);
    }
    by_outline
}
