//! The layouts that a module's decorations give its types.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, FPEncoding, Op};
use spvasm_semantics::{Decorated, Id, Module, Specialized, Ty};

use crate::MAX_NESTING;
use crate::data::{Layout, List, ListKind, Member, Scalar, Shape};

/// A layout, or why there is none, as the rest of a sentence about the variable.
type Laid = Result<Layout, String>;

/// What a member's decorations say of the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Matrices {
    stride: Option<usize>,
    row_major: bool,
}

pub struct Layouts<'a> {
    module: Module<'a>,
    pub constants: Specialized<'a>,
    known: FxHashMap<(Id, Matrices), (Laid, usize)>,
    /// The pointer types that were met, in the order of [`crate::Interface::pointees`].
    pointers: Vec<Ty<'a>>,
}

/// The type of a scalar, unless it has a width that no device has.
pub fn scalar(ty: Ty) -> Option<Scalar> {
    let size = || {
        ty.width().filter(|width| [8, 16, 32, 64].contains(width)).map(|width| (width / 8) as u8)
    };
    Some(match (ty.op(), ty.encoding()) {
        (Op::TypeBool, _) => Scalar::Bool,
        (Op::TypeInt, _) if ty.is_signed() => Scalar::Int(size()?),
        (Op::TypeInt, _) => Scalar::Uint(size()?),
        (Op::TypeFloat, None) => Scalar::Float(size().filter(|&size| size > 1)?),
        (Op::TypeFloat, Some(FPEncoding::BFloat16KHR)) => Scalar::BFloat16,
        (Op::TypeFloat, Some(FPEncoding::Float8E4M3EXT)) => Scalar::E4M3,
        (Op::TypeFloat, Some(FPEncoding::Float8E5M2EXT)) => Scalar::E5M2,
        _ => return None,
    })
}

/// A member's `OpMemberName`, or else its index.
pub fn member_name(ty: Ty, index: usize) -> String {
    let named = ty
        .module
        .member_name(ty.id(), index as u32)
        .filter(|name| !name.is_empty() && !name.contains(['"', '\n', '\r']));
    named.map_or_else(|| index.to_string(), Into::into)
}

impl<'a> Layouts<'a> {
    pub fn new(module: Module<'a>, constants: Specialized<'a>) -> Self {
        Layouts { module, constants, known: FxHashMap::default(), pointers: Vec::new() }
    }

    /// Where a decoration is missing, as in workgroup memory, the parts are packed.
    pub fn of(&mut self, ty: Ty<'a>) -> Laid {
        self.nested(ty, Matrices::default(), 0).0
    }

    /// What each pointer that was met points to. One with an `ArrayStride` points into an array.
    pub fn pointees(mut self) -> Vec<Layout> {
        let mut pointees = Vec::new();
        while let Some(&pointer) = self.pointers.get(pointees.len()) {
            let pointee = pointer.pointee().and_then(|it| self.of(it).ok());
            pointees.push(match (pointee, self.stride(pointer)) {
                (Some(element), Some(stride)) if element.tail().is_none() => {
                    list(ListKind::Array, element, Some(stride), None)
                }
                (pointee, _) => pointee.unwrap_or_else(words),
            });
        }
        pointees
    }

    /// The number of elements of a sized array, a vector or a matrix.
    pub fn len(&mut self, ty: Ty<'a>) -> Result<usize, String> {
        let len = ty
            .count()
            .or_else(|| self.constants.value(ty.inst.arg(1)?.id()?))
            .filter(|&len| len > 0);
        let unknown = || {
            format!(
                "holds `{}`, whose length is 0 or cannot be worked out",
                self.module.spell(ty.id())
            )
        };
        len.and_then(|len| len.try_into().ok()).ok_or_else(unknown)
    }

    fn stride(&self, ty: Ty) -> Option<usize> {
        Some(self.module.decoration(ty.id(), Decoration::ArrayStride)?.word()? as usize)
    }

