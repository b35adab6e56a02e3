//! Which values a trace shows, and the order of their scalars.

use spvasm_grammar::Op;
use spvasm_script::data::{Layout, List, ListKind, Member, Shape};
use spvasm_script::reflect::{member_name, scalar};
use spvasm_semantics::Ty;

/// A composite with more scalars than a 4x4 matrix is not shown.
const MAX_SCALARS: usize = 16;
const MAX_DEPTH: usize = 4;

/// The shape of a type whose values are shown. Its offsets and strides mean nothing.
pub fn layout(ty: Ty) -> Option<Layout> {
    nested(ty, 0)
}

/// How many scalars precede a part of a composite whose values are shown.
pub fn scalars_before(composite: Ty, index: u64) -> Option<usize> {
    let index = usize::try_from(index).ok()?;
    match layout(composite)?.shape {
        Shape::List(list) if index < list.len? => Some(index * list.element.scalars),
        Shape::Struct(_, members) if index < members.len() => {
            Some(members[..index].iter().map(|member| member.layout.scalars).sum())
        }
        _ => None,
    }
}

fn nested(ty: Ty, depth: usize) -> Option<Layout> {
    if let Some(scalar) = scalar(ty) {
        return Some(scalar.into());
    }
    let len = usize::try_from(ty.count()?).ok()?;
    if depth >= MAX_DEPTH || !(1..=MAX_SCALARS).contains(&len) {
        return None;
    }
    let list = |kind| {
        let element = nested(ty.element()?, depth + 1)?;
        let stride = element.size;
        Some(Shape::List(List { kind, stride, element: element.into(), len: Some(len) }))
    };
    let shape = match ty.op() {
        Op::TypeVector if len <= 4 || is_kernel(ty) => list(ListKind::Vector)?,
        Op::TypeMatrix => list(ListKind::Matrix)?,
        Op::TypeArray => list(ListKind::Array)?,
        Op::TypeStruct => structure(ty, depth)?,
        _ => return None,
    };
    Some(Layout::from(shape)).filter(|layout| layout.scalars <= MAX_SCALARS)
}

/// The probes cannot convert a longer vector, but kernels run without probes.
fn is_kernel(ty: Ty) -> bool {
    ty.module.features().capabilities.contains(&spvasm_grammar::Capability::Kernel)
}

fn structure(ty: Ty, depth: usize) -> Option<Shape> {
    let mut members = Vec::new();
    for (index, member) in ty.members().enumerate() {
        let layout = nested(member?, depth + 1)?;
        members.push(Member { name: member_name(ty, index), offset: 0, layout });
    }
    Some(Shape::Struct(ty.module.spell(ty.id()).into(), members.into()))
}
