//! A kernel's parameters, with OpenCL's layouts.

use spvasm_grammar::{Decoration, FunctionParameterAttribute, StorageClass};
use spvasm_semantics::layout::{self as placed, NoLayout, Parts};
use spvasm_semantics::{EntryPoint, Id, Module, Specialized, Ty};

use super::image_uses::ImageUses;
use super::{alias, member_name, opaque, parameters_of, scalar};
use crate::MAX_NESTING;
use crate::data::{Layout, List, ListKind, Member, Scalar, Shape};
use crate::interface::{Role, Variable};
use crate::port::Port;

/// More scalars than this are not told apart in one element of a buffer.
const MOST_PARTS: usize = 1 << 16;

/// A variable for each parameter of a kernel, in order.
pub(super) fn parameters<'a>(
    entry: EntryPoint<'a>,
    constants: Specialized<'a>,
    image_uses: &ImageUses,
) -> Vec<Variable> {
    let module = entry.module;
    let mut layouts = placed::Layouts::natural(constants);
    let mut variables = Vec::new();
    for inst in parameters_of(module, entry.function) {
        let Some(id) = inst.result() else {
            continue;
        };
        let role = match module.result_type(inst) {
            Some(ty) => role(id, ty, &mut layouts, image_uses),
            None => Err("has a type with errors".into()),
        };
        variables.push(Variable {
            name: module.spell(id),
            alias: alias(module, id),
            binding: None,
            port: Some(Port::Argument(variables.len() as u32)),
            role: role.unwrap_or_else(Role::Unsupported),
            array: None,
        });
    }
    variables
}

fn role<'a>(
    id: Id,
    ty: Ty<'a>,
    layouts: &mut placed::Layouts<'a>,
    image_uses: &ImageUses,
) -> Result<Role, String> {
    let Some(class) = ty.storage() else {
        let is_data = ty.is_scalar() || ty.is_vector() || ty.is_struct() || ty.is_array();
        return if is_data {
            layout(ty, layouts).map(Role::Value)
        } else {
            opaque(id, ty, image_uses)
        };
    };
    let pointee = ty.pointee().map(|pointee| layout(pointee, layouts));
    if is_by_value(ty.module, id)
        && let Some(pointee) = pointee
    {
        return pointee.map(Role::Value);
    }
    // What has no layout, such as an opaque struct, is reached through casts.
    let element = pointee.and_then(Result::ok).filter(|it| it.size > 0);
    let element = element.unwrap_or_else(|| Scalar::Uint(1).into());
    let array = Layout::packed(ListKind::Array, element, None);
    Ok(if class == StorageClass::Workgroup { Role::Local(array) } else { Role::Pointer(array) })
}

fn is_by_value(module: Module, parameter: Id) -> bool {
    module.decorations(parameter).any(|it| {
        it.decoration == Decoration::FuncParamAttr
            && it.get() == Some(FunctionParameterAttribute::ByVal)
    })
}

fn layout<'a>(ty: Ty<'a>, layouts: &mut placed::Layouts<'a>) -> Result<Layout, String> {
    let module = ty.module;
    let placed = layouts.of(ty).map_err(|why| match why {
        NoLayout::Poisoned => "has a type with errors".into(),
        NoLayout::TooDeep => too_deep(),
        NoLayout::Opaque(part) => {
            format!("holds `{}`, which has no layout in memory", module.spell(part))
        }
        NoLayout::Length(part) => {
            format!("holds `{}`, whose length is 0 or cannot be worked out", module.spell(part))
        }
    })?;
    if placed.depth > MAX_NESTING {
        return Err(too_deep());
    }
    let mut room = MOST_PARTS;
    convert(module, &placed, &mut room)
}

fn too_deep() -> String {
    format!("has types that are nested more than {MAX_NESTING} deep")
}

/// `room` counts the parts down, since a few structs of structs can have very many.
fn convert(module: Module, placed: &placed::Layout, room: &mut usize) -> Result<Layout, String> {
    *room = room.checked_sub(1).ok_or(format!("has more than {MOST_PARTS} members"))?;
    let ty = module.ty(placed.ty).ok_or("has a type with errors")?;
    let shape = match &placed.parts {
        Parts::None => leaf(ty, placed.size),
        Parts::Elements(elements) => Shape::List(List {
            kind: if ty.is_vector() { ListKind::Vector } else { ListKind::Array },
            element: convert(module, &elements.layout, room)?.into(),
            stride: elements.stride as usize,
            len: elements.count.map(|count| count as usize),
        }),
        Parts::Members(placed_members) => {
            let mut members = Vec::new();
            for (index, member) in placed_members.iter().enumerate() {
                members.push(Member {
                    name: member_name(ty, index),
                    offset: member.offset as usize,
                    layout: convert(module, &member.layout, room)?,
                });
            }
            Shape::Struct(module.spell(ty.id()).into(), members.into())
        }
    };
    // OpenCL's size includes the padding at the end.
    Ok(Layout { size: placed.size as usize, ..shape.into() })
}

/// A Boolean, a 32-bit pointer and a handle are written as integers of their size.
fn leaf(ty: Ty, size: u64) -> Shape {
    match scalar(ty) {
        Some(number) if !ty.is_bool() => Shape::Scalar(number),
        _ if ty.is_pointer() && size == 8 => Shape::Pointer(None),
        _ => Shape::Scalar(Scalar::Uint(size.min(8) as u8)),
    }
}
