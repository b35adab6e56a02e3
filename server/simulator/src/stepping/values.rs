//! Reads an invocation's registers and memory, without any effect on the run.

use std::sync::Arc;

use spvasm_semantics::layout::Layout;
use spvasm_semantics::{Id, Inst};

use super::invocations::Lane;
use super::replay::Replay;
use crate::launch::Invocation;
use crate::program::{Allocation, HANDLE_BITS, PAST_END, Register, Space};
use crate::undefined::{Datum, Origin};

/// One scalar.
#[derive(Clone, Default)]
pub struct Sample {
    /// Its bits.
    pub bits: u64,
    /// Why it is undefined, if it is.
    pub undefined: Option<Undefined>,
}

/// Why a scalar is undefined.
#[derive(Clone)]
pub enum Undefined {
    /// It is memory that nothing has written.
    Unwritten,
    /// An instruction gave it no defined value.
    Arose {
        /// That instruction.
        inst: Inst,
        /// What the value comes from, in words.
        cause: String,
    },
}

/// Whose memory something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// One invocation's.
    Invocation,
    /// One workgroup's.
    Workgroup,
    /// A buffer, an image or the push constants.
    Dispatch,
}

/// A variable's memory, one descriptor of an array, or a resource.
#[derive(Clone)]
pub struct Extent {
    /// The variable or the kernel's parameter.
    pub id: Option<Id>,
    /// Whose memory it is.
    pub home: Home,
    /// The address of its first byte.
    pub address: u64,
    /// Its bytes.
    pub size: u64,
    /// What it holds.
    pub layout: Option<Arc<Layout>>,
    /// Whether it holds any number of `layout`, as a kernel's buffer does.
    pub is_repeated: bool,
    /// The length of the array of descriptors that it is in.
    pub descriptors: Option<u32>,
    /// The index of the job's resource that it is.
    pub resource: Option<usize>,
}

impl Replay<'_> {
    fn extent(&self, allocation: &Allocation) -> Extent {
        let (home, resource) = match allocation.space {
            Space::Private => (Home::Invocation, None),
            Space::Workgroup => (Home::Workgroup, None),
            Space::Push => (Home::Dispatch, None),
            Space::Global(index) => (Home::Dispatch, Some(index as usize)),
        };
        Extent {
            id: allocation.owner.id,
            home,
            address: allocation.base,
            size: allocation.size,
            layout: allocation.owner.layout.clone(),
            is_repeated: allocation.owner.is_repeated,
            descriptors: allocation.owner.descriptor.map(|descriptor| descriptor.count),
            resource: resource.filter(|&index| index < self.job.resources.len()),
        }
    }

    /// All the memory. The job's resources come first, in order.
    pub fn extents(&self) -> impl Iterator<Item = Extent> {
        self.plan.program.addresses.allocations.iter().map(|allocation| self.extent(allocation))
    }

    /// The memory that an address is in or near.
    pub fn extent_at(&self, address: u64) -> Option<Extent> {
        Some(self.extent(self.plan.program.addresses.allocation_at(address & !PAST_END)?))
    }

    /// How many lanes share a cooperative matrix.
    pub fn matrix_holders(&self) -> u64 {
        self.plan.program.matrix_holders as u64
    }

    /// The smallest part of a variable that holds some bytes, as a fault names it.
    pub fn place_name(&self, address: u64, size: u64) -> String {
        self.names().place(address, size).replace('`', "")
    }

    /// The name of the resource that the handle of an image, a sampled image or a sampler stands
    /// for.
    pub fn handle_name(&self, handle: u64) -> Option<&str> {
        let resource = self.job.resources.get(handle as usize % (1 << HANDLE_BITS))?;
        Some(&resource.name)
    }

    /// The first register of an id, if the run has its value. The others follow it, one for each
    /// scalar.
    pub fn first_register(&self, id: Id) -> Option<u32> {
        Some(self.plan.program.values.get(&id)?.first.0)
    }

    /// What a register holds for an invocation. If that is not running, only constants have a
    /// meaning.
    pub fn register(&self, invocation: Invocation, register: u32) -> Option<Sample> {
        if register >= self.plan.program.registers {
            return None;
        }
        let lane = self.lane(invocation);
        let datum = match lane {
            Some(lane) => lane.subgroup.registers.get(Register(register), lane.index),
            None => self.execution.constants.registers.get(Register(register), 0),
        };
        Some(self.sample(lane, datum))
    }

    /// A scalar of 1, 2, 4 or 8 bytes as an invocation sees it, if that memory exists.
    pub fn read(&self, invocation: Invocation, address: u64, size: usize) -> Option<Sample> {
        let program = &self.plan.program;
        let location = program.addresses.locate(address, size as u64)?;
        let offset = location.offset;
        let lane = self.lane(invocation);
        let datum = match location.space {
            Space::Private => {
                let lane = lane?;
                lane.subgroup.memory.read(lane.index * program.private_size + offset, size)
            }
            Space::Workgroup => lane?.workgroup.shared.memory.read(offset, size),
            Space::Global(index) => {
                Datum::defined(self.execution.buffers[index as usize].read(offset, size))
            }
            Space::Push => Datum::defined(self.launch().read_push(offset, size)),
        };
        Some(self.sample(lane, datum))
    }

    fn sample(&self, lane: Option<Lane>, datum: Datum) -> Sample {
        let origins = match lane {
            Some(lane) => &lane.workgroup.shared.origins,
            None => &self.execution.constants.origins,
        };
        let undefined = match origins.cause(datum.origin) {
            Some(cause) => {
                let inst = self.inst(cause.site).clone();
                Some(Undefined::Arose { inst, cause: self.names().cause(cause) })
            }
            None if datum.origin == Origin::UNWRITTEN => Some(Undefined::Unwritten),
            None => None,
        };
        Sample { bits: datum.bits, undefined }
    }

    /// The bytes of each of the job's resources.
    pub fn contents(&self) -> Vec<Vec<u8>> {
        let resources = &self.execution.buffers[..self.job.resources.len()];
        resources.iter().map(|buffer| buffer.bytes()).collect()
    }
}
