//! Where values are kept.

use spvasm_semantics::arithmetic::ScalarType;

/// Holds one scalar, pointer or handle for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Register(pub u32);

/// The registers of a value: one for each of its scalars, in the order of their declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub first: Register,
    pub len: u32,
}

impl Value {
    #[inline]
    pub fn at(self, index: u32) -> Register {
        Register(self.first.0 + index)
    }

    /// The register of a component. A scalar stands for every component.
    #[inline]
    pub fn component(self, index: u32) -> Register {
        if self.len == 1 { self.first } else { self.at(index) }
    }

    /// Some of its scalars.
    pub fn part(self, start: u32, len: u32) -> Value {
        Value { first: self.at(start), len }
    }

    #[inline]
    pub fn registers(self) -> impl Iterator<Item = Register> + Clone {
        (0..self.len).map(move |index| self.at(index))
    }
}

impl From<Register> for Value {
    fn from(first: Register) -> Value {
        Value { first, len: 1 }
    }
}

/// A value whose scalars all have one type.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub value: Value,
    pub scalar: ScalarType,
}

impl Typed {
    /// The register of its first scalar.
    #[inline]
    pub fn register(self) -> Register {
        self.value.first
    }

    /// One of its scalars.
    pub fn at(self, index: u32) -> Typed {
        Typed { value: self.value.part(index, 1), scalar: self.scalar }
    }
}

/// A copy between two values of one length.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Value,
    pub from: Value,
}

/// The index of a step in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(pub u32);
