//! Computes addresses and handles.
//!
//! An index out of bounds is no fault yet. It makes the address undefined, and an access through
//! that address is the fault.

use spvasm_grammar::MemorySemantics;
use spvasm_semantics::layout::Parts;

use super::executor::Executor;
use crate::fault::FaultKind;
use crate::program::{
    Allocation, Bound, Chain, HANDLE_BITS, Index, PAST_END, Register, Space, Value, part_at,
};
use crate::undefined::{Datum, Origin, StrayIndex, Why};

impl Executor<'_> {
    pub fn chain(&mut self, chain: &Chain) {
        let mask = self.program.addresses.mask();
        for lane in self.active() {
            let mut address = self.get(chain.base, lane);
            for index in &chain.indexes {
                let datum = self.get(index.index.register(), lane);
                let start = address.bits.wrapping_add(index.offset);
                let position = index.index.scalar.sign_extend(datum.bits);
                address.origin = address.origin.or(datum.origin);
                match self.element(start, position, index) {
                    Ok(element) => address.bits = element,
                    Err(stray) => {
                        let offset = (position as u64).wrapping_mul(index.stride);
                        address.bits = (start & !PAST_END).wrapping_add(offset);
                        if address.origin.is_defined() {
                            address.origin = self.arise(Why::Index(Some(stray)));
                        }
                    }
                }
            }
            address.bits = address.bits.wrapping_add(chain.offset) & mask;
            self.set(chain.result, lane, address);
        }
    }

    /// The address of an element of the array at `start`.
    #[inline]
    fn element(&self, start: u64, position: i64, index: &Index) -> Result<u64, StrayIndex> {
        let stride = index.stride;
        let address = start.wrapping_add((position as u64).wrapping_mul(stride));
        let allocation = || self.program.addresses.allocation_at(start);
        let length = match index.bound {
            Bound::None => return Ok(address),
            Bound::EnclosingArray => return self.neighbour(start, position, stride),
            Bound::Length(length) => length,
            Bound::Descriptors => {
                allocation().and_then(|it| it.owner.descriptor).map_or(1, |it| it.count.into())
            }
            Bound::Allocation => {
                let room = allocation().map_or(0, |it| room_after(it, start));
                // This spares the common case a division.
                if (position as u64).checked_mul(stride).is_some_and(|offset| offset < room) {
                    return Ok(address);
                }
                room.checked_div(stride).unwrap_or(0)
            }
        };
        if (position as u64) < length {
            return Ok(address);
        }
        Err(StrayIndex { array: start, stride, index: position, length })
    }

    /// The address that is `steps` elements from a logical pointer, within its array.
    fn neighbour(&self, pointer: u64, steps: i64, stride: u64) -> Result<u64, StrayIndex> {
        let is_past_end = pointer & PAST_END != 0;
        let address = pointer & !PAST_END;
        let moved = address.wrapping_add((steps as u64).wrapping_mul(stride));
        let inside = if is_past_end { address.wrapping_sub(stride) } else { address };
        let allocation = self.program.addresses.allocation_at(inside);
        let Some((array, length)) = allocation.and_then(|it| enclosing_array(it, inside, stride))
        else {
            return Ok(moved & !PAST_END);
        };
        let index = (((address - array) / stride) as i64).saturating_add(steps);
        match u64::try_from(index) {
            Ok(index) if index < length => Ok(moved),
            Ok(index) if index == length => Ok(moved | PAST_END),
            _ => Err(StrayIndex { array, stride, index, length }),
        }
    }

    /// Whether an address is undefined because of an index out of bounds.
    pub fn is_stray(&self, pointer: Datum) -> bool {
        let cause = self.shared.origins.cause(pointer.origin);
        cause.is_some_and(|cause| matches!(cause.why, Why::Index(_)))
    }

    pub fn address_of(&mut self, result: Register, pointer: Register) {
        for lane in self.active() {
            let pointer = self.get(pointer, lane);
            let origin = if self.is_stray(pointer) { Origin::DEFINED } else { pointer.origin };
            self.set(result, lane, Datum { bits: pointer.bits & !PAST_END, origin });
        }
    }

    pub fn array_length(&mut self, result: Register, pointer: Register, offset: u64, stride: u64) {
        for lane in self.active() {
            let pointer = self.get(pointer, lane);
            let allocation = self.program.addresses.allocation_at(pointer.bits);
            let room = allocation.map_or(0, |it| room_after(it, pointer.bits.wrapping_add(offset)));
            self.set(result, lane, Datum { bits: room / stride, origin: pointer.origin });
        }
    }

    pub fn load_handles(&mut self, result: Value, pointer: Register, is_combined: bool) {
        let addresses = &self.program.addresses;
        for lane in self.active() {
            let pointer = self.get(pointer, lane);
            for (register, element) in result.registers().zip(0..) {
                let address = pointer.bits.wrapping_add(element * addresses.page_size());
                let handle = match addresses.allocation_at(address).map(|it| it.space) {
                    Some(Space::Global(resource)) => u64::from(resource),
                    _ => 0,
                };
                let bits = if is_combined { handle << HANDLE_BITS | handle } else { handle };
                self.set(register, lane, Datum { bits, origin: pointer.origin });
            }
        }
    }

    pub fn semantics_of(&mut self, result: Register, pointer: Register) {
        for lane in self.active() {
            let pointer = self.get(pointer, lane);
            let semantics =
                match self.program.addresses.allocation_at(pointer.bits).map(|it| it.space) {
                    Some(Space::Workgroup) => MemorySemantics::WorkgroupMemory,
                    Some(Space::Global(_)) => MemorySemantics::CrossWorkgroupMemory,
                    _ => MemorySemantics(0),
                };
            self.set(result, lane, Datum { bits: semantics.0.into(), origin: pointer.origin });
        }
    }

    pub fn require_uniform(&mut self, register: Register, is_pointer: bool) {
        let unit = if is_pointer { self.program.addresses.page_size() } else { 1 };
        let mut first = None;
        for lane in self.effective() {
            let datum = self.get(register, lane);
            if !datum.origin.is_defined() {
                continue;
            }
            let descriptor = datum.bits / unit;
            let (first_lane, first_descriptor) = *first.get_or_insert((lane, descriptor));
            if descriptor != first_descriptor {
                self.fault(lane, FaultKind::NonUniform { other: self.agent(first_lane) });
            }
        }
    }
}

/// The bytes from an address to the end of its allocation.
#[inline]
fn room_after(allocation: &Allocation, address: u64) -> u64 {
    (allocation.base + allocation.size).saturating_sub(address)
}

/// The address and the length of the innermost array with a stride that holds an address.
fn enclosing_array(allocation: &Allocation, address: u64, stride: u64) -> Option<(u64, u64)> {
    let mut layout = allocation.owner.layout.as_deref()?;
    let mut start = allocation.base;
    let mut found = None;
    while let Some(part) = part_at(layout, address.checked_sub(start)?) {
        if let Parts::Elements(elements) = &layout.parts
            && elements.stride == stride
        {
            found = Some((start, elements.count.unwrap_or(room_after(allocation, start) / stride)));
        }
        start += part.offset;
        layout = part.layout;
    }
    found
}
