//! Where each part of a type lies in memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, Op, StorageClass};

use super::stated::{
    MatrixLayout, descriptor_layout, offset_decoration, pointer_size, stated_bytes,
    stride_decoration,
};
use crate::decorations::Decorated;
use crate::names::Id;
use crate::specialized::Specialized;
use crate::types::Ty;

/// The most levels of composites in a [`Layout`], so that code may recurse over one.
pub const MAX_DEPTH: usize = 600;

/// A type in memory. Sizes saturate, so an absurd type is merely very large.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// The type.
    pub ty: Id,
    /// Its size. An array or a matrix takes whole strides, and a runtime array takes nothing.
    pub size: u64,
    /// Its alignment: OpenCL's in a natural layout, and that of its widest scalar in an explicit
    /// one.
    pub align: u64,
    /// The stride of the runtime array that it is, or that it holds as a member.
    pub runtime_stride: Option<u64>,
    /// Whether the module states every size, offset and stride in it. Otherwise some are our
    /// choice.
    pub is_stated: bool,
    /// The levels of composites in it: 0 for a scalar.
    pub depth: usize,
    /// What it is made of.
    pub parts: Parts,
}

/// What a [`Layout`] is made of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Parts {
    /// Nothing: it is a scalar, a pointer or a handle.
    None,
    /// A vector's components, a matrix's columns or an array's elements.
    Elements(Elements),
    /// A struct's members, in the order of its declaration.
    Members(Vec<Member>),
}

/// Parts of one type at even distances.
///
/// The columns of a row-major matrix interleave: they lie one scalar apart, and the components of
/// each lie one `MatrixStride` apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Elements {
    /// One of them.
    pub layout: Arc<Layout>,
    /// The bytes from one to the next.
    pub stride: u64,
    /// How many there are, unless it is a runtime array.
    pub count: Option<u64>,
}

/// A member of a struct.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// The bytes from the start of the struct.
    pub offset: u64,
    /// Its layout.
    pub layout: Arc<Layout>,
}

/// Why a type has no layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoLayout {
    /// A part of it is poisoned.
    Poisoned,
    /// It holds this type, which has no size in memory.
    Opaque(Id),
    /// It holds this type, whose length is 0 or cannot be worked out.
    Length(Id),
    /// It has more than [`MAX_DEPTH`] levels.
    TooDeep,
}

impl Layout {
    /// The offset and the layout of a member, or of an element, whose bounds are not checked.
    pub fn part(&self, index: u64) -> Option<(u64, &Arc<Layout>)> {
        match &self.parts {
            Parts::None => None,
            Parts::Elements(elements) => {
                Some((elements.stride.checked_mul(index)?, &elements.layout))
            }
            Parts::Members(members) => {
                let member = members.get(usize::try_from(index).ok()?)?;
                Some((member.offset, &member.layout))
            }
        }
    }

    fn leaf(ty: Ty<'_>, size: u64, is_stated: bool) -> Layout {
        Layout {
            ty: ty.id(),
            size,
            align: size.max(1),
            runtime_stride: None,
            is_stated,
            depth: 0,
            parts: Parts::None,
        }
    }

    /// It ends where its last element ends.
    fn of_elements(ty: Ty<'_>, elements: Elements) -> Layout {
        let element = &elements.layout;
        let size = elements.count.map_or(0, |count| {
            elements.stride.saturating_mul(count - 1).saturating_add(element.size)
        });
        Layout {
            ty: ty.id(),
            size,
            align: element.align,
            runtime_stride: if elements.count.is_none() { Some(elements.stride) } else { None },
            is_stated: element.is_stated,
            depth: element.depth + 1,
            parts: Parts::Elements(elements),
        }
    }
}

/// Lays out the types of one module, each once.
pub struct Layouts<'a> {
    /// The values of the constants that give lengths, offsets and strides.
    pub constants: Specialized<'a>,
    is_natural: bool,
    /// How many invocations share a cooperative matrix, if those have a layout.
    sharing_invocations: Option<u64>,
    known: FxHashMap<(Id, MatrixLayout), Arc<Layout>>,
    /// How many composites enclose the type that is being laid out.
    depth: usize,
}

