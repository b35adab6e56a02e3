//! The rows of the tables.

use crate::environment::Version;
use crate::generated::names::Capability;
use crate::numbers::{Kind, Op};

/// A core instruction, or one of an extended set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instruction {
    /// The name in assembly: `OpIAdd` or `Sqrt`.
    pub name: &'static str,
    /// Other names that assemble to the same number.
    pub aliases: &'static [&'static str],
    /// The opcode, or the number within the set.
    pub number: u32,
    /// The chapter of the specification, such as `Arithmetic`; empty in extended sets.
    pub class: &'static str,
    /// The operands in binary order, from the result type on.
    pub operands: &'static [Operand],
    /// What enables it.
    pub needs: Needs,
}

impl Instruction {
    /// The opcode of a core instruction.
    pub fn op(&self) -> Op {
        Op(self.number as u16)
    }

    /// Whether it has a result type.
    pub fn has_type(&self) -> bool {
        self.operands.first().is_some_and(|operand| operand.kind == Kind::IdResultType)
    }

    /// Whether it defines an id.
    pub fn has_result(&self) -> bool {
        self.operands.iter().take(2).any(|operand| operand.kind == Kind::IdResult)
    }
}

/// One operand of an instruction, or one parameter of an enumerant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operand {
    /// What stands there.
    pub kind: Kind,
    /// How often.
    pub quantifier: Quantifier,
    /// The specification's name for it, or empty.
    pub name: &'static str,
}

impl Kind {
    /// Whether it stands before an instruction's own arguments: a result, its type, or the name of
    /// an inner operation.
    pub fn is_leading(self) -> bool {
        matches!(
            self,
            Kind::IdResultType
                | Kind::IdResult
                | Kind::LiteralExtInstInteger
                | Kind::LiteralSpecConstantOpInteger
        )
    }
}

/// How often an operand stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Many,
}

/// What enables an instruction or an enumerant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Needs {
    /// Any one of these. For a capability, those that it declares implicitly.
    pub capabilities: &'static [Capability],
    /// Any one of these, before `since`.
    pub extensions: &'static [&'static str],
    /// The first version that has it in core, if any does.
    pub since: Option<Version>,
    /// The last version that has it, if it was removed.
    pub until: Option<Version>,
}

/// A named value of an operand kind, or a named bit of a mask.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Enumerant {
    /// The name in assembly.
    pub name: &'static str,
    /// Other names that assemble to the same value.
    pub aliases: &'static [&'static str],
    /// The word.
    pub value: u32,
    /// The operands that follow it.
    pub parameters: &'static [Operand],
    /// What enables it.
    pub needs: Needs,
}

/// How an operand kind is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Category {
    /// `%name`.
    Id,
    /// A number or a string.
    Literal,
    /// One enumerant.
    Value,
    /// Enumerants joined by `|`.
    Mask,
    /// Two operands.
    Pair(Kind, Kind),
}

/// An operand kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KindInfo {
    /// Such as `StorageClass`. Extended sets may reuse each other's names.
    pub name: &'static str,
    /// How it is written.
    pub category: Category,
    /// Its enumerants, in ascending order of value.
    pub enumerants: &'static [Enumerant],
}

impl KindInfo {
    /// The enumerant with this name or alias.
    pub fn named(&self, name: &str) -> Option<&'static Enumerant> {
        self.enumerants.iter().find(|row| row.name == name || row.aliases.contains(&name))
    }

    /// The enumerant with this value.
    pub fn valued(&self, value: u32) -> Option<&'static Enumerant> {
        let index = self.enumerants.partition_point(|row| row.value < value);
        self.enumerants.get(index).filter(|row| row.value == value)
    }

    /// The enumerants that a word stands for: its value, or each known bit of a mask from the
    /// lowest up.
    pub fn decode(&self, word: u32) -> impl Iterator<Item = &'static Enumerant> + use<> {
        let is_bits = self.category == Category::Mask && word != 0;
        let candidates = if is_bits {
            self.enumerants
        } else {
            self.valued(word).map(std::slice::from_ref).unwrap_or_default()
        };
        let is_set = move |row: &Enumerant| row.value & word != 0 && row.value.is_power_of_two();
        candidates.iter().filter(move |row| !is_bits || is_set(row))
    }
}

/// An extended instruction set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExtSet {
    /// The name in `OpExtInstImport`. One that ends in `.` is followed there by a revision.
    pub name: &'static str,
    /// Its instructions, in ascending order of number.
    pub instructions: &'static [Instruction],
}

impl ExtSet {
    /// The instruction with this name or alias.
    pub fn named(&self, name: &str) -> Option<&'static Instruction> {
        self.instructions.iter().find(|row| row.name == name || row.aliases.contains(&name))
    }

    /// The instruction with this number.
    pub fn numbered(&self, number: u32) -> Option<&'static Instruction> {
        let index = self.instructions.binary_search_by_key(&number, |row| row.number).ok()?;
        Some(&self.instructions[index])
    }

    /// Whether `OpExtInstImport` with this string imports it.
    pub(crate) fn is_imported_as(&self, import: &str) -> bool {
        let takes_revision = self.name.ends_with('.');
        if takes_revision { import.starts_with(self.name) } else { import == self.name }
    }
}
