//! What can go wrong while a shader runs, as plain data. `report` puts it into words.

use smallvec::SmallVec;

use crate::agent::Agent;
use crate::program::{AccessId, Reach, Site};
use crate::undefined::{Cause, Why};

/// The first time that a step went wrong in one way.
#[derive(Clone, Debug)]
pub struct Fault {
    pub site: Site,
    pub kind: FaultKind,
    pub dispatch: usize,
    pub agent: Agent,
    /// How often it happened, in all invocations.
    pub count: u64,
}

#[derive(Clone, Debug)]
pub enum FaultKind {
    /// Some bytes of an access are outside its allocation.
    Outside {
        address: u64,
        size: u64,
        writes: bool,
    },
    /// A dynamic index is outside its vector.
    Component {
        index: i64,
        length: u32,
    },
    /// A texel is outside its image.
    Texel {
        texel: StrayTexel,
        writes: bool,
    },
    Misaligned {
        address: u64,
        alignment: u64,
    },
    Race(Race),
    /// An undefined value matters.
    Undefined {
        cause: Cause,
        sink: Sink,
    },
    /// The behaviour is undefined for these scalars of the operands.
    Behaviour {
        reason: &'static str,
        operands: SmallVec<[u64; 4]>,
    },
    /// An operation wraps though a decoration promises that it does not.
    Wrap {
        reason: &'static str,
        operands: SmallVec<[u64; 4]>,
    },
    /// Another invocation does not execute this dynamic instance of the instruction.
    DivergentBarrier {
        absent: Agent,
        absence: Absence,
    },
    /// Another lane of the quad does not execute the instruction.
    DivergentDerivative {
        absent: Agent,
        left_at: Option<Site>,
    },
    /// Another invocation uses another descriptor.
    NonUniform {
        other: Agent,
    },
    EndlessLoop {
        index: usize,
        turns: u64,
        was_seen_to_repeat: bool,
    },
    Unreachable,
}

/// Coordinates outside an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StrayTexel {
    /// The image's handle.
    pub image: u32,
    pub coordinates: [i64; 3],
    pub level: u32,
    pub sample: u32,
}

/// Two accesses to one place that the memory model does not order.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    pub address: u64,
    pub size: u64,
    pub later: AccessId,
    pub conflict: Conflict,
    /// Whether both write the same bytes.
    pub is_same_value: bool,
}

/// The earlier access of a race.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub agent: Agent,
    pub access: AccessId,
    pub distance: Reach,
    pub lack: Lack,
}

/// What would have ordered two accesses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lack {
    /// A barrier, or a release and an acquire.
    Synchronization,
    /// A scope of two atomics that holds both invocations.
    AtomicScope,
    /// `NonPrivatePointer` on both.
    NonPrivate,
    /// An availability or a visibility operation.
    Visibility,
}

/// Where an undefined value matters.
#[derive(Clone, Copy, Debug)]
pub enum Sink {
    /// It is stored in a buffer or an image, at this address.
    Buffer {
        address: u64,
        size: u64,
    },
    /// It is left in an output, at this offset of the invocation's memory.
    Output {
        offset: u64,
        size: u64,
    },
    Branch,
    /// It is the address of an access.
    Address {
        writes: bool,
    },
    /// It is a coordinate or a size of a write.
    Operand,
}

/// Why an invocation is not at a barrier.
#[derive(Clone, Copy, Debug)]
pub enum Absence {
    /// It took another way at this branch.
    Branched(Option<Site>),
    /// It ended at this instruction.
    Returned(Site),
    /// It waits at this other barrier.
    OtherBarrier(Site),
    /// It came to the barrier through this other call.
    OtherCall(Site),
    /// It came to the barrier in another turn of this loop.
    OtherTurn(usize),
}

/// The diagnostic codes of faults. Each has a page.
pub mod code {
    #![allow(missing_docs, reason = "the pages describe them")]

    pub const DATA_RACE: &str = "data-race";
    pub const DIVERGENT_BARRIER: &str = "divergent-barrier";
    pub const DIVERGENT_DERIVATIVE: &str = "divergent-derivative";
    pub const ENDLESS_LOOP: &str = "endless-loop";
    pub const INTEGER_WRAP: &str = "integer-wrap";
    pub const MISALIGNED: &str = "misaligned";
    pub const NON_UNIFORM_DESCRIPTOR: &str = "non-uniform-descriptor";
    pub const OUT_OF_BOUNDS: &str = "out-of-bounds";
    pub const REACHED_UNREACHABLE: &str = "reached-unreachable";
    pub const SAME_VALUE_RACE: &str = "same-value-race";
    pub const UNDEFINED_RESULT: &str = "undefined-result";
    pub const UNINITIALIZED: &str = "uninitialized";

    /// All of them.
    pub const ALL: &[&str] = &[
        DATA_RACE,
        DIVERGENT_BARRIER,
        DIVERGENT_DERIVATIVE,
        ENDLESS_LOOP,
        INTEGER_WRAP,
        MISALIGNED,
        NON_UNIFORM_DESCRIPTOR,
        OUT_OF_BOUNDS,
        REACHED_UNREACHABLE,
        SAME_VALUE_RACE,
        UNDEFINED_RESULT,
        UNINITIALIZED,
    ];
}

impl FaultKind {
    pub fn code(&self) -> &'static str {
        match self {
            FaultKind::Outside { .. } | FaultKind::Component { .. } | FaultKind::Texel { .. } => {
                code::OUT_OF_BOUNDS
            }
            FaultKind::Misaligned { .. } => code::MISALIGNED,
            FaultKind::Race(Race { is_same_value: true, .. }) => code::SAME_VALUE_RACE,
            FaultKind::Race(_) => code::DATA_RACE,
            FaultKind::Undefined { cause, .. } => match cause.why {
                Why::Unwritten(_) | Why::Undef => code::UNINITIALIZED,
                Why::Result { .. } => code::UNDEFINED_RESULT,
                Why::Index(_) => code::OUT_OF_BOUNDS,
            },
            FaultKind::Behaviour { .. } => code::UNDEFINED_RESULT,
            FaultKind::Wrap { .. } => code::INTEGER_WRAP,
            FaultKind::DivergentBarrier { .. } => code::DIVERGENT_BARRIER,
            FaultKind::DivergentDerivative { .. } => code::DIVERGENT_DERIVATIVE,
            FaultKind::NonUniform { .. } => code::NON_UNIFORM_DESCRIPTOR,
            FaultKind::EndlessLoop { .. } => code::ENDLESS_LOOP,
            FaultKind::Unreachable => code::REACHED_UNREACHABLE,
        }
    }
}
