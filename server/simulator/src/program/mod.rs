//! A module as register code. The compiler makes it once, and every thread reads it.

mod access;
mod address;
mod collective;
mod image;
mod operation;
mod value;

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_job::{Interpolant, Job};
use spvasm_semantics::{Id, Inst};

pub use self::access::*;
pub use self::address::*;
pub use self::collective::*;
pub use self::image::*;
pub use self::operation::*;
pub use self::value::*;

/// The code of every entry point that a job dispatches.
///
/// Nothing recurses, so each id has registers of its own, and each variable one place in memory.
/// The steps from the first up to a `Return` compute the constants, and run once.
pub struct Program {
    pub steps: Vec<Step>,
    /// The first step of each block.
    pub blocks: Vec<Site>,
    pub functions: Vec<Function>,
    pub loops: Vec<Loop>,
    pub entries: Vec<Entry>,

    /// How many registers there are.
    pub registers: u32,
    /// The registers that start with a value.
    pub literals: Vec<Literal>,
    /// The registers of each id.
    pub values: FxHashMap<Id, Value>,

    pub addresses: AddressSpace,
    /// The job's resources, and then a kernel's program-scope variables.
    pub buffers: Vec<BufferPlan>,
    /// The job's resources, and then the constant samplers.
    pub opaques: Vec<Opaque>,
    pub workgroup_memory: WorkgroupPlan,
    /// The bytes of one invocation's variables.
    pub private_size: usize,
    pub accesses: Vec<AccessKind>,
    /// The scalars of a fragment shader's inputs, by their offsets in the invocation's memory.
    pub interpolants: FxHashMap<usize, Interpolant>,

    pub subgroup_size: usize,
    /// How many lanes share a cooperative matrix.
    pub matrix_holders: usize,
    pub is_kernel: bool,
    /// Whether a control barrier acquires every class of memory that was released before it. GLSL
    /// relies on that in `memoryBarrier(); barrier();`.
    pub barriers_always_acquire: bool,
    /// Whether anything releases. If nothing does, an atomic has nothing to pass on.
    pub synchronizes_by_atomics: bool,
}

impl Program {
    #[inline]
    pub fn step(&self, site: Site) -> &Step {
        &self.steps[site.0 as usize]
    }

    /// The registers of the result of a step's instruction.
    pub fn result_of(&self, site: Site) -> Option<Value> {
        self.values.get(&self.step(site).inst.result()?).copied()
    }

    /// The address of each of a job's resources.
    pub fn resource_addresses(&self, job: &Job) -> Vec<u64> {
        let allocations = &self.addresses.allocations[..job.resources.len()];
        allocations.iter().map(|allocation| allocation.base).collect()
    }

    /// The loops that hold a step in its own function, from the innermost.
    pub fn loops_around(&self, site: Site) -> impl Iterator<Item = usize> {
        let innermost = self.step(site).innermost_loop;
        let chain = std::iter::successors(innermost, |&inner| self.loops[inner as usize].parent);
        chain.map(|index| index as usize)
    }
}

/// An operation, and the way back to its instruction. An instruction may take several steps.
pub struct Step {
    pub action: Action,
    pub inst: Inst,
    /// Roughly how long it takes, where an addition of two scalars takes 1.
    pub cost: u32,
    pub starts_instruction: bool,
    pub ends_instruction: bool,
    /// An index into the functions. The code that sets up a run or an invocation is in none.
    pub function: Option<u32>,
    pub innermost_loop: Option<u32>,
}

pub struct Function {
    pub start: Site,
    pub parameters: Vec<Value>,
    /// Where it leaves its result.
    pub result: Value,
}

pub struct Loop {
    /// The first step of its header.
    pub start: Site,
    /// Its `OpLoopMerge`, or else the label of its header.
    pub header: Inst,
    /// The first branch that can leave it.
    pub exit: Option<Inst>,
    pub parent: Option<u32>,
}

pub struct Entry {
    pub name: String,
    pub start: Site,
    /// Whether each four lanes form a square of local ids, for derivatives.
    pub groups_quads: bool,
}

pub struct Literal {
    pub register: Register,
    pub bits: u64,
}

/// What the program does with a buffer or an image.
pub struct BufferPlan {
    pub size: usize,
    pub class: MemoryClass,
    /// Whether anything may write it.
    pub is_written: bool,
    /// The bytes that are checked for races as one. If no access can race, there is none.
    pub granule: Option<usize>,
}

#[derive(Default)]
pub struct WorkgroupPlan {
    pub size: usize,
    pub granule: Option<usize>,
    /// The variables that start as zero.
    pub zeroed: Vec<Range<usize>>,
}
