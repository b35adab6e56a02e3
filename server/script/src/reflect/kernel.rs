//! A kernel's parameters, with OpenCL's layouts.

use spvasm_grammar::{Decoration, FunctionParameterAttribute, StorageClass};
use spvasm_semantics::{EntryPoint, Id, Module, Specialized, Ty};

use super::declared::{alias, parameters_of};
use super::handles::opaque;
use super::image_uses::ImageUses;
use super::layouts::Layouts;
use crate::data::layout::{Layout, ListKind};
use crate::data::scalar::Scalar;
use crate::interface::{Role, Variable};
use crate::port::Port;

/// A variable for each parameter of a kernel, in order.
pub(super) fn parameters<'a>(
    entry: EntryPoint<'a>,
    constants: Specialized<'a>,
    image_uses: &ImageUses,
) -> Vec<Variable> {
    let module = entry.module;
    let mut layouts = Layouts::natural(module, constants);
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
    layouts: &mut Layouts<'a>,
    image_uses: &ImageUses,
) -> Result<Role, String> {
    let Some(class) = ty.storage() else {
        let is_data = ty.is_scalar() || ty.is_vector() || ty.is_struct() || ty.is_array();
        return if is_data { layouts.of(ty).map(Role::Value) } else { opaque(id, ty, image_uses) };
    };
    let pointee = ty.pointee().map(|pointee| layouts.of(pointee));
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
