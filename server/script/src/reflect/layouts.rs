//! The layouts of a module's types, with the names and scalar types that a script needs.
//!
//! Every offset and stride comes from [`spvasm_semantics::layout`].

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::layout::{self as placed, NoLayout, Parts};
use spvasm_semantics::{Module, Specialized, Ty};

use crate::data::layout::{Layout, List, ListKind, Member, Shape};
use crate::data::scalar::Scalar;
use crate::limits::MAX_NESTING;

/// A layout, or why there is none, as the rest of a sentence about the variable.
type Laid = Result<Layout, String>;

pub struct Layouts<'a> {
    module: Module<'a>,
    placed: placed::Layouts<'a>,
    /// Whether they are OpenCL's.
    is_natural: bool,
    /// By the address of a layout that `placed` keeps.
    known: FxHashMap<*const placed::Layout, Layout>,
    /// The pointer types that were met, in the order of [`crate::Interface::pointees`].
    pointers: Vec<Ty<'a>>,
}

/// The type of a scalar, unless it has a width that no device has.
pub fn scalar(ty: Ty) -> Option<Scalar> {
    Scalar::of(ScalarType::of(ty)?)
}

/// A member's `OpMemberName`, or else its index.
pub fn member_name(ty: Ty, index: usize) -> String {
    match ty.module.member_name(ty.id(), index as u32) {
        Some(name) if !name.is_empty() && !name.contains(['"', '\n', '\r']) => name.into(),
        _ => index.to_string(),
    }
}

/// What a buffer without a type holds.
pub fn words() -> Layout {
    Layout::packed(ListKind::Array, Scalar::Uint(4).into(), None)
}

impl<'a> Layouts<'a> {
    /// Layouts by decorations. Where one is missing, as in workgroup memory, the parts are packed.
    pub fn new(module: Module<'a>, constants: Specialized<'a>) -> Self {
        Layouts::over(module, placed::Layouts::explicit(constants), false)
    }

    /// OpenCL's layouts.
    pub fn natural(module: Module<'a>, constants: Specialized<'a>) -> Self {
        Layouts::over(module, placed::Layouts::natural(constants), true)
    }

    fn over(module: Module<'a>, placed: placed::Layouts<'a>, is_natural: bool) -> Self {
        Layouts { module, placed, is_natural, known: FxHashMap::default(), pointers: Vec::new() }
    }

    /// The values of the module's constants.
    pub fn constants(&mut self) -> &mut Specialized<'a> {
        &mut self.placed.constants
    }

    pub fn of(&mut self, ty: Ty<'a>) -> Laid {
        let placed = self.placed.of(ty).map_err(|why| self.explain(why))?;
        if placed.depth > MAX_NESTING {
            return Err(self.explain(NoLayout::TooDeep));
        }
        self.named(&placed)
    }

    /// The number of elements of a sized array.
    pub fn len(&mut self, ty: Ty<'a>) -> Result<usize, String> {
        self.placed.count(ty).map(saturated).map_err(|why| self.explain(why))
    }

    /// What each pointer that was met points to.
    pub fn pointees(mut self) -> Vec<Layout> {
        let mut pointees = Vec::new();
        // Laying out a pointee may meet further pointers.
        while let Some(&pointer) = self.pointers.get(pointees.len()) {
            pointees.push(self.pointee(pointer).unwrap_or_else(words));
        }
        pointees
    }

    /// A pointer with an `ArrayStride` points into an array.
    fn pointee(&mut self, pointer: Ty<'a>) -> Option<Layout> {
        let pointee = self.of(pointer.pointee()?).ok()?;
        match self.placed.stated_stride(pointer) {
            Some(stride) if pointee.tail().is_none() => {
                let stride = saturated(stride);
                let list =
                    List { kind: ListKind::Array, element: pointee.into(), stride, len: None };
                Some(Shape::List(list).into())
            }
            _ => Some(pointee),
        }
    }

    fn explain(&self, why: NoLayout) -> String {
        let spell = |id| self.module.spell(id);
        match why {
            NoLayout::Poisoned => "has a type with errors".into(),
            NoLayout::TooDeep => format!("has types that are nested more than {MAX_NESTING} deep"),
            NoLayout::Opaque(ty) => format!("holds `{}`, which has no layout in memory", spell(ty)),
            NoLayout::Length(ty) => {
                format!("holds `{}`, whose length is 0 or cannot be worked out", spell(ty))
            }
        }
    }

    fn named(&mut self, placed: &Arc<placed::Layout>) -> Laid {
        if let Some(known) = self.known.get(&Arc::as_ptr(placed)) {
            return Ok(known.clone());
        }
        let mut layout = Layout::from(self.shape(placed)?);
        if self.is_natural {
            // OpenCL's size includes the padding at the end.
            layout.size = saturated(placed.size);
        }
        self.known.insert(Arc::as_ptr(placed), layout.clone());
        Ok(layout)
    }

    fn shape(&mut self, placed: &placed::Layout) -> Result<Shape, String> {
        let ty = self.module.ty(placed.ty).ok_or_else(|| self.explain(NoLayout::Poisoned))?;
        match &placed.parts {
            Parts::None => {
                self.leaf(ty, placed.size).ok_or_else(|| self.explain(NoLayout::Opaque(ty.id())))
            }
            Parts::Elements(elements) => Ok(Shape::List(List {
                kind: list_kind(ty),
                element: self.named(&elements.layout)?.into(),
                stride: saturated(elements.stride),
                len: elements.count.map(saturated),
            })),
            Parts::Members(placed_members) => {
                let mut members = Vec::new();
                for (index, member) in placed_members.iter().enumerate() {
                    members.push(Member {
                        name: member_name(ty, index),
                        offset: saturated(member.offset),
                        layout: self.named(&member.layout)?,
                    });
                }
                Ok(Shape::Struct(self.module.spell(ty.id()).into(), members.into()))
            }
        }
    }

    fn leaf(&mut self, ty: Ty<'a>, size: u64) -> Option<Shape> {
        let is_address = ty.is_pointer() && size == 8;
        match scalar(ty) {
            Some(scalar) if scalar.size() as u64 == size => Some(Shape::Scalar(scalar)),
            _ if is_address && (self.is_natural || ty.op() != Op::TypePointer) => {
                Some(Shape::Pointer(None))
            }
            _ if is_address => {
                self.pointers.push(ty);
                Some(Shape::Pointer(Some(self.pointers.len() - 1)))
            }
            // A kernel's Boolean, 32-bit pointer or handle is written as an integer of its size.
            _ if self.is_natural => Some(Shape::Scalar(Scalar::Uint(size.min(8) as u8))),
            _ => None,
        }
    }
}

fn list_kind(ty: Ty) -> ListKind {
    if ty.is_array() {
        ListKind::Array
    } else if ty.op() == Op::TypeMatrix {
        ListKind::Matrix
    } else {
        ListKind::Vector
    }
}

fn saturated(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}
