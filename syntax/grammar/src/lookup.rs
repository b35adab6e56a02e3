//! Finding rows by name and by number.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{Capability, Category, ExtSet, Instruction, Kind, KindInfo, Op, generated};

/// The core grammar with its extended instruction sets.
pub struct Grammar {
    pub(crate) instructions: &'static [Instruction],
    pub(crate) kinds: &'static [KindInfo],
    pub(crate) sets: &'static [ExtSet],
    by_name: FxHashMap<&'static str, &'static Instruction>,
    /// One more than the index into `instructions`, or 0.
    by_opcode: Vec<u16>,
}

impl Grammar {
    pub(crate) fn new(
        instructions: &'static [Instruction],
        kinds: &'static [KindInfo],
        sets: &'static [ExtSet],
    ) -> Self {
        let mut by_name =
            FxHashMap::with_capacity_and_hasher(instructions.len() * 9 / 8, Default::default());
        let mut by_opcode = vec![0; instructions.last().map_or(0, |row| row.number as usize + 1)];
        for (index, row) in instructions.iter().enumerate() {
            by_name.extend(row.aliases.iter().chain([&row.name]).map(|&name| (name, row)));
            by_opcode[row.number as usize] = index as u16 + 1;
        }
        Grammar { instructions, kinds, sets, by_name, by_opcode }
    }

    /// Khronos's grammar, as of [`REVISION`](crate::REVISION).
    pub fn standard() -> &'static Grammar {
        static STANDARD: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(generated::INSTRUCTIONS, generated::KINDS, generated::SETS)
        });
        &STANDARD
    }

    /// The core instructions, in ascending order of opcode.
    pub fn instructions(&self) -> &'static [Instruction] {
        self.instructions
    }

    /// The core instruction with this opcode.
    pub fn instruction(&self, op: Op) -> Option<&'static Instruction> {
        self.instructions.get(usize::from(*self.by_opcode.get(usize::from(op.0))?).checked_sub(1)?)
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
        self.sets.iter().find(|set| {
            set.name == import || set.name.ends_with('.') && import.starts_with(set.name)
        })
    }

    /// A capability, and all that it declares implicitly.
    pub fn implied(&self, capability: Capability) -> Vec<Capability> {
        let kind = self.kind(Kind::Capability);
        let mut all = Vec::new();
        let mut pending = vec![capability];
        while let Some(next) = pending.pop() {
            if !all.contains(&next) {
                all.push(next);
                pending.extend(kind.valued(next.0).map_or(&[][..], |row| row.needs.capabilities));
            }
        }
        all
    }

    /// Every extension that some row names, sorted.
    pub fn extensions(&self) -> Vec<&'static str> {
        let instructions =
            self.instructions.iter().chain(self.sets.iter().flat_map(|set| set.instructions));
        let enumerants = self.kinds.iter().flat_map(|kind| kind.enumerants);
        let needs = instructions.map(|row| row.needs).chain(enumerants.map(|row| row.needs));
        let mut names: Vec<_> = needs.flat_map(|needs| needs.extensions).copied().collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// An enumerated operand as assembly spells it. What has no name is a number.
    pub fn spell(&self, kind: Kind, word: u32) -> String {
        let kind = self.kind(kind);
        let mut names: Vec<String> = kind.decode(word).map(|row| row.name.to_owned()).collect();
        let unnamed = kind.decode(word).fold(word, |rest, row| rest & !row.value);
        if names.is_empty() || kind.category == Category::Mask && unnamed != 0 {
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
