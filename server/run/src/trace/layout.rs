//! Which values a trace shows, and their types.

use spvasm_grammar::Op;
use spvasm_script::data::{Layout, List, ListKind, Member, Shape};
use spvasm_script::reflect::{member_name, scalar};
use spvasm_semantics::Ty;

/// A composite with more scalars than a 4x4 matrix is not recorded.
const MAX_SCALARS: usize = 16;
const MAX_DEPTH: usize = 4;

/// How a value of this type lies in a record, if it is recorded at all.
pub fn layout(ty: Ty) -> Option<Layout> {
    nested(ty, 0)
}

fn nested(ty: Ty, depth: usize) -> Option<Layout> {
    if let Some(scalar) = scalar(ty) {
        return Some(scalar.into());
    }
    let len =
        ty.count().filter(|&len| (1..=MAX_SCALARS as u64).contains(&len) && depth < MAX_DEPTH)?
            as usize;
    let kind = match ty.op() {
        Op::TypeVector if len <= 4 => ListKind::Vector,
        Op::TypeMatrix => ListKind::Matrix,
        Op::TypeArray => ListKind::Array,
        Op::TypeStruct => return structure(ty, depth),
        _ => return None,
    };
    let element = nested(ty.element()?, depth + 1)?;
    let stride = element.size.next_multiple_of(4);
    Some(Layout::from(Shape::List(List { kind, element: element.into(), stride, len: Some(len) })))
        .filter(|it| it.scalars <= MAX_SCALARS)
}

fn structure(ty: Ty, depth: usize) -> Option<Layout> {
    let mut members = Vec::new();
    let mut offset = 0;
    let mut scalars = 0;
    for member in ty.members() {
        let layout = nested(member?, depth + 1).filter(|it| scalars + it.scalars <= MAX_SCALARS)?;
        let size = layout.size.next_multiple_of(4);
        scalars += layout.scalars;
        members.push(Member { name: member_name(ty, members.len()), offset, layout });
        offset += size;
    }
    Some(Shape::Struct(ty.module.spell(ty.id()).into(), members.into()).into())
}
