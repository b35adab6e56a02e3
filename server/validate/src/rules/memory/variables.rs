//! `OpVariable` and `OpUntypedVariableKHR`: their storage classes, what they hold, and their
//! initializers.

use rustc_hash::FxHashMap;
use spvasm_semantics::Limits;

use super::heaps::heap_of;
use super::narrow::allocation;
use super::pointers::{has_logical_pointers, is_logical, may_vary};
use crate::rules::prelude::*;
use crate::rules::types::contents::{
    HOLDS_BOOLEAN, HOLDS_COOPERATIVE_MATRIX, HOLDS_LOGICAL_POINTER, HOLDS_LONG_VECTOR,
    HOLDS_RUNTIME_ARRAY, HOLDS_VECTOR_BY_ID, contents,
};

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Variable, Op::UntypedVariableKHR], variable),
    Rule::Module(global_count),
    Rule::Module(lowered_local_count),
    check(&[Op::Function], local_count),
    advice(&[Op::VariableLengthArrayINTEL], pointer_in(&[StorageClass::Function], &ANY), &[INT]),
    advice(&[Op::UntypedVariableLengthArrayINTEL], opaque(Op::TypeUntypedPointerKHR), &[SKIP, INT]),
    advice(&[Op::SaveMemoryINTEL], pointer_in(&[StorageClass::Function], &ANY), &[]),
    advice(&[Op::RestoreMemoryINTEL], SKIP, &[pointer_in(&[StorageClass::Function], &ANY)]),
];

/// A variable whose pointer type and storage class agree.
#[derive(Clone, Copy)]
struct Variable<'a> {
    inst: &'a Inst,
    id: Id,
    class: StorageClass,
    class_arg: Arg<'a>,
    /// What it holds, and the operand that says so.
    ty: Ty<'a>,
    ty_arg: Arg<'a>,
}

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_typed = inst.op() == Op::Variable;
    let pointer = cx.type_of_result(inst)?;
    if is_typed && pointer.op() != Op::TypePointer {
        return cx.wrong_type(inst.result_type_arg()?, "a typed pointer").emit_and_stop();
    }
    if !is_typed && pointer.op() != Op::TypeUntypedPointerKHR {
        return cx.wrong_type(inst.result_type_arg()?, "an untyped pointer").emit_and_stop();
    }
    let (class_arg, class) = inst.enumerant::<StorageClass>()?;
    storage_class(cx, class_arg, class, pointer)?;
    let data_type = if is_typed { inst.type_arg() } else { inst.arg(1) };
    let Some(ty_arg) = data_type else { return without_data_type(cx, inst, class) };
    let ty = if is_typed { pointer.pointee().or_poisoned()? } else { cx.named_type(ty_arg)? };
    let variable = Variable { inst, id: inst.result_id()?, class, class_arg, ty, ty_arg };
    let initial_value = if is_typed { inst.arg(1) } else { inst.arg(2) };
    if let Some(value) = initial_value {
        initializer(cx, variable, value).keep_going();
    }
    if cx.is_vulkan() {
        vulkan_resource(cx, variable)?;
        runtime_arrays(cx, variable)?;
    }
    tile_image(cx, variable)?;
    tile_attachment(cx, variable)?;
    held_pointers(cx, variable)?;
    allocation(cx, ty_arg, class, ty)?;
    held_values(cx, variable)
}

fn storage_class<'a>(cx: &Cx<'a>, arg: Arg<'a>, class: StorageClass, pointer: Ty<'a>) -> Checked {
    let declared = pointer.storage().or_missing()?;
    let is_local = cx.function.get().is_some();
    if class != declared {
        let message = format!(
            "the storage class is `{class}`, but {} points into `{declared}`",
            cx.show(pointer.id())
        );
        let declared_at = pointer.inst.required(0)?;
        let mut error =
            cx.error(code::STORAGE_CLASS, arg, message).related(declared_at, "the pointer type");
        let fits_place = is_local == (declared == StorageClass::Function);
        if fits_place {
            error = error.remedy(Remedy::Replace(declared.to_string()));
        }
        return error.emit_and_stop();
    }
    let can_allocate =
        !matches!(class, StorageClass::Generic | StorageClass::PhysicalStorageBuffer);
    if !can_allocate {
        let message = format!("`{class}` is only for pointers; no variable can be in it");
        return cx.error(code::STORAGE_CLASS, arg, message).emit_and_stop();
    }
    if is_local && class != StorageClass::Function {
        let message = format!(
            "a variable inside a function must be in `Function`, but this one is in `{class}`"
        );
        return cx.error(code::STORAGE_CLASS, arg, message).remedy(Remedy::Move).emit_and_stop();
    }
    if !is_local && class == StorageClass::Function {
        let message = "a variable in `Function` must stand at the start of a function";
        let help = "a global variable of one invocation is in `Private`";
        return cx.error(code::STORAGE_CLASS, arg, message).help(help).emit_and_stop();
    }
    Ok(())
}

