//! Cooperative matrices.

use spvasm_semantics::arithmetic::{Rounding, ScalarType};

use super::executor::Executor;
use crate::fault::{Absence, FaultKind};
use crate::lanes::Lanes;
use crate::program::{Matrix, MatrixProduct, MatrixTransfer, Register};
use crate::undefined::{Datum, Origin};

fn integer(scalar: ScalarType, bits: u64) -> i128 {
    if scalar.is_signed() { scalar.sign_extend(bits).into() } else { bits.into() }
}

fn real(scalar: ScalarType, bits: u64) -> f64 {
    scalar.format().map_or_else(|| integer(scalar, bits) as f64, |format| format.to_f64(bits))
}

impl Executor<'_> {
    /// The register and the lane that hold an element.
    fn holder(&self, matrix: Matrix, row: u32, column: u32) -> (Register, usize) {
        let holders = self.program.matrix_holders as u32;
        let element = row * matrix.columns + column;
        (matrix.share.value.at(element / holders), (element % holders) as usize)
    }

    fn matrix_element(&self, matrix: Matrix, row: u32, column: u32) -> Datum {
        let (register, lane) = self.holder(matrix, row, column);
        self.get(register, lane)
    }

    /// Whether every lane that holds a share is here. It is a fault if one is not.
    fn has_every_holder(&mut self) -> bool {
        let absent = Lanes::below(self.program.matrix_holders).without(self.active());
        let Some(absent) = absent.lowest() else { return true };
        let absence = Absence::Branched(self.subgroup.parted_at[absent]);
        for lane in self.active() {
            self.fault(lane, FaultKind::DivergentBarrier { absent: self.agent(absent), absence });
        }
        false
    }

    pub fn transfer_matrix(&mut self, transfer: &MatrixTransfer) {
        let MatrixTransfer { matrix, access, .. } = transfer;
        if !self.has_every_holder() {
            return;
        }
        for row in 0..matrix.rows {
            for column in 0..matrix.columns {
                let (register, lane) = self.holder(*matrix, row, column);
                let (major, minor) =
                    if transfer.is_column_major { (column, row) } else { (row, column) };
                let stride = self.get(transfer.stride, lane);
                let line =
                    stride.bits.wrapping_mul(transfer.stride_unit).wrapping_mul(major.into());
                let mut pointer = self.get(access.pointer, lane);
                pointer.bits =
                    pointer.bits.wrapping_add(line).wrapping_add(access.extent * u64::from(minor));
                pointer.origin = pointer.origin.or(stride.origin);
                if !access.writes {
                    self.load_lane(access, pointer, register.into(), lane);
                } else if let Some(target) = self.locate(access, pointer, lane) {
                    self.store_at(access, target, register.into(), 1);
                }
            }
        }
    }

    pub fn multiply_matrices(&mut self, product: &MatrixProduct) {
        if !self.has_every_holder() {
            return;
        }
        for row in 0..product.result.rows {
            for column in 0..product.result.columns {
                let datum = self.product_element(product, row, column);
                let (register, lane) = self.holder(product.result, row, column);
                self.set(register, lane, datum);
            }
        }
    }

    /// The order and the precision of a float sum are the implementation's. This one rounds once.
    fn product_element(&self, product: &MatrixProduct, row: u32, column: u32) -> Datum {
        let MatrixProduct { a, b, c, .. } = *product;
        let scalar = product.result.share.scalar;
        let addend = self.matrix_element(c, row, column);
        let mut origin: Origin = addend.origin;
        let mut float_sum = real(c.share.scalar, addend.bits);
        let mut integer_sum = integer(c.share.scalar, addend.bits);
        for inner in 0..a.columns {
            let left = self.matrix_element(a, row, inner);
            let right = self.matrix_element(b, inner, column);
            origin = origin.or(left.origin).or(right.origin);
            if scalar.is_float() {
                float_sum += real(a.share.scalar, left.bits) * real(b.share.scalar, right.bits);
            } else {
                let term = integer(a.share.scalar, left.bits)
                    .wrapping_mul(integer(b.share.scalar, right.bits));
                integer_sum = integer_sum.wrapping_add(term);
            }
        }
        if let Some(format) = scalar.format() {
            return Datum { bits: format.from_f64(float_sum, Rounding::NearestEven), origin };
        }
        if product.saturates {
            let range =
                if scalar.is_signed() { scalar.signed_range() } else { scalar.unsigned_range() };
            integer_sum = integer_sum.clamp(*range.start(), *range.end());
        }
        Datum { bits: integer_sum as u64 & scalar.mask(), origin }
    }
}
