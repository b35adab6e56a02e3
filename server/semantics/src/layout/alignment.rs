//! The sizes and alignments of Vulkan's "Offset and Stride Assignment".
//!
//! What is unknown until specialization or run time counts as no bytes, so that a rule that uses
//! these figures reports no error that may not be one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvasm_grammar::{Op, Version};

use super::stated::{
    MatrixLayout, descriptor_layout, offset_decoration, stated_bytes, stride_decoration,
};
use crate::names::Id;
use crate::types::Ty;

/// Which of Vulkan's alignments applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alignment {
    /// Extended alignment, which GLSL calls std140.
    Extended,
    /// Base alignment, which GLSL calls std430.
    Base,
    /// Scalar alignment.
    Scalar,
}

/// The room that a type needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    /// The bytes from its start to its end, without the padding after an array or a struct.
    pub size: u64,
    /// What its offset must be a multiple of. It is at least 1.
    pub align: u64,
}

const UNKNOWN: Extent = Extent { size: 0, align: 1 };

/// The extent of each struct that has been measured under one alignment.
type Structs = FxHashMap<Id, Extent>;

/// Measures the types of one module, each struct once.
#[derive(Default)]
pub struct Extents {
    structs: FxHashMap<Alignment, Structs>,
}

impl Extents {
    /// The extent of a type. `matrices` comes from the member that holds it.
    pub fn of(&mut self, alignment: Alignment, ty: Ty<'_>, matrices: MatrixLayout) -> Extent {
        let structs = self.structs.entry(alignment).or_default();
        if ty.is_struct() || ty.is_array() {
            ty.fold(structs, |part, structs| {
                if part.is_struct() { alignment.structure(part, structs) } else { UNKNOWN }
            });
        }
        alignment.extent(ty, matrices, structs).unwrap_or(UNKNOWN)
    }
}

impl Alignment {
    /// The alignment for a struct's member. The relaxed layout gives a vector scalar alignment.
    pub fn for_member(self, member: Ty<'_>) -> Alignment {
        let target = member.module.target();
        let is_relaxed =
            target.options.relax_block_layout || target.env.api_version > Version(1, 0);
        if is_relaxed && member.is_vector() { Alignment::Scalar } else { self }
    }

    /// The extent of an array, from that of its element.
    pub fn array(self, array: Ty<'_>, element: Extent) -> Extent {
        let align = self.of_composite(element.align);
        let Some(count) = array.count() else {
            return Extent { size: 0, align };
        };
        let stride = stride_decoration(array).and_then(|found| stated_bytes(array.module, found));
        let last = stride.unwrap_or(0).saturating_mul(count.saturating_sub(1));
        Extent { size: last.saturating_add(element.size), align }
    }

    /// The alignment of an array, a matrix or a struct whose parts have the alignment `align`.
    fn of_composite(self, align: u64) -> u64 {
        if self == Alignment::Extended { align.next_multiple_of(16) } else { align }
    }

    /// `structs` must hold every struct in `ty`.
    fn extent(self, ty: Ty<'_>, matrices: MatrixLayout, structs: &Structs) -> Option<Extent> {
        let mut arrays = SmallVec::<[Ty<'_>; 4]>::new();
        let mut innermost = ty;
        while innermost.is_array() {
            arrays.push(innermost);
            innermost = innermost.element()?;
        }
        let mut extent = match innermost.op() {
            Op::TypeInt | Op::TypeFloat => self.vector(innermost, 1)?,
            Op::TypeVector | Op::TypeVectorIdEXT => {
                self.vector(innermost, innermost.count().unwrap_or(0))?
            }
            Op::TypeMatrix => self.matrix(innermost, matrices)?,
            Op::TypeStruct => *structs.get(&innermost.id())?,
            Op::TypePointer | Op::TypeUntypedPointerKHR => Extent { size: 8, align: 8 },
            _ => descriptor_layout(innermost).map_or(UNKNOWN, |layout| Extent {
                size: layout.size.into(),
                align: layout.align.max(1).into(),
            }),
        };
        for array in arrays.into_iter().rev() {
            extent = self.array(array, extent);
        }
        Some(extent)
    }

    /// The extent of `count` of the scalars that `ty` is made of, side by side.
    fn vector(self, ty: Ty<'_>, count: u64) -> Option<Extent> {
        let component = u64::from(ty.width()?.div_ceil(8).max(1));
        let align = match self {
            Alignment::Scalar => component,
            _ => component * count.clamp(1, 4).next_power_of_two(),
        };
        Some(Extent { size: component.saturating_mul(count), align })
    }

    fn matrix(self, matrix: Ty<'_>, layout: MatrixLayout) -> Option<Extent> {
        let columns = matrix.count()?;
        let rows = matrix.element()?.count()?;
        let stride = layout.stride.unwrap_or(0);
        if layout.is_row_major {
            let row = self.vector(matrix, columns)?;
            let size = stride.saturating_mul(rows.saturating_sub(1)).saturating_add(row.size);
            Some(Extent { size, align: self.of_composite(row.align) })
        } else {
            let column = self.vector(matrix, rows)?;
            let size = stride.saturating_mul(columns);
            Some(Extent { size, align: self.of_composite(column.align) })
        }
    }

    fn structure(self, ty: Ty<'_>, structs: &Structs) -> Extent {
        let module = ty.module;
        let mut whole = UNKNOWN;
        for (member, decorations) in ty.members().zip(module.member_decorations(ty)) {
            let matrices = MatrixLayout::of(&decorations);
            let extent = member
                .and_then(|member| self.for_member(member).extent(member, matrices, structs))
                .unwrap_or(UNKNOWN);
            let offset = offset_decoration(&decorations)
                .and_then(|found| stated_bytes(module, found))
                .unwrap_or(0);
            whole.size = whole.size.max(offset.saturating_add(extent.size));
            whole.align = whole.align.max(self.of_composite(extent.align));
        }
        whole
    }
}
