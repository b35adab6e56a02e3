//! `OpVariable` and `OpUntypedVariableKHR`: their storage classes, what they hold, and their initializers.

use StorageClass as S;

use super::contents::{self, contents};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Variable, Op::UntypedVariableKHR], variable),
    Rule::Module(global_count),
    check(&[Op::Function], local_count),
    advice(&[Op::VariableLengthArrayINTEL], pointer_in(&[S::Function], &ANY), &[INT]),
    advice(&[Op::UntypedVariableLengthArrayINTEL], opaque(Op::TypeUntypedPointerKHR), &[SKIP, INT]),
    advice(&[Op::SaveMemoryINTEL], pointer_in(&[S::Function], &ANY), &[]),
    advice(&[Op::RestoreMemoryINTEL], SKIP, &[pointer_in(&[S::Function], &ANY)]),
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

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_typed = inst.op() == Op::Variable;
    let pointer = cx.result_type(inst)?;
    let (wanted, phrase) = if is_typed {
        (Op::TypePointer, "a typed pointer")
    } else {
        (Op::TypeUntypedPointerKHR, "an untyped pointer")
    };
    if pointer.op() != wanted {
        return cx.wrong_type(inst.type_arg()?, phrase).stop();
    }
    let (class_arg, class) = inst.find::<StorageClass>()?;
    storage_class(cx, class_arg, class, pointer)?;
    let (ty_arg, ty) = match inst.arg(1) {
        _ if is_typed => (inst.type_arg()?, pointer.pointee()?),
        Some(data) => (data, cx.named_type(data)?),
        None => return without_data_type(cx, inst, class),
    };
    let variable = Variable { inst, id: inst.result()?, class, class_arg, ty, ty_arg };
    inst.arg(if is_typed { 1 } else { 2 }).and_then(|value| initializer(cx, variable, value));
    if cx.is_vulkan() {
        vulkan_resource(cx, variable)?;
        runtime_arrays(cx, variable)?;
    }
    tile_attachment(cx, variable)?;
    held_pointers(cx, variable)?;
    super::narrow::allocation(cx, ty_arg, class, ty)?;
    held_values(cx, variable)
}

fn storage_class<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    class: StorageClass,
    pointer: Ty<'a>,
) -> Option<()> {
    let declared = pointer.storage()?;
    let is_local = cx.function.get().is_some();
    if class != declared {
        let message = format!(
            "the storage class is `{class}`, but {} points into `{declared}`",
            cx.show(pointer.id())
        );
        let error = cx
            .error(code::STORAGE_CLASS, arg, message)
            .related(pointer.inst.arg(0)?, "the pointer type");
        let fits_place = is_local == (declared == S::Function);
        return if fits_place {
            error.remedy(Remedy::Replace(declared.to_string()))
        } else {
            error
        }
        .stop();
    }
    let can_allocate = !matches!(class, S::Generic | S::PhysicalStorageBuffer);
    ensure!(
        cx,
        can_allocate,
        code::STORAGE_CLASS,
        arg,
        "`{class}` is only for pointers; no variable can be in it"
    );
    if is_local != (class == S::Function) {
        let message = if is_local {
            format!(
                "a variable inside a function must be in `Function`, but this one is in `{class}`"
            )
        } else {
            "a variable in `Function` must stand at the start of a function".to_owned()
        };
        let error = cx.error(code::STORAGE_CLASS, arg, message);
        return if is_local {
            error.remedy(Remedy::Move)
        } else {
            error.help("a global variable of one invocation is in `Private`")
        }
        .stop();
    }
    Some(())
}

fn without_data_type<'a>(cx: &Cx<'a>, inst: &'a Inst, class: StorageClass) -> Option<()> {
    let vuid = match class {
        S::Function | S::Private | S::Workgroup => "",
        _ if !cx.is_vulkan() => return Some(()),
        S::UniformConstant if super::heaps::heap_of(cx, inst).is_some() => return Some(()),
        S::UniformConstant => standalone!("OpUntypedVariableKHR-11347"),
        _ => standalone!("OpUntypedVariableKHR-11167"),
    };
    let unless = if class == S::UniformConstant { ", unless it is a descriptor heap" } else { "" };
    let message = format!("an untyped variable in `{class}` needs a data type{unless}");
    cx.error(code::VARIABLE_TYPE, inst, message).vuid(vuid).stop()
}