fn without_data_type<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass) -> Checked {
    let vuid = match class {
        StorageClass::Function | StorageClass::Private | StorageClass::Workgroup => "",
        _ if !cx.is_vulkan() => return Ok(()),
        StorageClass::UniformConstant if heap_of(cx, inst).is_some() => return Ok(()),
        StorageClass::UniformConstant => standalone!("OpUntypedVariableKHR-11347"),
        _ => standalone!("OpUntypedVariableKHR-11167"),
    };
    let unless = if class == StorageClass::UniformConstant {
        ", unless it is a descriptor heap"
    } else {
        ""
    };
    let message = format!("an untyped variable in `{class}` needs a data type{unless}");
    cx.error(code::VARIABLE_TYPE, inst, message).vuid(vuid).emit_and_stop()
}

fn initializer<'a>(cx: &Cx<'a>, variable: Variable<'a>, value: Arg<'a>) -> Checked {
    let Variable { class, ty, ty_arg, .. } = variable;
    let def = cx.definition(value)?;
    if !def.is_constant() && !def.is_global_variable() {
        return cx.wrong_kind(value, "a constant or a global variable").emit_and_stop();
    }
    if cx.type_of_result(def)? != ty {
        return cx
            .wrong_type(value, cx.show_type(ty))
            .related(ty_arg, format!("the variable holds {ty}"))
            .emit_and_stop();
    }
    let refusal = || {
        let message = format!("a variable in `{class}` cannot have an initializer");
        cx.error(code::INITIALIZER, value, message)
    };
    match class {
        StorageClass::Output | StorageClass::Private | StorageClass::Function => Ok(()),
        StorageClass::Workgroup if cx.is_vulkan() && def.op() != Op::ConstantNull => {
            let message = "only `OpConstantNull` can initialize a variable in `Workgroup`";
            cx.error(code::INITIALIZER, value, message)
                .vuid(standalone!("OpVariable-04734"))
                .defined(value)
                .emit_and_stop()
        }
        StorageClass::Workgroup => Ok(()),
        _ if cx.is_vulkan() => refusal().vuid(standalone!("OpVariable-04651")).emit_and_stop(),
        StorageClass::Input
        | StorageClass::TaskPayloadWorkgroupEXT
        | StorageClass::HitObjectAttributeNV
        | StorageClass::HitObjectAttributeEXT => refusal().emit_and_stop(),
        StorageClass::PushConstant => {
            refusal().tolerated(departures::PUSH_CONSTANT_INITIALIZER).emit_and_stop()
        }
        _ => Ok(()),
    }
}

impl<'a> Variable<'a> {
    /// Reports that its storage class cannot hold its type; `why` follows "but".
    #[cold]
    fn refuse(self, cx: &Cx<'a>, vuid: &'static str, why: impl std::fmt::Display) -> Checked {
        let message = format!("{} holds {}, but {why}", cx.show(self.id), self.ty);
        let error = cx.error(code::VARIABLE_TYPE, self.ty_arg, message).vuid(vuid);
        error.related(self.ty.inst.name_place(), "its type").emit_and_stop()
    }
}

fn vulkan_resource<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    let Variable { class, ty, .. } = variable;
    let resource = ty.unarrayed().or_poisoned()?;
    let is_handle = matches!(
        resource.op(),
        Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR
            | Op::TypeTensorARM
    );
    let (vuid, needed) = match class {
        StorageClass::PushConstant if !ty.is_struct() => {
            (standalone!("PushConstant-06808"), "a struct")
        }
        StorageClass::Uniform | StorageClass::StorageBuffer if !resource.is_struct() => {
            (standalone!("Uniform-06807"), "a struct, or an array of structs")
        }
        StorageClass::UniformConstant if !is_handle => (
            standalone!("UniformConstant-04655"),
            "an image, a sampler, an acceleration structure, a tensor, or an array of one of them",
        ),
        _ => return Ok(()),
    };
    variable.refuse(cx, vuid, format_args!("a variable in `{class}` must be {needed}"))
}

