//! Loads, stores and copies. A stray read gives zero, and a stray write is dropped.

use super::executor::Executor;
use crate::fault::{FaultKind, Sink};
use crate::machine::Touch;
use crate::program::{Access, AsyncCopy, Location, Reach, Register, Space, Store, Value};
use crate::undefined::{Cause, Datum, Origin, Why};

/// Bytes that one lane is about to access.
#[derive(Clone, Copy)]
pub struct Target {
    pub lane: usize,
    pub address: u64,
    pub location: Location,
}

impl Target {
    #[inline]
    pub fn plus(self, bytes: u32) -> Target {
        let location = self.location.plus(bytes as usize);
        Target { address: self.address + u64::from(bytes), location, ..self }
    }
}

impl Executor<'_> {
    /// Where `size` bytes at an address lie, unless an access to them is a fault that has no
    /// meaning.
    #[inline]
    fn locate_bytes(
        &mut self,
        access: &Access,
        pointer: Datum,
        size: u64,
        lane: usize,
    ) -> Option<Target> {
        let address = pointer.bits;
        if pointer.origin.is_defined()
            && let Some(location) = self.program.addresses.locate_unobserved(address, size)
            && address & (access.alignment - 1) == 0
        {
            return Some(Target { lane, address, location });
        }
        self.locate_slowly(access, pointer, size, lane)
    }

    /// The way of an access that is faulty, or that a debugger observes.
    #[cold]
    fn locate_slowly(
        &mut self,
        access: &Access,
        pointer: Datum,
        size: u64,
        lane: usize,
    ) -> Option<Target> {
        let target = self.check_address(access, pointer, size, lane)?;
        if size != access.extent {
            self.touch(lane, target.location, size as usize, access.writes);
            return Some(target);
        }
        for leaf in access.leaves.iter() {
            let location = target.location.plus(leaf.offset as usize);
            self.touch(lane, location, leaf.size as usize, access.writes);
        }
        Some(target)
    }

    fn check_address(
        &mut self,
        access: &Access,
        pointer: Datum,
        size: u64,
        lane: usize,
    ) -> Option<Target> {
        let writes = access.writes;
        let address = pointer.bits;
        if !pointer.origin.is_defined() {
            self.require_defined(lane, pointer.origin, Sink::Address { writes });
            return self.beyond_the_type(pointer, size, lane);
        }
        let Some(location) = self.program.addresses.locate(address, size) else {
            self.fault(lane, FaultKind::Outside { address, size, writes });
            return None;
        };
        if address & (access.alignment - 1) != 0 {
            self.fault(lane, FaultKind::Misaligned { address, alignment: access.alignment });
        }
        Some(Target { lane, address, location })
    }

    /// A buffer may be longer than the type that the module declares for it. A stray access to that
    /// rest can harm no other member, so it is made, as it is on a device.
    #[cold]
    fn beyond_the_type(&self, pointer: Datum, size: u64, lane: usize) -> Option<Target> {
        let address = pointer.bits;
        let allocation = self.program.addresses.allocation_at(address)?;
        let layout = allocation.owner.layout.as_ref()?;
        let is_beyond = layout.runtime_stride.is_none() && address >= allocation.base + layout.size;
        let Why::Index(Some(stray)) = self.shared.origins.cause(pointer.origin)?.why else {
            return None;
        };
        if !is_beyond || self.program.addresses.allocation_at(stray.array)?.base != allocation.base
        {
            return None;
        }
        Some(Target { lane, address, location: self.program.addresses.locate(address, size)? })
    }

    #[inline]
    pub fn locate(&mut self, access: &Access, pointer: Datum, lane: usize) -> Option<Target> {
        self.locate_bytes(access, pointer, access.extent, lane)
    }

    /// Tells a debugger of an access, if there is one.
    #[inline]
    pub fn touch(&mut self, lane: usize, location: Location, size: usize, writes: bool) {
        if self.program.addresses.is_debugged {
            let is_dropped = self.is_helper(lane) && matches!(location.space, Space::Global(_));
            let agent = self.agent(lane);
            self.log.touch(Touch { agent, location, size, writes: writes && !is_dropped });
        }
    }

    /// A scalar as it is in memory.
    #[inline]
    pub fn peek(&self, target: Target, size: u32) -> Datum {
        let offset = target.location.offset;
        let size = size as usize;
        match target.location.space {
            Space::Private => {
                self.subgroup.memory.read(self.private_start(target.lane) + offset, size)
            }
            Space::Workgroup => self.shared.memory.read(offset, size),
            Space::Global(index) => Datum::defined(self.buffers[index as usize].read(offset, size)),
            Space::Push => Datum::defined(self.launch.read_push(offset, size)),
        }
    }

    /// A scalar as the current step reads it.
    #[inline]
    pub fn read(&mut self, target: Target, size: u32) -> Datum {
        let mut datum = self.peek(target, size);
        if datum.origin == Origin::UNWRITTEN {
            datum.origin = self.arise(Why::Unwritten(Some(target.address)));
        }
        datum
    }

    /// Writes a scalar. Global memory keeps no origins, since an undefined value is a fault there.
    #[inline]
    pub fn write(&mut self, target: Target, size: u32, datum: Datum) {
        let offset = target.location.offset;
        let size = size as usize;
        match target.location.space {
            Space::Private => {
                let start = self.private_start(target.lane);
                self.subgroup.memory.write(start + offset, size, datum);
            }
            Space::Workgroup => self.shared.memory.write(offset, size, datum),
            Space::Global(index) => {
                let buffer = &self.buffers[index as usize];
                if buffer.read(offset, size) != datum.bits {
                    buffer.write(offset, size, datum.bits);
                    self.log.changes += 1;
                }
            }
            Space::Push => {}
        }
    }

    /// The place in every lane's own memory that a pointer leads to, if all the lanes have that
    /// pointer. This is the case for most accesses of unoptimized code, and it needs no checks by
    /// lane.
    #[inline]
    fn common_private_offset(&self, access: &Access) -> Option<usize> {
        let registers = &self.subgroup.registers;
        if access.id.is_some() || registers.may_be_undefined(access.pointer) {
            return None;
        }
        let addresses = &registers.lanes(access.pointer)[..self.active().end()];
        let address = *addresses.last()?;
        let differences = addresses.iter().fold(0, |bits, other| bits | (other ^ address));
        if differences != 0 || address & (access.alignment - 1) != 0 {
            return None;
        }
        let location = self.program.addresses.locate_unobserved(address, access.extent)?;
        if location.space == Space::Private { Some(location.offset) } else { None }
    }

    pub fn load(&mut self, access: &Access, result: Value) {
        if let Some(offset) = self.common_private_offset(access)
            && self.load_private(access, offset, result)
        {
            return;
        }
        for lane in self.active() {
            self.load_lane(access, self.get(access.pointer, lane), result, lane);
        }
    }

    /// Gives up at the first undefined scalar.
    #[inline]
    fn load_private(&mut self, access: &Access, offset: usize, result: Value) -> bool {
        let active = self.active();
        let stride = self.program.private_size;
        for (leaf, register) in access.leaves.iter().zip(result.registers()) {
            let offset = offset + leaf.offset as usize;
            if !self.subgroup.memory.gather(
                offset,
                stride,
                leaf.size as usize,
                active,
                self.scratch,
            ) {
                return false;
            }
            self.subgroup.registers.set_lanes(register, active, self.scratch);
        }
        true
    }

    #[inline]
    pub fn load_lane(&mut self, access: &Access, pointer: Datum, result: Value, lane: usize) {
        let Some(target) = self.locate(access, pointer, lane) else {
            for register in result.registers() {
                self.set(register, lane, Datum::default());
            }
            return;
        };
        self.check_races(access.id, &access.leaves, target, None);
        for (leaf, register) in access.leaves.iter().zip(result.registers()) {
            let datum = self.read(target.plus(leaf.offset), leaf.size);
            self.set(register, lane, datum);
        }
    }

    pub fn store(&mut self, store: &Store) {
        let access = &store.access;
        let registers = &self.subgroup.registers;
        let is_defined = store.value.registers().all(|it| !registers.may_be_undefined(it));
        if is_defined && let Some(offset) = self.common_private_offset(access) {
            let active = self.active();
            let stride = self.program.private_size;
            for (leaf, register) in access.leaves.iter().zip(store.value.registers()) {
                let values = self.subgroup.registers.lanes(register);
                let offset = offset + leaf.offset as usize;
                self.subgroup.memory.scatter(offset, stride, leaf.size as usize, active, values);
            }
            return;
        }
        for lane in self.active() {
            let pointer = self.get(access.pointer, lane);
            let Some(target) = self.locate(access, pointer, lane) else { continue };
            if store.is_output {
                self.store_output(access, target, store.value);
            } else {
                self.store_at(access, target, store.value, store.meaningful);
            }
        }
    }

    /// Stores a value of which the first `meaningful` scalars are not padding.
    #[inline]
    pub fn store_at(&mut self, access: &Access, target: Target, value: Value, meaningful: u32) {
        let is_global = matches!(target.location.space, Space::Global(_));
        if is_global && self.is_helper(target.lane) {
            return;
        }
        self.check_races(access.id, &access.leaves, target, Some(value));
        let mut must_be_defined = is_global;
        for (leaf, index) in access.leaves.iter().zip(0..) {
            let datum = self.get(value.at(index), target.lane);
            let part = target.plus(leaf.offset);
            if must_be_defined && index < meaningful && !datum.origin.is_defined() {
                let sink = Sink::Buffer { address: part.address, size: leaf.size.into() };
                self.require_defined(target.lane, datum.origin, sink);
                must_be_defined = false;
            }
            self.write(part, leaf.size, datum);
        }
    }

    /// An undefined value in an output may still be replaced, so it only remembers this store.
    fn store_output(&mut self, access: &Access, target: Target, value: Value) {
        for (leaf, register) in access.leaves.iter().zip(value.registers()) {
            let mut datum = self.get(register, target.lane);
            let part = target.plus(leaf.offset);
            if let Some(cause) = self.shared.origins.cause(datum.origin) {
                datum.origin = if cause.why == Why::Unwritten(Some(part.address)) {
                    // It writes back what it read, as a swizzled store does.
                    Origin::UNWRITTEN
                } else {
                    let output_store = Some(self.subgroup.flow.site);
                    self.shared.origins.intern(Cause { output_store, ..cause.clone() })
                };
            }
            self.write(part, leaf.size, datum);
        }
    }

    /// `OpCopyMemorySized`. Its bytes have no type, so undefined ones may be padding.
    pub fn copy_bytes(&mut self, source: &Access, target: &Access, size: Register) {
        for lane in self.active() {
            let size = self.get(size, lane);
            self.require_defined(lane, size.origin, Sink::Operand);
            if size.bits == 0 {
                continue;
            }
            let from = self.locate_bytes(source, self.get(source.pointer, lane), size.bits, lane);
            let to = self.locate_bytes(target, self.get(target.pointer, lane), size.bits, lane);
            let (Some(from), Some(to)) = (from, to) else { continue };
            self.extra_cost += size.bits / 16;
            for offset in 0..size.bits as u32 {
                self.check_race(source.id, from.plus(offset), 1, None);
                let byte = self.read(from.plus(offset), 1);
                self.check_race(target.id, to.plus(offset), 1, Some(byte));
                self.write(to.plus(offset), 1, byte);
            }
        }
    }

    pub fn async_copy(&mut self, copy: &AsyncCopy) {
        for lane in self.active() {
            let (first, copiers) = match copy.scope {
                Reach::Workgroup => (
                    self.launch.geometry.local_of(self.agent(lane)).into(),
                    self.launch.invocations,
                ),
                _ => (lane as u64, self.subgroup.launched.count()),
            };
            let count = self.get(copy.count, lane);
            let stride = self.get(copy.stride, lane);
            self.require_defined(lane, count.origin.or(stride.origin), Sink::Operand);
            for element in (first..count.bits).step_by(copiers) {
                if !self.copy_element(copy, lane, element, stride.bits) {
                    break;
                }
            }
        }
    }

    /// Copies one element, unless one of its two places is outside its allocation.
    fn copy_element(&mut self, copy: &AsyncCopy, lane: usize, element: u64, stride: u64) -> bool {
        let packed = element.wrapping_mul(copy.element_size);
        let strided = packed.wrapping_mul(stride);
        let (from, to) = if copy.is_to_workgroup { (strided, packed) } else { (packed, strided) };
        let mut source = self.get(copy.source.pointer, lane);
        let mut target = self.get(copy.target.pointer, lane);
        source.bits = source.bits.wrapping_add(from);
        target.bits = target.bits.wrapping_add(to);
        if self.locate(&copy.source, source, lane).is_none() {
            return false;
        }
        let Some(target) = self.locate(&copy.target, target, lane) else { return false };
        self.load_lane(&copy.source, source, copy.element, lane);
        self.store_at(&copy.target, target, copy.element, copy.element.len);
        self.extra_cost += 1;
        true
    }
}
