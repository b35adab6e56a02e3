//! The memory of an invocation or a workgroup, which starts unwritten and may hold undefined
//! values.

use std::ops::Range;

use crate::lanes::Lanes;
use crate::undefined::{Datum, Origin};

/// Bytes, each with its origin.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalMemory {
    bytes: Vec<u8>,
    origins: Vec<Origin>,
}

impl LocalMemory {
    /// The bytes that one byte of it takes.
    pub const COST: u64 = 3;

    pub fn new(size: usize) -> LocalMemory {
        LocalMemory { bytes: vec![0; size], origins: vec![Origin::UNWRITTEN; size] }
    }

    /// Sets bytes to zero, with an origin.
    pub fn reset(&mut self, range: Range<usize>, origin: Origin) {
        self.bytes[range.clone()].fill(0);
        self.origins[range].fill(origin);
    }

    /// Reads a scalar. It is undefined if any of its bytes is.
    #[inline]
    pub fn read(&self, offset: usize, size: usize) -> Datum {
        match size {
            1 => self.read_sized::<1>(offset),
            2 => self.read_sized::<2>(offset),
            4 => self.read_sized::<4>(offset),
            _ => self.read_sized::<8>(offset),
        }
    }

    #[inline]
    pub fn write(&mut self, offset: usize, size: usize, datum: Datum) {
        match size {
            1 => self.write_sized::<1>(offset, datum),
            2 => self.write_sized::<2>(offset, datum),
            4 => self.write_sized::<4>(offset, datum),
            _ => self.write_sized::<8>(offset, datum),
        }
    }

    /// Reads a scalar for each of some lanes, whose memories lie `stride` apart, and says whether
    /// all are defined.
    #[inline]
    pub fn gather(
        &self,
        offset: usize,
        stride: usize,
        size: usize,
        lanes: Lanes,
        values: &mut [u64],
    ) -> bool {
        let mut are_defined = true;
        for lane in lanes {
            let datum = self.read(offset + lane * stride, size);
            values[lane] = datum.bits;
            are_defined &= datum.origin.is_defined();
        }
        are_defined
    }

    /// Writes a defined scalar for each of some lanes.
    #[inline]
    pub fn scatter(
        &mut self,
        offset: usize,
        stride: usize,
        size: usize,
        lanes: Lanes,
        values: &[u64],
    ) {
        for lane in lanes {
            self.write(offset + lane * stride, size, Datum::defined(values[lane]));
        }
    }

    /// With the size as a constant, the copy and the comparison are one instruction each.
    #[inline]
    fn read_sized<const SIZE: usize>(&self, offset: usize) -> Datum {
        let mut bytes = [0; 8];
        bytes[..SIZE].copy_from_slice(&self.bytes[offset..offset + SIZE]);
        let origins = &self.origins[offset..offset + SIZE];
        let mut datum = Datum::defined(u64::from_le_bytes(bytes));
        if !origins.iter().fold(true, |all, origin| all & origin.is_defined()) {
            datum.origin = origins.iter().fold(Origin::DEFINED, |first, &next| first.or(next));
        }
        datum
    }

    #[inline]
    fn write_sized<const SIZE: usize>(&mut self, offset: usize, datum: Datum) {
        self.bytes[offset..offset + SIZE].copy_from_slice(&datum.bits.to_le_bytes()[..SIZE]);
        self.origins[offset..offset + SIZE].copy_from_slice(&[datum.origin; SIZE]);
    }
}