/// Vulkan sizes a runtime array by a binding's count of descriptors, or by what is left of a
/// buffer.
fn runtime_arrays<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    const VUID: &str = standalone!("OpTypeRuntimeArray-04680");
    let refuse = |why: &str| variable.refuse(cx, VUID, why);
    let Variable { class, mut ty, .. } = variable;
    if ty.op() == Op::TypeRuntimeArray {
        if !matches!(
            class,
            StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::UniformConstant
        ) {
            return refuse(
                "only `StorageBuffer`, `Uniform` and `UniformConstant` can hold an unsized array \
                 of resources",
            );
        }
        let needed = [Capability::RuntimeDescriptorArray];
        let what = "an unsized array of resources";
        if let Some(error) = cx.capability_error(&needed, variable.ty_arg, what) {
            return error.vuid(VUID).emit_and_stop();
        }
        ty = ty.element().or_poisoned()?;
    }
    let has_unsized_member = contents(cx, ty).has(HOLDS_RUNTIME_ARRAY)
        && ty.members().flatten().any(|member| member.op() == Op::TypeRuntimeArray);
    if !has_unsized_member {
        return Ok(());
    }
    match class {
        StorageClass::StorageBuffer if !cx.has_decoration(ty.id(), Decoration::Block) => {
            refuse("a struct with a runtime array must be decorated `Block` in `StorageBuffer`")
        }
        StorageClass::Uniform if !ty.is_block() => refuse(
            "a struct with a runtime array must be decorated `Block` or `BufferBlock` in `Uniform`",
        ),
        StorageClass::StorageBuffer | StorageClass::Uniform => Ok(()),
        _ => refuse("only a buffer can hold a struct with a runtime array"),
    }
}

fn tile_image<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    if variable.class != StorageClass::TileImageEXT {
        return Ok(());
    }
    let ty = variable.ty.without_arrays().or_poisoned()?;
    if ty.op() != Op::TypeImage || ty.image().or_poisoned()?.dim != Dim::TileImageDataEXT {
        let why = "`TileImageEXT` holds only images whose dimension is `TileImageDataEXT`";
        return variable.refuse(cx, standalone!("None-08724"), why);
    }
    Ok(())
}

fn tile_attachment<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    if variable.class != StorageClass::TileAttachmentQCOM {
        return Ok(());
    }
    if let Some(image) = variable.ty.image()
        && image.ty == variable.ty
        && variable.inst.op() == Op::Variable
    {
        if image.dim != Dim::_2D {
            let why = "a tile attachment must be `2D`";
            return variable.refuse(cx, standalone!("OpTypeImage-10693"), why);
        }
        if image.sampled == 0 {
            let why = "a tile attachment's Sampled operand must be 1 or 2";
            return variable.refuse(cx, standalone!("OpTypeImage-10694"), why);
        }
    }
    for needed in [Decoration::DescriptorSet, Decoration::Binding] {
        if !cx.has_decoration(variable.id, needed) {
            let name = cx.show(variable.id);
            let message = format!("the tile attachment {name} needs a `{needed}` decoration");
            return cx
                .error(code::STORAGE_CLASS, variable.inst.name_place(), message)
                .vuid(standalone!("TileAttachmentQCOM-10695"))
                .remedy(Remedy::Decorate(variable.id, None, format!("{needed} 0")))
                .emit_and_stop();
        }
    }
    Ok(())
}

/// A logical pointer has no bits to store, unless it is a variable pointer.
fn held_pointers<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    if !has_logical_pointers(cx) || !contents(cx, variable.ty).has(HOLDS_LOGICAL_POINTER) {
        return Ok(());
    }
    let pointer = variable.ty.find(|part| is_logical(part)).or_missing()?;
    may_vary(cx, variable.ty_arg, pointer, "a variable that holds")?;
    let Variable { class, class_arg, .. } = variable;
    let is_private = matches!(class, StorageClass::Function | StorageClass::Private);
    if !is_private {
        let message = format!("only `Function` and `Private` can hold a pointer, not `{class}`");
        return cx.error(code::LOGICAL_POINTER, class_arg, message).emit_and_stop();
    }
    Ok(())
}