    /// Also gives the layout's own depth, so that one that is known cannot carry another past the limit.
    fn nested(&mut self, ty: Ty<'a>, matrices: Matrices, depth: usize) -> (Laid, usize) {
        let too_deep =
            || (Err(format!("has types that are nested more than {MAX_NESTING} deep")), 0);
        if depth > MAX_NESTING {
            return too_deep();
        }
        let known = self.known.get(&(ty.id(), matrices)).cloned().unwrap_or_else(|| {
            let mut height = 0;
            let laid = self.compute(ty, matrices, &mut |this, part, matrices| {
                let part = part.ok_or("has a type with errors")?;
                let (laid, below) = this.nested(part, matrices, depth + 1);
                height = height.max(below + 1);
                laid
            });
            self.known.insert((ty.id(), matrices), (laid.clone(), height));
            (laid, height)
        });
        if depth + known.1 > MAX_NESTING { too_deep() } else { known }
    }

    fn compute(
        &mut self,
        ty: Ty<'a>,
        matrices: Matrices,
        part: &mut dyn FnMut(&mut Self, Option<Ty<'a>>, Matrices) -> Laid,
    ) -> Laid {
        Ok(match ty.op() {
            _ if let Some(scalar) = scalar(ty) => scalar.into(),
            Op::TypeUntypedPointerKHR => Shape::Pointer(None).into(),
            Op::TypePointer => {
                self.pointers.push(ty);
                Shape::Pointer(Some(self.pointers.len() - 1)).into()
            }
            _ if ty.is_vector() => list(
                ListKind::Vector,
                part(self, ty.element(), matrices)?,
                None,
                Some(self.len(ty)?),
            ),
            Op::TypeMatrix if matrices.row_major => {
                let rows = self.len(ty.element().ok_or("has a type with errors")?)?;
                let scalar = part(self, ty.scalar(), matrices)?;
                let size = scalar.size;
                let column = list(ListKind::Vector, scalar, matrices.stride, Some(rows));
                list(ListKind::Matrix, column, Some(size), Some(self.len(ty)?))
            }
            Op::TypeMatrix => list(
                ListKind::Matrix,
                part(self, ty.element(), matrices)?,
                matrices.stride,
                Some(self.len(ty)?),
            ),
            _ if ty.is_array() => {
                let len = (ty.op() == Op::TypeArray).then(|| self.len(ty)).transpose()?;
                list(ListKind::Array, part(self, ty.element(), matrices)?, self.stride(ty), len)
            }
            Op::TypeStruct => {
                let mut members = Vec::new();
                let mut end = 0;
                for (member, decorations) in ty.members().zip(self.module.member_decorations(ty)) {
                    let find =
                        |wanted| decorations.iter().copied().find(|it| it.decoration == wanted);
                    let number =
                        |wanted| find(wanted).and_then(Decorated::word).map(|word| word as usize);
                    let matrices = Matrices {
                        stride: number(Decoration::MatrixStride),
                        row_major: find(Decoration::RowMajor).is_some(),
                    };
                    let layout = part(self, member, matrices)?;
                    let offset = number(Decoration::Offset).unwrap_or(end);
                    end = offset.saturating_add(layout.size);
                    members.push(Member { name: member_name(ty, members.len()), offset, layout });
                }
                Shape::Struct(self.module.spell(ty.id()).into(), members.into()).into()
            }
            _ => {
                return Err(format!(
                    "holds `{}`, which has no layout in memory",
                    self.module.spell(ty.id())
                ));
            }
        })
    }
}

fn list(kind: ListKind, element: Layout, stride: Option<usize>, len: Option<usize>) -> Layout {
    Shape::List(List { kind, stride: stride.unwrap_or(element.size), element: element.into(), len })
        .into()
}

/// What a buffer without a type holds.
pub fn words() -> Layout {
    list(ListKind::Array, Scalar::Uint(4).into(), None, None)
}
