//! How a type lies in registers and in memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_job::Job;
use spvasm_semantics::arithmetic::{ScalarType, Shape};
use spvasm_semantics::layout::{Layout, Layouts, NoLayout, Parts};
use spvasm_semantics::{Id, Module, Specialized, Ty};

use crate::limits;
use crate::program::Leaf;
use crate::refusal::{Refusal, Required, Result};

pub struct Types<'a> {
    module: Module<'a>,
    /// Where the module states no offset or stride, these are C's.
    pub layouts: Layouts<'a>,
    /// The integer that a pointer is.
    pub address: ScalarType,
    scalars: FxHashMap<Id, u64>,
    /// By the address of the layout, which `layouts` keeps alive.
    leaves: FxHashMap<usize, Arc<[Leaf]>>,
}

/// The bits that a job gives to specialization constants, by `SpecId`.
fn specialization(job: &Job) -> impl Iterator<Item = (u32, u64)> {
    job.specialization.iter().map(|(id, bytes)| {
        (*id, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    })
}

impl<'a> Types<'a> {
    pub fn new(module: Module<'a>, job: &Job, address_bits: u32, matrix_holders: usize) -> Self {
        let mut layouts = Layouts::natural(Specialized::new(module, specialization(job)));
        layouts.share_matrices_among(matrix_holders as u64);
        Types {
            module,
            layouts,
            address: ScalarType::Int { width: address_bits, signed: false },
            scalars: FxHashMap::default(),
            leaves: FxHashMap::default(),
        }
    }

    /// The bits of a scalar constant, once specialized.
    pub fn constant(&mut self, id: Id) -> Option<u64> {
        self.layouts.constants.value(id)
    }

    pub fn layout(&mut self, ty: Ty<'a>) -> Result<Arc<Layout>> {
        self.layouts.of(ty).map_err(|why| match why {
            NoLayout::Opaque(id) => {
                let name = self.module.def(id).map_or("this type", |def| def.name());
                Refusal::new(format!("has no values of `{name}`"))
            }
            NoLayout::Length(id) => {
                let name = self.module.spell(id);
                Refusal::new(format!("needs a length of at least 1 for `{name}`"))
            }
            NoLayout::TooDeep | NoLayout::Poisoned => {
                Refusal::new("cannot lay out a type that is nested so deeply")
            }
        })
    }

    /// The number of registers in a value of a type.
    pub fn scalars_of(&mut self, ty: Ty<'a>) -> Result<u32> {
        if ty.is_void() {
            return Ok(0);
        }
        let layout = self.layout(ty)?;
        self.scalars_in(&layout)
    }

    pub fn scalars_in(&mut self, layout: &Layout) -> Result<u32> {
        let count = self.count_scalars(layout);
        if count > limits::VALUE_SCALARS {
            return Err(Refusal::limit(limits::VALUE_SCALARS, "scalars in one value", count));
        }
        Ok(count as u32)
    }

    fn count_scalars(&mut self, layout: &Layout) -> u64 {
        if let Some(&known) = self.scalars.get(&layout.ty) {
            return known;
        }
        let count = match &layout.parts {
            Parts::None => 1,
            Parts::Elements(elements) => {
                self.count_scalars(&elements.layout).saturating_mul(elements.count.unwrap_or(0))
            }
            Parts::Members(members) => {
                let mut total: u64 = 0;
                for member in members {
                    total = total.saturating_add(self.count_scalars(&member.layout));
                }
                total
            }
        };
        self.scalars.insert(layout.ty, count);
        count
    }

    /// The first register and the number of registers of the part that literal indexes select.
    pub fn part(&mut self, ty: Ty<'a>, indexes: impl Iterator<Item = u32>) -> Result<(u32, u32)> {
        let whole = self.layout(ty)?;
        let mut layout = &whole;
        let mut start = 0;
        for index in indexes {
            match &layout.parts {
                Parts::Elements(elements) if Some(u64::from(index)) < elements.count => {
                    start += index * self.scalars_in(&elements.layout)?;
                    layout = &elements.layout;
                }
                Parts::Members(members) if (index as usize) < members.len() => {
                    for member in &members[..index as usize] {
                        start += self.scalars_in(&member.layout)?;
                    }
                    layout = &members[index as usize].layout;
                }
                _ => {
                    let name = self.module.spell(layout.ty);
                    return Err(Refusal::new(format!("finds no part {index} in `{name}`")));
                }
            }
        }
        Ok((start, self.scalars_in(layout)?))
    }

    /// Where each scalar of a value lies in memory.
    pub fn leaves(&mut self, layout: &Arc<Layout>) -> Result<Arc<[Leaf]>> {
        let key = Arc::as_ptr(layout).addr();
        if let Some(known) = self.leaves.get(&key) {
            return Ok(known.clone());
        }
        let mut leaves = Vec::with_capacity(self.scalars_in(layout)? as usize);
        if layout.size > u64::from(u32::MAX) {
            return Err(Refusal::limit(u32::MAX.into(), "bytes in one value", layout.size));
        }
        self.add_leaves(layout, 0, &mut leaves);
        let leaves: Arc<[Leaf]> = leaves.into();
        self.leaves.insert(key, leaves.clone());
        Ok(leaves)
    }

    fn add_leaves(&mut self, layout: &Layout, offset: u64, leaves: &mut Vec<Leaf>) {
        if self.count_scalars(layout) == 0 {
            return;
        }
        match &layout.parts {
            Parts::None => leaves.push(Leaf { offset: offset as u32, size: layout.size as u32 }),
            Parts::Elements(elements) => {
                for index in 0..elements.count.unwrap_or(0) {
                    self.add_leaves(&elements.layout, offset + index * elements.stride, leaves);
                }
            }
            Parts::Members(members) => {
                for member in members {
                    self.add_leaves(&member.layout, offset + member.offset, leaves);
                }
            }
        }
    }

    /// The type of the scalars in a scalar, a pointer, a vector, a matrix, or an array of those.
    pub fn scalar(&self, ty: Ty<'a>) -> Result<ScalarType> {
        let mut ty = ty;
        while let Some(element) = ty.element() {
            ty = element;
        }
        if ty.is_pointer() {
            return Ok(self.address);
        }
        ScalarType::of(ty).ok_or_else(|| Refusal::new(format!("cannot compute with `{ty}`")))
    }

    /// How arithmetic sees a value of a type.
    pub fn shape(&mut self, ty: Ty<'a>) -> Result<Shape> {
        let scalars = self.scalars_of(ty)? as usize;
        let columns = if ty.op() == Op::TypeMatrix { ty.count().required()? as usize } else { 1 };
        Ok(Shape { scalar: self.scalar(ty)?, rows: scalars / columns, columns })
    }
}
