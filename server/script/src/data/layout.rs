//! Where the numbers of a type lie in memory.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::scalar::Scalar;

/// A type with its offsets and strides. Sizes saturate, so an absurd type is merely over the limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// What it is.
    pub shape: Shape,
    /// Its size in bytes, with a runtime array empty.
    pub size: usize,
    /// How many scalars it has, with a runtime array empty.
    pub scalars: usize,
}

/// The kinds of layout.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A number or a boolean.
    Scalar(Scalar),
    /// A device address, with the index of what it points to in [`crate::Interface::pointees`].
    Pointer(Option<usize>),
    /// A vector, a matrix or an array.
    List(List),
    /// A struct, with its name.
    Struct(Arc<str>, Arc<[Member]>),
}

/// Elements at even distances. A matrix is a list of columns; in a row-major one they interleave.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// What the module calls it.
    pub kind: ListKind,
    /// One element.
    pub element: Arc<Layout>,
    /// The bytes from one element to the next.
    pub stride: usize,
    /// The number of elements, unless it is a runtime array.
    pub len: Option<usize>,
}

/// The kinds of list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKind {
    /// `OpTypeVector`.
    Vector,
    /// `OpTypeMatrix`.
    Matrix,
    /// `OpTypeArray` or `OpTypeRuntimeArray`.
    Array,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its `OpMemberName`, or else its index.
    pub name: String,
    /// Its `Offset`.
    pub offset: usize,
    /// Its type.
    pub layout: Layout,
}

impl From<Shape> for Layout {
    fn from(shape: Shape) -> Layout {
        let mut size: usize = 0;
        let mut scalars: usize = 0;
        match &shape {
            Shape::Scalar(scalar) => return Layout { size: scalar.size(), scalars: 1, shape },
            Shape::Pointer(_) => return Layout { size: 8, scalars: 1, shape },
            Shape::List(list) => {
                size = list.size();
                scalars = list.element.scalars.saturating_mul(list.len.unwrap_or(0));
            }
            Shape::Struct(_, members) => {
                for member in members.iter() {
                    size = size.max(member.offset.saturating_add(member.layout.size));
                    scalars = scalars.saturating_add(member.layout.scalars);
                }
            }
        }
        Layout { shape, size, scalars }
    }
}

impl List {
    fn size(&self) -> usize {
        let Some(len @ 1..) = self.len else { return 0 };
        // `OpArrayLength` counts whole strides, so an array keeps the padding of its last element.
        let last = match self.kind {
            ListKind::Array => self.element.size.max(self.stride),
            ListKind::Vector | ListKind::Matrix => self.element.size,
        };
        self.stride.saturating_mul(len - 1).saturating_add(last)
    }
}

impl From<Scalar> for Layout {
    fn from(scalar: Scalar) -> Layout {
        Shape::Scalar(scalar).into()
    }
}

impl Layout {
    /// A list without gaps.
    pub fn packed(kind: ListKind, element: Layout, len: Option<usize>) -> Layout {
        Shape::List(List { kind, stride: element.size, element: element.into(), len }).into()
    }

