//! Operations that several invocations perform together.

use spvasm_semantics::arithmetic::Operation;

use super::access::{Access, Reach};
use super::value::{Register, Typed, Value};

/// An operation over the values of a subgroup or a workgroup.
#[derive(Clone)]
pub struct Collective {
    pub scope: Reach,
    pub result: Value,
    pub value: Value,
    pub kind: CollectiveKind,
}

#[derive(Clone)]
pub enum CollectiveKind {
    /// Whether the invocation is the lowest active one.
    Elect,
    /// The value of another invocation.
    Pick(Source),
    /// A bit for each invocation whose value is true, in words of this many bits.
    Ballot { word_bits: u32 },
    /// A ballot of the invocations whose value is the same.
    Partition,
    /// A reduction or a scan.
    Combine(Combine),
}

/// Which invocation's value is taken.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The lowest active one's.
    First,
    /// The one with an index, which every invocation must give alike.
    Uniform(Register),
    Index(Register),
    Xor(Register),
    Up(Register),
    Down(Register),
    /// The one with an index in the quad.
    Quad(Register),
    Rotate {
        delta: Register,
        cluster: Option<u64>,
    },
}

#[derive(Clone)]
pub struct Combine {
    pub operation: Operation,
    /// What an exclusive scan gives the first invocation.
    pub identity: u64,
    pub scan: Scan,
    pub among: Among,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scan {
    Reduce,
    Inclusive,
    Exclusive,
}

/// Which invocations are combined with each other.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    All,
    Clusters(u64),
    /// Those with the same ballot.
    Partitions(Value),
}

/// What one invocation asks of a ballot.
#[derive(Clone, Copy, Debug)]
pub enum BallotQuery {
    OwnBit,
    Bit(Register),
    Count(Scan),
    Lowest,
    Highest,
}

/// A cooperative matrix. Its elements are dealt to the lanes in turn, row after row.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    pub share: Typed,
    pub rows: u32,
    pub columns: u32,
}

/// Loads or stores a cooperative matrix.
#[derive(Clone, Debug)]
pub struct MatrixTransfer {
    pub matrix: Matrix,
    /// That of one element.
    pub access: Access,
    pub stride: Register,
    /// The bytes that the stride counts in.
    pub stride_unit: u64,
    pub is_column_major: bool,
}

/// Computes `a * b + c`. The signedness of each matrix's scalar is that of the instruction's
/// operands.
#[derive(Clone, Copy, Debug)]
pub struct MatrixProduct {
    pub result: Matrix,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
    pub saturates: bool,
}

/// `OpGroupAsyncCopy`. The invocations copy the elements in turn.
#[derive(Clone, Debug)]
pub struct AsyncCopy {
    pub scope: Reach,
    /// That of one element.
    pub source: Access,
    pub target: Access,
    pub count: Register,
    /// The stride in elements, on the side of global memory.
    pub stride: Register,
    pub element_size: u64,
    pub is_to_workgroup: bool,
    /// Holds an element on its way.
    pub element: Value,
}
