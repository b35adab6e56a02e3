//! What a step does.

use std::ops::Range;

use smallvec::SmallVec;
use spvasm_grammar::BuiltIn;
use spvasm_job::{Column, Interpolant};
use spvasm_semantics::arithmetic::Operation;

use super::access::{Access, Atomic, Chain, Leaf, Reach, Semantics, Store};
use super::collective::{AsyncCopy, BallotQuery, Collective, MatrixProduct, MatrixTransfer};
use super::image::ImageUse;
use super::value::{Move, Register, Typed, Value};

/// What a step does, in each active lane.
#[derive(Clone)]
pub enum Action {
    /// Nothing. It shows a parameter to a trace.
    Parameter,
    /// Starts a block.
    Label,
    Copy(SmallVec<[Move; 1]>),
    /// Makes a value undefined, as `OpUndef` does.
    Undefine(Value),
    Arithmetic(Box<Arithmetic>),
    Select {
        result: Value,
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    ExtractDynamic {
        result: Register,
        vector: Value,
        index: Typed,
    },
    /// Changes one component of `vector`.
    InsertDynamic {
        vector: Value,
        component: Register,
        index: Typed,
    },
    Assume(Register),
    /// The number of steps that the subgroup has taken, as 64 bits.
    Clock(Register),

    /// Marks bytes of an invocation's memory as unwritten.
    Forget(Range<usize>),
    Chain(Box<Chain>),
    Load {
        access: Box<Access>,
        result: Value,
    },
    Store(Box<Store>),
    CopyBytes {
        source: Box<Access>,
        target: Box<Access>,
        size: Register,
    },
    /// The handles of consecutive descriptors.
    LoadHandles {
        result: Value,
        pointer: Register,
        is_combined: bool,
    },
    /// A logical pointer as a number to compare, which it has even if it is out of bounds.
    AddressOf {
        result: Register,
        pointer: Register,
    },
    /// The number of whole elements between a pointer and the end of its allocation.
    ArrayLength {
        result: Register,
        pointer: Register,
        offset: u64,
        stride: u64,
    },
    /// The bit of `MemorySemantics` for the memory that a pointer points into.
    SemanticsOf {
        result: Register,
        pointer: Register,
    },
    /// Checks that the lanes use one descriptor.
    RequireUniform {
        register: Register,
        is_pointer: bool,
    },
    Atomic(Box<Atomic>),
    MemoryBarrier(Semantics),
    ControlBarrier {
        execution: Reach,
        semantics: Semantics,
    },

    Branch(Box<Edge>),
    BranchIf {
        condition: Register,
        if_true: Box<Edge>,
        if_false: Box<Edge>,
    },
    Switch(Box<Switch>),
    Call {
        function: u32,
        arguments: Vec<Move>,
    },
    Return(Option<Move>),
    Kill,
    Demote,
    Unreachable,

    Collective(Box<Collective>),
    QueryBallot {
        result: Register,
        ballot: Typed,
        query: BallotQuery,
    },
    TransferMatrix(Box<MatrixTransfer>),
    MultiplyMatrices(Box<MatrixProduct>),
    AsyncCopy(Box<AsyncCopy>),

    Image(Box<ImageUse>),
    Derivative {
        result: Typed,
        value: Value,
        axis: Axis,
        is_coarse: bool,
    },

    BuiltIn {
        result: Typed,
        built_in: BuiltIn,
    },
    /// Gives a fragment shader's input at the pixel's centre.
    Varying {
        result: Value,
        scalars: Vec<Interpolant>,
    },
    /// Gives a part of a fragment shader's input, at an offset from the pixel's centre.
    Interpolate {
        result: Value,
        access: Box<Access>,
        offset: Typed,
    },
    /// Gives a scalar of a vertex shader's input.
    Attribute {
        result: Register,
        column: Box<Column>,
    },
    /// Hands on the outputs of a pixel or a vertex.
    Emit(Box<Outputs>),
    Print(Box<Print>),
}

/// A pure operation on numbers.
#[derive(Clone)]
pub struct Arithmetic {
    pub operation: Operation,
    /// All its results, one after the other.
    pub result: Value,
    pub operands: SmallVec<[Typed; 4]>,
    /// The bits of an operand that decide the result alone, such as 0 for a product. The result is
    /// then defined even if the other operand is not.
    pub absorbing: Option<u64>,
}

/// A way from one block to another.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The target, as an index into the program's blocks.
    pub block: u32,
    /// Of the lanes that wait in a function, those with the lowest rank go on first.
    pub rank: u64,
    pub arrival: Arrival,
    /// What the target's `OpPhi`s take from this edge.
    pub phis: Vec<Move>,
}

/// What reaching a block means for the loop that it heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It heads none.
    Plain,
    Enter(u32),
    Repeat(u32),
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub selector: Register,
    /// In ascending order of their literals.
    pub cases: Vec<Case>,
    /// The first is the default.
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub literal: u64,
    /// An index into the switch's edges.
    pub edge: usize,
}

/// The direction of a derivative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    X,
    Y,
}

/// The outputs of a fragment shader or a vertex shader.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub scalars: Vec<OutputScalar>,
    /// The first word of `SampleMask`, in the invocation's memory.
    pub sample_mask: Option<Leaf>,
}

#[derive(Clone, Debug)]
pub struct OutputScalar {
    /// Where it is in the invocation's memory.
    pub leaf: Leaf,
    pub column: Column,
}

/// `DebugPrintf`, or OpenCL's `printf`.
#[derive(Clone, Debug)]
pub struct Print {
    pub format: PrintFormat,
    pub arguments: Vec<PrintArgument>,
}

#[derive(Clone, Debug)]
pub enum PrintFormat {
    Literal(String),
    /// A pointer to the text.
    InMemory(Register),
}

#[derive(Clone, Copy, Debug)]
pub enum PrintArgument {
    Numbers(Typed),
    /// A pointer to constant text.
    Text(Register),
}
