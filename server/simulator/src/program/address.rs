//! The address space. A pointer is a number, and its allocation follows from that number.
//!
//! Each allocation starts in the middle of a page of its own, so a stray address still names the
//! allocation that it left. An invocation's own variables have the same addresses in every
//! invocation, and a workgroup's in every workgroup.

use std::sync::Arc;

use spvasm_semantics::Id;
use spvasm_semantics::layout::{Layout, Parts};

/// Marks a logical pointer to just past the end of its array, which may be compared but not used.
pub const PAST_END: u64 = 1 << 63;

/// The memory that holds an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// An invocation's own.
    Private,
    /// A workgroup's.
    Workgroup,
    /// A resource of the job or a program-scope variable, by its index among the buffers.
    Global(u32),
    /// The push constants.
    Push,
}

/// A variable, one descriptor of an array, or a resource that is reached by its address.
#[derive(Clone, Debug)]
pub struct Allocation {
    pub space: Space,
    /// Where it starts in its space.
    pub start: u64,
    pub size: u64,
    /// Its size, or 0 while a debugger observes it. Each access to it then takes the slow way of a
    /// stray one, so a plain run needs no test for a debugger.
    pub unobserved_size: u64,
    /// The address of its first byte.
    pub base: u64,
    pub owner: Owner,
}

/// What an allocation is called, and what it holds.
#[derive(Clone, Debug, Default)]
pub struct Owner {
    /// The variable or the kernel's parameter.
    pub id: Option<Id>,
    pub layout: Option<Arc<Layout>>,
    /// Whether it holds any number of `layout`, as a kernel's buffer does.
    pub is_repeated: bool,
    pub descriptor: Option<Descriptor>,
}

/// A place in an array of descriptors.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub index: u32,
    pub count: u32,
}

/// Bytes that an address leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub space: Space,
    /// From the start of the space.
    pub offset: usize,
}

impl Location {
    #[inline]
    pub fn plus(self, bytes: usize) -> Location {
        Location { space: self.space, offset: self.offset + bytes }
    }
}

/// Every allocation.
#[derive(Debug)]
pub struct AddressSpace {
    /// The first ones are the job's resources, in order.
    pub allocations: Vec<Allocation>,
    /// The allocation of each page. The first page has none, so that null is no address.
    pages: Vec<Option<u32>>,
    page_bits: u32,
    /// The width of an address.
    pub bits: u32,
    /// Whether a debugger takes the log of accesses.
    pub is_debugged: bool,
}

impl AddressSpace {
    /// An empty one, with addresses of 32 or 64 bits.
    pub fn new(bits: u32) -> AddressSpace {
        let page_bits = if bits == 32 { 18 } else { 40 };
        AddressSpace {
            allocations: Vec::new(),
            pages: vec![None],
            page_bits,
            bits,
            is_debugged: false,
        }
    }

    /// The distance between the descriptors of an array.
    pub fn page_size(&self) -> u64 {
        1 << self.page_bits
    }

    /// The bits that an address has.
    #[inline]
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Gives an allocation its address, unless the addresses have run out.
    pub fn add(&mut self, space: Space, start: u64, size: u64, owner: Owner) -> Option<u64> {
        let page_size = self.page_size();
        let base = self.pages.len() as u64 * page_size + page_size / 2;
        let pages = (size + page_size * 3 / 4).div_ceil(page_size) as usize;
        let most_pages = (self.mask() & !PAST_END) >> self.page_bits;
        if (self.pages.len() + pages) as u64 > most_pages {
            return None;
        }
        let index = self.allocations.len() as u32;
        self.pages.extend(std::iter::repeat_n(Some(index), pages));
        self.allocations.push(Allocation {
            space,
            start,
            size,
            unobserved_size: size,
            base,
            owner,
        });
        Some(base)
    }

    /// The allocation that an address is in or near.
    #[inline]
    pub fn allocation_at(&self, address: u64) -> Option<&Allocation> {
        let index = (*self.pages.get((address >> self.page_bits) as usize)?)?;
        Some(&self.allocations[index as usize])
    }

    /// Where `size` bytes at an address lie, if all of them are inside one allocation.
    #[inline]
    pub fn locate(&self, address: u64, size: u64) -> Option<Location> {
        let allocation = self.allocation_at(address)?;
        allocation.locate_within(allocation.size, address, size)
    }

    /// Like [`locate`](Self::locate), but it finds nothing that a debugger observes.
    #[inline]
    pub fn locate_unobserved(&self, address: u64, size: u64) -> Option<Location> {
        let allocation = self.allocation_at(address)?;
        allocation.locate_within(allocation.unobserved_size, address, size)
    }

    /// Chooses the spaces whose accesses are logged.
    pub fn observe(&mut self, is_observed: impl Fn(Space) -> bool) {
        self.is_debugged = true;
        for allocation in &mut self.allocations {
            let is_observed = is_observed(allocation.space);
            allocation.unobserved_size = if is_observed { 0 } else { allocation.size };
        }
    }
}

impl Allocation {
    #[inline]
    fn locate_within(&self, room: u64, address: u64, size: u64) -> Option<Location> {
        let offset = address.wrapping_sub(self.base);
        if offset > room || size > room - offset {
            return None;
        }
        Some(Location { space: self.space, offset: (self.start + offset) as usize })
    }
}

/// A member or an element of a composite in memory.
pub struct Part<'a> {
    pub index: u64,
    /// From the start of the composite.
    pub offset: u64,
    pub layout: &'a Layout,
}

/// The part of a composite that holds the byte at an offset, or that is the last to start before
/// it.
pub fn part_at(composite: &Layout, offset: u64) -> Option<Part<'_>> {
    let index = match &composite.parts {
        Parts::None => return None,
        Parts::Members(members) => {
            let before = members.iter().zip(0..).filter(|(member, _)| member.offset <= offset);
            before.max_by_key(|(member, _)| member.offset)?.1
        }
        Parts::Elements(elements) => match &elements.layout.parts {
            // The columns of a row-major matrix interleave.
            Parts::Elements(rows) if rows.stride > elements.stride => {
                (offset % rows.stride).checked_div(elements.stride)?
            }
            _ => offset.checked_div(elements.stride)?,
        },
    };
    let (offset, layout) = composite.part(index)?;
    Some(Part { index, offset, layout })
}