fn initializer<'a>(
    cx: &Cx<'a>,
    Variable { class, ty, ty_arg, .. }: Variable<'a>,
    value: Arg<'a>,
) -> Option<()> {
    let def = cx.def_of(value)?;
    if !def.is_constant() && !def.is_global_variable() {
        return cx.wrong_kind(value, "a constant or a global variable").stop();
    }
    if cx.result_type(def)? != ty {
        return cx
            .wrong_type(value, cx.show_type(ty))
            .related(ty_arg, format!("the variable holds {ty}"))
            .stop();
    }
    let refusal = || {
        cx.error(
            code::INITIALIZER,
            value,
            format!("a variable in `{class}` cannot have an initializer"),
        )
    };
    match class {
        S::Output | S::Private | S::Function => Some(()),
        S::Workgroup if cx.is_vulkan() && def.op() != Op::ConstantNull => {
            let message = "only `OpConstantNull` can initialize a variable in `Workgroup`";
            cx.error(code::INITIALIZER, value, message)
                .vuid(standalone!("OpVariable-04734"))
                .defined(value)
                .stop()
        }
        S::Workgroup => Some(()),
        _ if cx.is_vulkan() => refusal().vuid(standalone!("OpVariable-04651")).stop(),
        S::Input
        | S::TaskPayloadWorkgroupEXT
        | S::HitObjectAttributeNV
        | S::HitObjectAttributeEXT => refusal().stop(),
        S::PushConstant => refusal().severity(Severity::Warning).stop(),
        _ => Some(()),
    }
}

impl<'a> Variable<'a> {
    /// Reports that its storage class cannot hold its type; `why` follows "but".
    #[cold]
    fn refuse(self, cx: &Cx<'a>, vuid: &'static str, why: impl std::fmt::Display) -> Option<()> {
        let message = format!("{} holds {}, but {why}", cx.show(self.id), self.ty);
        let error = cx.error(code::VARIABLE_TYPE, self.ty_arg, message).vuid(vuid);
        error.related(self.ty.inst.name_place(), "its type").stop()
    }
}

fn vulkan_resource<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Option<()> {
    let Variable { class, ty, .. } = variable;
    let one = ty.unarrayed()?;
    let is_handle = matches!(one.op(), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
        || matches!(one.op(), Op::TypeAccelerationStructureKHR | Op::TypeTensorARM);
    let (vuid, needed) = match class {
        S::PushConstant if !ty.is_struct() => (standalone!("PushConstant-06808"), "a struct"),
        S::Uniform | S::StorageBuffer if !one.is_struct() => {
            (standalone!("Uniform-06807"), "a struct, or an array of structs")
        }
        S::UniformConstant if !is_handle => (
            standalone!("UniformConstant-04655"),
            "an image, a sampler, an acceleration structure, a tensor, or an array of one of them",
        ),
        _ => return Some(()),
    };
    variable.refuse(cx, vuid, format_args!("a variable in `{class}` must be {needed}"))
}

/// Vulkan sizes a runtime array by a binding's count of descriptors, or by what is left of a buffer.
fn runtime_arrays<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Option<()> {
    let refuse = |why: &str| variable.refuse(cx, standalone!("OpTypeRuntimeArray-04680"), why);
    let Variable { class, mut ty, .. } = variable;
    if ty.op() == Op::TypeRuntimeArray {
        if !matches!(class, S::StorageBuffer | S::Uniform | S::UniformConstant) {
            return refuse(
                "only `StorageBuffer`, `Uniform` and `UniformConstant` can hold an unsized array of resources",
            );
        }
        if let Some(error) = cx.lacks(
            &[Capability::RuntimeDescriptorArray],
            variable.ty_arg,
            "an unsized array of resources",
        ) {
            return error.vuid(standalone!("OpTypeRuntimeArray-04680")).stop();
        }
        ty = ty.element()?;
    }
    if !contents(cx, ty).has(contents::RUNTIME_ARRAY)
        || !ty.members().flatten().any(|it| it.op() == Op::TypeRuntimeArray)
    {
        return Some(());
    }
    match class {
        S::StorageBuffer if !cx.has_decoration(ty.id(), Decoration::Block) => {
            refuse("a struct with a runtime array must be decorated `Block` in `StorageBuffer`")
        }
        S::Uniform if !ty.is_block() => refuse(
            "a struct with a runtime array must be decorated `Block` or `BufferBlock` in `Uniform`",
        ),
        S::StorageBuffer | S::Uniform => Some(()),
        _ => refuse("only a buffer can hold a struct with a runtime array"),
    }
}

fn tile_attachment<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Option<()> {
    if variable.class == S::TileImageEXT {
        let ty = variable.ty.without_arrays()?;
        if ty.op() != Op::TypeImage || ty.image()?.dim != Dim::TileImageDataEXT {
            let why = "`TileImageEXT` holds only images whose dimension is `TileImageDataEXT`";
            return variable.refuse(cx, standalone!("None-08724"), why);
        }
    }
    if variable.class != S::TileAttachmentQCOM {
        return Some(());
    }
    if let Some(image) = variable
        .ty
        .image()
        .filter(|image| image.ty == variable.ty && variable.inst.op() == Op::Variable)
    {
        if image.dim != Dim::_2D {
            return variable.refuse(
                cx,
                standalone!("OpTypeImage-10693"),
                "a tile attachment must be `2D`",
            );
        }
        if image.sampled == 0 {
            let why = "a tile attachment's Sampled operand must be 1 or 2";
            return variable.refuse(cx, standalone!("OpTypeImage-10694"), why);
        }
    }
    let missing = [Decoration::DescriptorSet, Decoration::Binding]
        .into_iter()
        .find(|&one| !cx.has_decoration(variable.id, one));
    missing.map_or(Some(()), |missing| {
        let message =
            format!("the tile attachment {} needs a `{missing}` decoration", cx.show(variable.id));
        let error = cx.error(code::STORAGE_CLASS, variable.inst.name_place(), message);
        let remedy = Remedy::Decorate(variable.id, None, format!("{missing} 0"));
        error.vuid(standalone!("TileAttachmentQCOM-10695")).remedy(remedy).stop()
    })
}

/// A logical pointer has no bits to store, unless it is a variable pointer.
fn held_pointers<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Option<()> {
    if !super::pointers::are_logical(cx)
        || !contents(cx, variable.ty).has(contents::LOGICAL_POINTER)
    {
        return Some(());
    }
    let pointer = variable.ty.find(|part| super::pointers::is_logical(part))?;
    super::pointers::may_vary(cx, variable.ty_arg, pointer, "a variable that holds")?;
    let Variable { class, class_arg, .. } = variable;
    let is_private = matches!(class, S::Function | S::Private);
    ensure!(
        cx,
        is_private,
        code::LOGICAL_POINTER,
        class_arg,
        "only `Function` and `Private` can hold a pointer, not `{class}`"
    );
    Some(())
}

/// Whether a type holds a Boolean outside a struct of built-ins.
fn has_own_boolean<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> bool {
    #[derive(Clone)]
    struct OwnBoolean(bool);
    let compute = |ty: Ty<'a>, known: &rustc_hash::FxHashMap<Id, OwnBoolean>| {
        let holds = ty.is_bool() || ty.parts().any(|part| known[&part.id()].0);
        OwnBoolean(
            holds && !cx.decorations(ty.id()).any(|found| found.decoration == Decoration::BuiltIn),
        )
    };
    cx.memo(|memo| ty.fold(memo, compute)).0
}