    /// Its type, if it is a single value.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.shape {
            Shape::Scalar(scalar) => Some(scalar),
            Shape::Pointer(_) => Some(Scalar::Address),
            _ => None,
        }
    }

    /// What is left when structs of one member are taken off, and its offset. Such wrappers need
    /// not be spelt out.
    pub fn unwrapped(&self) -> (&Layout, usize) {
        let mut layout = self;
        let mut offset = 0;
        while let Shape::Struct(_, members) = &layout.shape
            && let [only] = &members[..]
        {
            layout = &only.layout;
            offset += only.offset;
        }
        (layout, offset)
    }

    /// The runtime array at its end, and that array's offset.
    pub fn tail(&self) -> Option<(&List, usize)> {
        match &self.shape {
            Shape::List(list) if list.len.is_none() => Some((list, 0)),
            Shape::Struct(_, members) => {
                let last = members.last()?;
                last.layout.tail().map(|(list, offset)| (list, last.offset.saturating_add(offset)))
            }
            _ => None,
        }
    }

    /// The same, with a length for its runtime array.
    pub(crate) fn with_tail(&self, len: usize) -> Layout {
        match &self.shape {
            Shape::List(list) if list.len.is_none() => {
                Shape::List(List { len: Some(len), ..list.clone() }).into()
            }
            Shape::Struct(name, members) if self.tail().is_some() => {
                let mut members = members.to_vec();
                if let Some(last) = members.last_mut() {
                    last.layout = last.layout.with_tail(len);
                }
                Shape::Struct(name.clone(), members.into()).into()
            }
            _ => self.clone(),
        }
    }

    /// The same, with as many elements in its runtime array as `size` bytes hold.
    pub fn fitted(&self, size: usize) -> Layout {
        match self.tail() {
            Some((list, offset)) => {
                self.with_tail(size.saturating_sub(offset) / list.stride.max(1))
            }
            None => self.clone(),
        }
    }

    /// Visits the type and offset of each scalar, in the order of declaration, until `visit` fails.
    pub fn each_scalar<E>(
        &self,
        at: usize,
        visit: &mut impl FnMut(Scalar, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        match &self.shape {
            _ if self.scalars == 0 => Ok(()),
            Shape::Scalar(scalar) => visit(*scalar, at),
            Shape::Pointer(_) => visit(Scalar::Address, at),
            Shape::List(list) => (0..list.len.unwrap_or(0))
                .try_for_each(|i| list.element.each_scalar(at + i * list.stride, visit)),
            Shape::Struct(_, members) => {
                members.iter().try_for_each(|it| it.layout.each_scalar(at + it.offset, visit))
            }
        }
    }

    /// The type and offset of each scalar of a small type, in the order of declaration.
    pub fn scalars_in_order(&self) -> Vec<(Scalar, usize)> {
        let mut scalars = Vec::new();
        let Ok(()) = self.each_scalar(0, &mut |scalar, offset| {
            scalars.push((scalar, offset));
            Ok::<_, std::convert::Infallible>(())
        });
        scalars
    }

    /// The path, type and offset of the scalar that [`Layout::each_scalar`] visits `n`th. Wrappers
    /// are not in the path.
    pub fn nth_scalar(&self, mut n: usize) -> Option<(String, Scalar, usize)> {
        let mut layout = self;
        let mut path = String::new();
        let mut offset = 0;
        while n < layout.scalars {
            match &layout.shape {
                Shape::Scalar(_) | Shape::Pointer(_) => {
                    return Some((path, layout.scalar()?, offset));
                }
                Shape::List(list) => {
                    let index = n / list.element.scalars;
                    write!(path, "[{index}]").ok()?;
                    layout = &list.element;
                    offset += index * list.stride;
                    n %= list.element.scalars;
                }
                Shape::Struct(_, members) => {
                    let mut index = 0;
                    while n >= members[index].layout.scalars {
                        n -= members[index].layout.scalars;
                        index += 1;
                    }
                    let member = &members[index];
                    if members.len() > 1 {
                        write!(path, ".{}", member.name).ok()?;
                    }
                    layout = &member.layout;
                    offset += member.offset;
                }
            }
        }
        None
    }

    /// The value at an offset, as a `;!` comment would write it. An array is cut after `most`
    /// elements.
    pub fn show(&self, bytes: &[u8], at: usize, most: usize) -> String {
        self.show_with(at, most, &mut |scalar, at| scalar.show(scalar.read(bytes, at)))
    }

    /// Like [`Layout::show`], with the text of each scalar given by its type and offset, in order.
    pub fn show_with(
        &self,
        at: usize,
        most: usize,
        scalar_text: &mut impl FnMut(Scalar, usize) -> String,
    ) -> String {
        let mut items = Vec::new();
        match &self.shape {
            Shape::Scalar(scalar) => scalar_text(*scalar, at),
            Shape::Pointer(_) => scalar_text(Scalar::Address, at),
            Shape::List(list) => {
                let len = list.len.unwrap_or(0);
                let mut shown = len;
                if list.kind == ListKind::Array {
                    shown = len.min(most.div_ceil(list.element.scalars.max(1)).max(2));
                }
                for index in 0..shown {
                    items.push(list.element.show_with(at + index * list.stride, most, scalar_text));
                }
                if shown < len {
                    items.push(format!("... {} more", len - shown));
                }
                format!("[{}]", items.join(", "))
            }
            Shape::Struct(..) if self.size == 0 => "{}".into(),
            Shape::Struct(_, members) => {
                for member in members.iter() {
                    let value = member.layout.show_with(at + member.offset, most, scalar_text);
                    items.push(format!("{}: {value}", member.label()));
                }
                format!("{{ {} }}", items.join(", "))
            }
        }
    }

    /// A value of this type that is all zeros, with `len` elements in a runtime array.
    pub fn example(&self, len: usize) -> String {
        self.example_with(len, &[])
    }

    /// The same, where it is known [what its pointers point to](crate::Interface::pointees).
    pub(crate) fn example_with(&self, len: usize, pointees: &[Layout]) -> String {
        // A lone scalar says more under its member's name.
        let (inner, _) = self.unwrapped();
        let layout = if inner.scalar().is_some() { self } else { inner };
        let first = layout.with_tail(1).nth_scalar(0);
        let is_float = first.is_some_and(|(_, scalar, _)| scalar.is_float());
        let zero = if is_float { "0.0" } else { "0" };
        match &layout.shape {
            Shape::Scalar(Scalar::Bool) => "false".into(),
            Shape::Scalar(_) => zero.into(),
            Shape::Pointer(index) => match index.and_then(|index| pointees.get(index)) {
                Some(pointee) if pointee.tail().is_none() => "&fill(0)".into(),
                _ => format!("&fill(0, {len})"),
            },
            Shape::List(List { len: None, .. }) => format!("fill({zero}, {len})"),
            Shape::List(List { kind: ListKind::Vector, len: Some(lanes), .. }) => {
                format!("[{}]", vec![zero; *lanes].join(", "))
            }
            Shape::Struct(..) if layout.scalars == 0 && layout.tail().is_none() => "{}".into(),
            Shape::Struct(_, members) if layout.scalars < 1 << 16 || layout.tail().is_some() => {
                let members: Vec<_> = members
                    .iter()
                    .map(|it| format!("{}: {}", it.label(), it.layout.example_with(len, pointees)))
                    .collect();
                format!("{{ {} }}", members.join(", "))
            }
            Shape::List(_) | Shape::Struct(..) => format!("fill({zero})"),
        }
    }
}

impl Member {
    /// Its name as a `;!` comment writes it.
    pub fn label(&self) -> String {
        let bare = self.name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if bare { self.name.clone() } else { format!("\"{}\"", self.name) }
    }

    /// The member with this name or index.
    pub(crate) fn find<'a>(members: &'a [Member], name: &str) -> Option<&'a Member> {
        members
            .iter()
            .find(|it| it.name == name)
            .or_else(|| members.get(name.parse::<usize>().ok()?))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Scalar(scalar) => write!(out, "{scalar}"),
            Shape::Pointer(_) => out.write_str("pointer"),
            Shape::Struct(name, _) => out.write_str(name),
            Shape::List(List { element, len: None, .. }) => write!(out, "[{element}]"),
            Shape::List(List { kind, element, len: Some(len), .. }) => match (kind, &element.shape)
            {
                (ListKind::Matrix, Shape::List(column)) => {
                    write!(out, "mat{len}x{}<{}>", element.scalars, column.element)
                }
                (ListKind::Vector, _) => write!(out, "vec{len}<{element}>"),
                _ => write!(out, "[{element}; {len}]"),
            },
        }
    }
}