impl<'a> Layouts<'a> {
    /// Layouts by `Offset`, `ArrayStride`, `MatrixStride` and `RowMajor`.
    ///
    /// Where one is missing, as in workgroup memory, the parts are packed. A Boolean takes 4 bytes.
    pub fn explicit(constants: Specialized<'a>) -> Layouts<'a> {
        Layouts {
            constants,
            is_natural: false,
            sharing_invocations: None,
            known: FxHashMap::default(),
            depth: 0,
        }
    }

    /// OpenCL's layouts, which are C's.
    ///
    /// A vector is aligned to its size, and three components take the room of four. `CPacked` takes
    /// the padding out of a struct. A Boolean takes 1 byte, and a handle as many as a pointer.
    pub fn natural(constants: Specialized<'a>) -> Layouts<'a> {
        Layouts { is_natural: true, ..Layouts::explicit(constants) }
    }

    /// Lays out a cooperative matrix as the components that one of so many invocations holds.
    pub fn share_matrices_among(&mut self, invocations: u64) {
        self.sharing_invocations = Some(invocations.max(1));
        self.known.clear();
    }

    /// The layout of a type that is not part of a struct's member.
    pub fn of(&mut self, ty: Ty<'a>) -> Result<Arc<Layout>, NoLayout> {
        self.in_member(ty, MatrixLayout::default())
    }

    /// The layout of a type in a member whose decorations say `matrices`.
    pub fn in_member(
        &mut self,
        ty: Ty<'a>,
        matrices: MatrixLayout,
    ) -> Result<Arc<Layout>, NoLayout> {
        let holds_matrices = ty.is_array() || ty.op() == Op::TypeMatrix;
        let matrices = if holds_matrices { matrices } else { MatrixLayout::default() };
        if let Some(known) = self.known.get(&(ty.id(), matrices)) {
            return Ok(known.clone());
        }
        if self.depth > MAX_DEPTH {
            return Err(NoLayout::TooDeep);
        }
        self.depth += 1;
        let computed = self.compute(ty, matrices);
        self.depth -= 1;
        let layout = Arc::new(computed?);
        if layout.depth > MAX_DEPTH {
            return Err(NoLayout::TooDeep);
        }
        self.known.insert((ty.id(), matrices), layout.clone());
        Ok(layout)
    }

    /// The number of components of a vector, columns of a matrix, or elements of a sized array.
    pub fn count(&mut self, ty: Ty<'a>) -> Result<u64, NoLayout> {
        let count = ty.count().or_else(|| self.constants.value(ty.inst.arg(1)?.id()?));
        count.filter(|&count| count > 0).ok_or(NoLayout::Length(ty.id()))
    }

    /// The `ArrayStride` of an array or a pointer.
    pub fn stated_stride(&mut self, ty: Ty<'a>) -> Option<u64> {
        self.bytes(ty, stride_decoration(ty)?)
    }

    /// The bytes that a decoration of `ty` gives.
    fn bytes(&mut self, ty: Ty<'a>, found: Decorated<'a>) -> Option<u64> {
        stated_bytes(ty.module, found).or_else(|| self.constants.value(found.parameter()?.id()?))
    }

    fn compute(&mut self, ty: Ty<'a>, matrices: MatrixLayout) -> Result<Layout, NoLayout> {
        match ty.op() {
            Op::TypeVector | Op::TypeVectorIdEXT => self.vector(ty),
            Op::TypeMatrix if matrices.is_row_major => self.row_major_matrix(ty, matrices.stride),
            Op::TypeMatrix => self.list(ty, matrices.stride, MatrixLayout::default()),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let stride = self.stated_stride(ty);
                self.list(ty, stride, matrices)
            }
            Op::TypeStruct => self.structure(ty),
            _ if ty.is_cooperative_matrix() => self.cooperative_matrix(ty),
            _ => self.leaf(ty),
        }
    }

    fn leaf(&self, ty: Ty<'a>) -> Result<Layout, NoLayout> {
        if ty.is_bool() {
            let size = if self.is_natural { 1 } else { 4 };
            return Ok(Layout::leaf(ty, size, false));
        }
        if ty.is_scalar() {
            let width = ty.width().ok_or(NoLayout::Poisoned)?;
            let size = u64::from(width.div_ceil(8)).next_power_of_two();
            return Ok(Layout::leaf(ty, size, true));
        }
        if let Some(class) = ty.storage() {
            let is_stated = class == StorageClass::PhysicalStorageBuffer;
            return Ok(Layout::leaf(ty, pointer_size(ty.module, class), is_stated));
        }
        if let Some(descriptor) = descriptor_layout(ty) {
            let align = descriptor.align.max(1).into();
            return Ok(Layout { align, ..Layout::leaf(ty, descriptor.size.into(), true) });
        }
        if self.is_natural && KERNEL_HANDLES.contains(&ty.op()) {
            let size = pointer_size(ty.module, StorageClass::CrossWorkgroup);
            return Ok(Layout::leaf(ty, size, false));
        }
        Err(NoLayout::Opaque(ty.id()))
    }

    fn vector(&mut self, ty: Ty<'a>) -> Result<Layout, NoLayout> {
        let component = self.of(ty.element().ok_or(NoLayout::Poisoned)?)?;
        let count = self.count(ty)?;
        let elements = Elements { stride: component.size, layout: component, count: Some(count) };
        let mut layout = Layout::of_elements(ty, elements);
        if self.is_natural {
            layout.size = layout.size.checked_next_power_of_two().unwrap_or(u64::MAX);
            layout.align = layout.size;
        }
        Ok(layout)
    }

    fn cooperative_matrix(&mut self, ty: Ty<'a>) -> Result<Layout, NoLayout> {
        let invocations = self.sharing_invocations.ok_or(NoLayout::Opaque(ty.id()))?;
        let [_, _, rows, columns] = ty.inst.args().ok_or(NoLayout::Poisoned)?;
        let mut components: u64 = 1;
        for dimension in [rows, columns] {
            let length = dimension.id().and_then(|id| self.constants.value(id));
            let length = length.filter(|&length| length > 0).ok_or(NoLayout::Length(ty.id()))?;
            components = components.saturating_mul(length);
        }
        let component = self.of(ty.element().ok_or(NoLayout::Poisoned)?)?;
        let count = Some(components.div_ceil(invocations));
        let share = Elements { stride: component.size, layout: component, count };
        Ok(Layout { is_stated: false, ..Layout::of_elements(ty, share) })
    }

    /// An array, or a column-major matrix.
    fn list(
        &mut self,
        ty: Ty<'a>,
        stated_stride: Option<u64>,
        matrices: MatrixLayout,
    ) -> Result<Layout, NoLayout> {
        let count = if ty.op() == Op::TypeRuntimeArray { None } else { Some(self.count(ty)?) };
        let element = self.in_member(ty.element().ok_or(NoLayout::Poisoned)?, matrices)?;
        let stride = stated_stride.unwrap_or(element.size);
        let mut layout = Layout::of_elements(ty, Elements { layout: element, stride, count });
        layout.size = layout.size.max(stride.saturating_mul(count.unwrap_or(0)));
        layout.is_stated &= stated_stride.is_some();
        Ok(layout)
    }

    fn row_major_matrix(
        &mut self,
        ty: Ty<'a>,
        stated_stride: Option<u64>,
    ) -> Result<Layout, NoLayout> {
        let column_type = ty.element().ok_or(NoLayout::Poisoned)?;
        let scalar = self.of(column_type.element().ok_or(NoLayout::Poisoned)?)?;
        let scalar_size = scalar.size;
        let rows = self.count(column_type)?;
        let columns = self.count(ty)?;
        let row_stride = stated_stride.unwrap_or(scalar_size.saturating_mul(columns));

        let components = Elements { layout: scalar, stride: row_stride, count: Some(rows) };
        let column = Arc::new(Layout::of_elements(column_type, components));
        let columns = Elements { layout: column, stride: scalar_size, count: Some(columns) };
        let mut layout = Layout::of_elements(ty, columns);
        layout.size = layout.size.max(row_stride.saturating_mul(rows));
        layout.is_stated &= stated_stride.is_some();
        Ok(layout)
    }

    fn structure(&mut self, ty: Ty<'a>) -> Result<Layout, NoLayout> {
        let is_c_packed = ty.module.has_decoration(ty.id(), Decoration::CPacked);
        let is_padded = self.is_natural && !is_c_packed;
        let mut whole = Layout { depth: 1, ..Layout::leaf(ty, 0, true) };
        let mut members = Vec::new();
        let mut end = 0;
        for (member, decorations) in ty.members().zip(ty.module.member_decorations(ty)) {
            let member = member.ok_or(NoLayout::Poisoned)?;
            let layout = self.in_member(member, MatrixLayout::of(&decorations))?;
            let stated = offset_decoration(&decorations).and_then(|found| self.bytes(ty, found));
            let next_free = if is_padded { round_up(end, layout.align) } else { end };
            let offset = stated.unwrap_or(next_free);
            end = offset.saturating_add(layout.size);

            whole.size = whole.size.max(end);
            if !is_c_packed {
                whole.align = whole.align.max(layout.align);
            }
            whole.runtime_stride = whole.runtime_stride.max(layout.runtime_stride);
            whole.is_stated &= stated.is_some() && layout.is_stated;
            whole.depth = whole.depth.max(layout.depth + 1);
            members.push(Member { offset, layout });
        }
        if is_padded {
            whole.size = round_up(whole.size, whole.align);
        }
        whole.parts = Parts::Members(members);
        Ok(whole)
    }
}

/// The opaque types that a kernel can keep in a variable.
const KERNEL_HANDLES: &[Op] = &[
    Op::TypeImage,
    Op::TypeSampler,
    Op::TypeSampledImage,
    Op::TypeEvent,
    Op::TypeDeviceEvent,
    Op::TypeReserveId,
    Op::TypeQueue,
    Op::TypePipe,
    Op::TypePipeStorage,
    Op::TypeNamedBarrier,
];

fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