fn held_values<'a>(cx: &Cx<'a>, variable: Variable<'a>) -> Option<()> {
    let Variable { class, ty, id, .. } = variable;
    if matches!(class, S::Function | S::Private) {
        return Some(());
    }
    let held = contents(cx, ty);
    let is_unseen = matches!(
        class,
        S::Workgroup | S::CrossWorkgroup | S::UniformConstant | S::TaskPayloadWorkgroupEXT
    ) || matches!(
        class,
        S::RayPayloadKHR | S::IncomingRayPayloadKHR | S::HitAttributeKHR | S::NodePayloadAMDX
    ) || matches!(class, S::CallableDataKHR | S::IncomingCallableDataKHR)
        || matches!(class, S::HitObjectAttributeNV | S::HitObjectAttributeEXT);
    if held.has(contents::BOOLEAN) && !is_unseen {
        if !matches!(class, S::Input | S::Output) {
            return variable.refuse(
                cx,
                "",
                format_args!("a Boolean has no size, so it cannot be in `{class}`"),
            );
        }
        if !cx.has_decoration(id, Decoration::BuiltIn) && has_own_boolean(cx, ty) {
            let why = format_args!("only a built-in can be a Boolean in `{class}`");
            return variable.refuse(cx, standalone!("Input-07290"), why);
        }
    }
    if held.has(contents::COOPERATIVE_MATRIX) {
        return variable.refuse(
            cx,
            "",
            "only `Function` and `Private` can hold a cooperative matrix",
        );
    }
    if cx.is_vulkan() && held.has(contents::VECTOR_BY_ID) && !cx.has(Capability::LongVectorEXT) {
        return variable.refuse(
            cx,
            "",
            "only `Function` and `Private` can hold a cooperative vector",
        );
    }
    let is_memory = matches!(
        class,
        S::Uniform | S::Workgroup | S::StorageBuffer | S::PushConstant | S::ShaderRecordBufferKHR
    );
    if cx.is_vulkan() && held.has(contents::LONG_VECTOR) && !is_memory {
        let why = format_args!("`{class}` cannot hold a vector of more than 4 components");
        return variable.refuse(cx, standalone!("Type-12297"), why);
    }
    Some(())
}

fn within_limit<'a>(
    cx: &Cx<'a>,
    mut variables: impl Iterator<Item = &'a Inst>,
    limit: u32,
    holder: &str,
) -> Option<()> {
    let first_extra = variables.nth(limit as usize)?;
    cx.error(
        code::LIMIT,
        first_extra.name_place(),
        format!("{holder} can have at most {limit} variables"),
    )
    .stop()
}

fn global_count(cx: &Cx<'_>) -> Option<()> {
    within_limit(cx, cx.global_variables(), cx.options.limits.global_variables, "a module")
}

fn local_count<'a>(cx: &Cx<'a>, function: &'a Inst) -> Option<()> {
    // Variables lead a function, so this reads no further than they go.
    let leads = |inst: &&Inst| {
        let is_note = matches!(inst.op(), Op::Line | Op::NoLine) || inst.is_extended();
        inst.is_variable() || is_note || matches!(inst.op(), Op::FunctionParameter | Op::Label)
    };
    let variables = cx.after(function).take_while(leads).filter(|inst| inst.is_variable());
    within_limit(cx, variables, cx.options.limits.local_variables, "a function")
}