/// Whether a type holds a Boolean outside a struct of built-ins.
fn has_own_boolean<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> bool {
    #[derive(Clone)]
    struct OwnBoolean {
        is_held: bool,
    }
    let has_built_in =
        |ty: Ty<'a>| cx.decorations(ty.id()).any(|found| found.decoration == Decoration::BuiltIn);
    let compute = |ty: Ty<'a>, known: &FxHashMap<Id, OwnBoolean>| {
        let has_boolean = ty.is_bool() || ty.parts().any(|part| known[&part.id()].is_held);
        OwnBoolean { is_held: has_boolean && !has_built_in(ty) }
    };
    cx.memo(|memo| ty.fold(memo, compute)).is_held
}

/// Whether only shaders see the memory of a storage class, so that a Boolean there needs no size.
fn is_internal(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Workgroup
            | StorageClass::CrossWorkgroup
            | StorageClass::UniformConstant
            | StorageClass::TaskPayloadWorkgroupEXT
            | StorageClass::RayPayloadKHR
            | StorageClass::IncomingRayPayloadKHR
            | StorageClass::HitAttributeKHR
            | StorageClass::NodePayloadAMDX
            | StorageClass::CallableDataKHR
            | StorageClass::IncomingCallableDataKHR
            | StorageClass::HitObjectAttributeNV
            | StorageClass::HitObjectAttributeEXT
    )
}

fn held_values<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Checked {
    let Variable { class, ty, id, .. } = variable;
    if matches!(class, StorageClass::Function | StorageClass::Private) {
        return Ok(());
    }
    let held = contents(cx, ty);
    if held.has(HOLDS_BOOLEAN) && !is_internal(class) {
        if !matches!(class, StorageClass::Input | StorageClass::Output) {
            let why = format_args!("a Boolean has no size, so it cannot be in `{class}`");
            return variable.refuse(cx, "", why);
        }
        if !cx.has_decoration(id, Decoration::BuiltIn) && has_own_boolean(cx, ty) {
            let why = format_args!("only a built-in can be a Boolean in `{class}`");
            return variable.refuse(cx, standalone!("Input-07290"), why);
        }
    }
    if held.has(HOLDS_COOPERATIVE_MATRIX) {
        let why = "only `Function` and `Private` can hold a cooperative matrix";
        return variable.refuse(cx, "", why);
    }
    if cx.is_vulkan() && held.has(HOLDS_VECTOR_BY_ID) && !cx.has(Capability::LongVectorEXT) {
        let why = "only `Function` and `Private` can hold a cooperative vector";
        return variable.refuse(cx, "", why);
    }
    let is_memory = matches!(
        class,
        StorageClass::Uniform
            | StorageClass::Workgroup
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
            | StorageClass::ShaderRecordBufferKHR
    );
    if cx.is_vulkan() && held.has(HOLDS_LONG_VECTOR) && !is_memory {
        let why = format_args!("`{class}` cannot hold a vector of more than 4 components");
        return variable.refuse(cx, standalone!("Type-12297"), why);
    }
    Ok(())
}

fn within_limit<'a>(
    cx: &Cx<'a>,
    mut variables: impl Iterator<Item = &'a Inst>,
    limit: u32,
    holder: &str,
) -> Checked {
    let Some(first_extra) = variables.nth(limit as usize) else { return Ok(()) };
    let message = format!("{holder} can have at most {limit} variables");
    cx.error(code::LIMIT, first_extra.name_place(), message).emit_and_stop()
}

fn global_count(cx: &Cx<'_>) -> Checked {
    within_limit(cx, cx.all(Op::Variable).iter(), cx.options.limits.global_variables, "a module")
}

/// A lowered limit holds for all functions together, as in `spirv-val`. The usual one is held
/// against each function.
fn lowered_local_count(cx: &Cx<'_>) -> Checked {
    let limit = cx.options.limits.local_variables;
    if limit >= Limits::default().local_variables {
        return Ok(());
    }
    let typed = cx.local_variables().iter().filter(|inst| inst.op() == Op::Variable);
    within_limit(cx, typed, limit, "a module's functions")
}

fn local_count<'a>(cx: &Cx<'a>, function: &'a Inst) -> Checked {
    let limit = cx.options.limits.local_variables;
    if limit < Limits::default().local_variables {
        return Ok(());
    }
    // Variables stand at the start of a function, so this reads no further than they go.
    let is_at_start = |inst: &&Inst| {
        let is_note = matches!(inst.op(), Op::Line | Op::NoLine) || inst.is_extended();
        inst.is_variable() || is_note || matches!(inst.op(), Op::FunctionParameter | Op::Label)
    };
    let variables = cx.after(function).take_while(is_at_start).filter(|inst| inst.is_variable());
    within_limit(cx, variables, limit, "a function")
}
