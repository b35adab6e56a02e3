//! The simulator's layouts as those of `;!` comments, so that a path means the same in both.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_script::Plan;
use spvasm_script::data::{Layout, List, ListKind, Member, Shape};
use spvasm_script::reflect::{member_name, scalar};
use spvasm_semantics::layout::{self as placed, Layouts, Parts};
use spvasm_semantics::{Id, Module, Specialized, Ty};

/// What the offsets and the sizes of a layout count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    /// As in memory.
    Bytes,
    /// As in registers.
    Scalars,
}

/// What a [`Shape::Pointer`] stands for. Every leaf that a buffer cannot hold is given that shape.
pub enum Leaf<'a> {
    /// A device address in a resource, and what it points to.
    Address(&'a Layout),
    /// A pointer, a handle, or an integer of an unusual width.
    Typed(Ty<'a>),
    /// The address of a whole resource.
    Resource,
}

pub struct Types<'a> {
    module: Module<'a>,
    /// The first indexes of [`Shape::Pointer`] are the plan's, and the rest lead into `leaves`.
    pointees: &'a [Layout],
    leaves: RefCell<Vec<Ty<'a>>>,
    layouts: RefCell<Layouts<'a>>,
    /// By the address of the original.
    converted: RefCell<FxHashMap<(usize, Unit), Converted>>,
}

struct Converted {
    layout: Layout,
    /// While it lives, no other layout gets its address.
    _original: Arc<placed::Layout>,
}

/// A struct whose members follow each other.
pub fn record(name: &str, parts: impl IntoIterator<Item = (String, Layout)>) -> Layout {
    let mut members = Vec::new();
    let mut offset: usize = 0;
    for (name, layout) in parts {
        let size = layout.size;
        members.push(Member { name, offset, layout });
        offset = offset.saturating_add(size);
    }
    Shape::Struct(name.into(), members.into()).into()
}

/// A leaf that takes one register.
pub fn single(shape: Shape) -> Layout {
    Layout { shape, size: 1, scalars: 1 }
}

impl<'a> Types<'a> {
    pub fn new(module: Module<'a>, plan: &'a Plan, matrix_holders: u64) -> Types<'a> {
        let constants = Specialized::new(module, plan.specialized.iter().copied());
        let mut layouts = Layouts::natural(constants);
        layouts.share_matrices_among(matrix_holders);
        Types {
            module,
            pointees: &plan.interface.pointees,
            leaves: RefCell::default(),
            layouts: RefCell::new(layouts),
            converted: RefCell::default(),
        }
    }

    /// The layout of a type that is not part of a struct's member.
    pub fn layout(&self, ty: Ty<'a>, unit: Unit) -> Option<Layout> {
        let placed = self.layouts.borrow_mut().of(ty).ok()?;
        self.convert(&placed, unit)
    }

    /// The bits of each scalar of a constant, as specialized.
    pub fn constant(&self, id: Id) -> Option<Vec<u64>> {
        self.layouts.borrow_mut().constants.bits(id)?.into_iter().collect()
    }

    pub fn leaf(&self, index: Option<usize>) -> Leaf<'a> {
        let Some(index) = index else { return Leaf::Resource };
        match self.pointees.get(index) {
            Some(pointee) => Leaf::Address(pointee),
            None => Leaf::Typed(self.leaves.borrow()[index - self.pointees.len()]),
        }
    }

    pub fn convert(&self, placed: &Arc<placed::Layout>, unit: Unit) -> Option<Layout> {
        let key = (Arc::as_ptr(placed).addr(), unit);
        if let Some(known) = self.converted.borrow().get(&key) {
            return Some(known.layout.clone());
        }
        let ty = self.module.ty(placed.ty)?;
        let layout = match &placed.parts {
            Parts::None => self.convert_leaf(ty, placed.size, unit),
            Parts::Elements(elements) => self.convert_elements(ty, elements, unit)?,
            Parts::Members(members) => self.convert_members(ty, members, unit)?,
        };
        let converted = Converted { layout: layout.clone(), _original: placed.clone() };
        self.converted.borrow_mut().insert(key, converted);
        Some(layout)
    }

    fn convert_leaf(&self, ty: Ty<'a>, bytes: u64, unit: Unit) -> Layout {
        let shape = match scalar(ty) {
            Some(scalar) => Shape::Scalar(scalar),
            None => {
                let mut leaves = self.leaves.borrow_mut();
                leaves.push(ty);
                Shape::Pointer(Some(self.pointees.len() + leaves.len() - 1))
            }
        };
        match unit {
            Unit::Bytes => Layout { size: bytes as usize, ..single(shape) },
            Unit::Scalars => single(shape),
        }
    }

    fn convert_elements(&self, ty: Ty, elements: &placed::Elements, unit: Unit) -> Option<Layout> {
        let element = self.convert(&elements.layout, unit)?;
        let kind = match ty.op() {
            Op::TypeMatrix => ListKind::Matrix,
            _ if ty.is_vector() => ListKind::Vector,
            _ => ListKind::Array,
        };
        let stride = match unit {
            Unit::Bytes => elements.stride as usize,
            Unit::Scalars => element.size,
        };
        let len = elements.count.map(|count| count as usize);
        Some(Shape::List(List { kind, stride, element: element.into(), len }).into())
    }

    fn convert_members(&self, ty: Ty, placed: &[placed::Member], unit: Unit) -> Option<Layout> {
        let mut members = Vec::new();
        for (index, member) in placed.iter().enumerate() {
            let layout = self.convert(&member.layout, unit)?;
            let offset = member.offset as usize;
            members.push(Member { name: member_name(ty, index), offset, layout });
        }
        let name = self.module.spell(ty.id());
        Some(match unit {
            Unit::Bytes => Shape::Struct(name.into(), members.into()).into(),
            Unit::Scalars => record(&name, members.into_iter().map(|it| (it.name, it.layout))),
        })
    }
}
