//! Operations on memory, and what the memory model needs to know of them.

use std::sync::Arc;

use spvasm_semantics::arithmetic::Operation;

use super::value::{Register, Site, Typed, Value};

/// A scope: how far apart two invocations are, or how far an operation reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Invocation,
    Subgroup,
    Workgroup,
    Device,
}

/// The kinds of memory that a barrier orders separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryClass {
    Buffer,
    Workgroup,
    Image,
}

impl MemoryClass {
    pub const ALL: [MemoryClass; 3] =
        [MemoryClass::Buffer, MemoryClass::Workgroup, MemoryClass::Image];
}

/// The memory scope and the memory semantics of a barrier or an atomic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Semantics {
    pub scope: Reach,
    pub acquires: bool,
    pub releases: bool,
    /// Whether it orders each [`MemoryClass`].
    pub classes: [bool; 3],
}

impl Semantics {
    /// Acquires and releases every class of memory.
    pub fn full(scope: Reach) -> Semantics {
        Semantics { scope, acquires: true, releases: true, classes: [true; 3] }
    }

    pub fn orders(self, class: MemoryClass) -> bool {
        self.classes[class as usize]
    }
}

/// An index into the program's list of [`AccessKind`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccessId(pub u32);

/// An access to memory that other invocations can reach.
#[derive(Clone, Copy, Debug)]
pub struct AccessKind {
    pub site: Site,
    pub writes: bool,
    /// The scope of an atomic.
    pub atomic: Option<Reach>,
    /// Whether synchronization orders it at all. The Vulkan memory model asks for
    /// `NonPrivatePointer`.
    pub is_non_private: bool,
    /// How far a write can be made available, or from how far a write can be made visible to a
    /// read.
    pub coherence: Reach,
    /// Whether a loop could wait on it for another workgroup: it is atomic or volatile, and reads.
    pub polls: bool,
    /// For an atomic whose effect is the same in any order, a small number that names its
    /// operation.
    pub commutes_as: Option<u8>,
}

/// A scalar in memory.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// From the pointer.
    pub offset: u32,
    pub size: u32,
}

/// The bytes that an instruction reads or writes through a pointer.
#[derive(Clone, Debug)]
pub struct Access {
    pub pointer: Register,
    /// One for each register of the value.
    pub leaves: Arc<[Leaf]>,
    /// Where the last leaf ends.
    pub extent: u64,
    /// What the address must be a multiple of.
    pub alignment: u64,
    pub writes: bool,
    /// An access to an invocation's own memory has none.
    pub id: Option<AccessId>,
}

impl Access {
    /// An access that is checked for neither alignment nor races.
    pub fn unshared(pointer: Register, leaves: Arc<[Leaf]>, writes: bool) -> Access {
        let ends = leaves.iter().map(|leaf| u64::from(leaf.offset) + u64::from(leaf.size));
        let extent = ends.max().unwrap_or(0);
        Access { pointer, leaves, extent, alignment: 1, writes, id: None }
    }
}

/// Writes a value through a pointer.
#[derive(Clone, Debug)]
pub struct Store {
    pub access: Access,
    pub value: Value,
    /// How many of the scalars must be defined if they go to a buffer. The rest are padding.
    pub meaningful: u32,
    /// Whether it writes an `Output` variable, whose values are checked when the invocation ends.
    pub is_output: bool,
}

/// Computes an address.
#[derive(Clone, Debug)]
pub struct Chain {
    pub result: Register,
    pub base: Register,
    pub indexes: Vec<Index>,
    /// What constant indexes add after the last of `indexes`.
    pub offset: u64,
}

/// An index that is not known to be within bounds before the run.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    /// What constant indexes add before it.
    pub offset: u64,
    pub index: Typed,
    pub stride: u64,
    pub bound: Bound,
}

/// What an index is held against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// Nothing. The access is held against the allocation.
    None,
    /// The length of an array, a vector or a matrix.
    Length(u64),
    /// The end of the allocation, for a runtime array.
    Allocation,
    /// The number of descriptors in an array of them.
    Descriptors,
    /// The array that the base points into, for the `Element` of a logical pointer.
    EnclosingArray,
}

/// An atomic instruction.
#[derive(Clone)]
pub struct Atomic {
    pub access: Access,
    pub update: Update,
    /// It gets the old value.
    pub result: Option<Value>,
    pub semantics: Semantics,
}

/// What an atomic writes.
#[derive(Clone)]
pub enum Update {
    /// Nothing.
    Load,
    /// A value, without reading.
    Store(Value),
    Exchange(Value),
    /// A comparison that fails only reads, with the semantics `unequal`.
    CompareExchange {
        value: Value,
        comparator: Register,
        unequal: Semantics,
        read: Option<AccessId>,
    },
    /// The result of an operation on the old value and this one.
    Combine {
        operation: Operation,
        value: Value,
    },
}
