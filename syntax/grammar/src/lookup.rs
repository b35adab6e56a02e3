//! Finding rows by name and by number.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::generated::names::Capability;
use crate::generated::tables;
use crate::model::{Category, ExtSet, Instruction, KindInfo};
use crate::numbers::{Kind, Op};

/// The core grammar with its extended instruction sets.
pub struct Grammar {
    pub(crate) instructions: &'static [Instruction],
    pub(crate) kinds: &'static [KindInfo],
    pub(crate) sets: &'static [ExtSet],
    by_name: FxHashMap<&'static str, &'static Instruction>,
    /// For each opcode, one more than its index into `instructions`, or 0 if it has no row.
    by_opcode: Vec<u16>,
}

impl Grammar {
    pub(crate) fn new(
        instructions: &'static [Instruction],
        kinds: &'static [KindInfo],
        sets: &'static [ExtSet],
    ) -> Self {
        // About one instruction in eight has an alias.
        let name_count = instructions.len() * 9 / 8;
        let mut by_name = FxHashMap::with_capacity_and_hasher(name_count, Default::default());
        let opcode_count = instructions.last().map_or(0, |row| row.number as usize + 1);
        let mut by_opcode = vec![0; opcode_count];
        for (index, row) in instructions.iter().enumerate() {
            for &alias in row.aliases {
                by_name.insert(alias, row);
            }
            by_name.insert(row.name, row);
            by_opcode[row.number as usize] = index as u16 + 1;
        }
        Grammar { instructions, kinds, sets, by_name, by_opcode }
    }

    /// Khronos's grammar, as of [`REVISION`](crate::REVISION).
    pub fn standard() -> &'static Grammar {
        static STANDARD: LazyLock<Grammar> =
            LazyLock::new(|| Grammar::new(tables::INSTRUCTIONS, tables::KINDS, tables::SETS));
        &STANDARD
    }

    /// The core instructions, in ascending order of opcode.
    pub fn instructions(&self) -> &'static [Instruction] {
        self.instructions
    }

    /// The core instruction with this opcode.
    pub fn instruction(&self, op: Op) -> Option<&'static Instruction> {
        let entry = *self.by_opcode.get(usize::from(op.0))?;
        let index = usize::from(entry).checked_sub(1)?;
        self.instructions.get(index)
    }

    /// The core instruction with this name or alias, such as `OpIAdd`.
    pub fn named(&self, name: &str) -> Option<&'static Instruction> {
        self.by_name.get(name).copied()
    }

    /// An operand kind of this grammar.
    pub fn kind(&self, kind: Kind) -> &'static KindInfo {
        &self.kinds[usize::from(kind.0)]
    }

    /// Every operand kind; a [`Kind`] is an index into this.
    pub fn kinds(&self) -> &'static [KindInfo] {
        self.kinds
    }

    /// The extended instruction sets.
    pub fn sets(&self) -> &'static [ExtSet] {
        self.sets
    }

    /// The set that `OpExtInstImport` names.
    pub fn set(&self, import: &str) -> Option<&'static ExtSet> {
        self.sets.iter().find(|set| set.is_imported_as(import))
    }

    /// A capability, and all that it declares implicitly.
    pub fn implied(&self, capability: Capability) -> Vec<Capability> {
        let kind = self.kind(Kind::Capability);
        let mut all = Vec::new();
        let mut pending = vec![capability];
        while let Some(next) = pending.pop() {
            if all.contains(&next) {
                continue;
            }
            all.push(next);
            if let Some(row) = kind.valued(next.0) {
                pending.extend(row.needs.capabilities);
            }
        }
        all
    }

    /// Every extension that some row names, sorted.
    pub fn extensions(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for row in self.instructions {
            names.extend(row.needs.extensions);
        }
        for row in self.sets.iter().flat_map(|set| set.instructions) {
            names.extend(row.needs.extensions);
        }
        for row in self.kinds.iter().flat_map(|kind| kind.enumerants) {
            names.extend(row.needs.extensions);
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// An enumerated operand as assembly spells it. What has no name is a number.
    pub fn spell(&self, kind: Kind, word: u32) -> String {
        let kind = self.kind(kind);
        let mut names = Vec::new();
        let mut unnamed = word;
        for row in kind.decode(word) {
            names.push(row.name.to_owned());
            unnamed &= !row.value;
        }
        let has_unnamed_bits = kind.category == Category::Mask && unnamed != 0;
        if names.is_empty() || has_unnamed_bits {
            names.push(unnamed.to_string());
        }
        names.join("|")
    }
}

/// A grammar is loaded once, so its address is its identity.
impl PartialEq for Grammar {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Grammar {}

impl fmt::Debug for Grammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Grammar({} instructions)", self.instructions.len())
    }
}
