//! The declarations of ordinary types, other than scalars and structs.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::Every(unique),
    check(&[Op::TypeNodePayloadArrayAMDX], |cx, inst| {
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || cx.named_type(inst.required(0)?).map(drop))
    }),
    check(&[Op::TypeVector], vector),
    check(&[Op::TypeVectorIdEXT], long_vector),
    check(&[Op::TypeMatrix], matrix_type),
    check(&[Op::TypeArray, Op::TypeRuntimeArray], array_element),
    check(&[Op::TypeArray], array_length),
    check(&[Op::TypePointer], |cx, inst| cx.named_type(inst.required(1)?).map(drop)),
    check(&[Op::TypeForwardPointer], forward_pointer),
    check(&[Op::TypeFunction], function),
    Rule::Exempt(
        &[
            Op::TypeVoid,
            Op::TypeBool,
            Op::TypeSampler,
            Op::TypeOpaque,
            Op::TypeEvent,
            Op::TypeDeviceEvent,
            Op::TypeReserveId,
            Op::TypeQueue,
            Op::TypePipe,
            Op::TypePipeStorage,
            Op::TypeNamedBarrier,
            Op::TypeBufferSurfaceINTEL,
            Op::TypeTaskSequenceALTERA,
        ],
        "it names no id, and need only be unique",
    ),
];

fn unique<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.operands().next().or_missing()?;
    if result.kind() != Kind::IdResult || !inst.is_type() {
        return Ok(());
    }
    // These may differ in their decorations alone.
    let may_repeat = matches!(
        inst.op(),
        Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct | Op::TypePointer
    ) || matches!(
        inst.op(),
        Op::TypeUntypedPointerKHR | Op::TypeNodePayloadArrayAMDX | Op::TypeStructContinuedINTEL
    );
    if may_repeat || cx.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        return Ok(());
    }
    let Some(twin) = cx.earlier_twin(inst) else { return Ok(()) };
    let first = twin.result_id()?;
    if Some(first) == result.id() {
        return Ok(());
    }
    cx.error(
        code::DUPLICATE_TYPE,
        result,
        format!("{} declares the same type as {}", cx.show_arg(result), cx.show(first)),
    )
    .related(twin.name_place(), "the first declaration")
    .help(format!("remove it, and use {} instead", cx.show(first)))
    .remedy(Remedy::Merge(first))
    .emit_and_stop()
}

fn vector<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const VUID: &str = standalone!("None-12295");
    let [component, count] = inst.required_args()?;
    let ty = cx.named_type(component)?;
    if !(ty.is_scalar() || ty.is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL)) {
        return cx.wrong_type(component, "a number or a Boolean").emit_and_stop();
    }

    match count.required_word()? {
        2..=4 => Ok(()),
        1.. if cx.has(Capability::LongVectorEXT) => Ok(()),
        lanes @ (8 | 16) => {
            let any = if cx.has(Capability::Kernel) {
                Capability::Vector16
            } else {
                Capability::LongVectorEXT
            };
            let error =
                cx.capability_error(&[any], count, format_args!("a vector of {lanes} components"));
            error.or_missing()?.vuid(VUID).emit_and_stop()
        }
        lanes => {
            let message = format!(
                "a vector has 2, 3 or 4 components, or by a capability 8 or 16, but not {lanes}"
            );
            let help = if lanes < 2 {
                "use the scalar type"
            } else {
                "the capability `LongVectorEXT` allows more"
            };
            cx.error(code::TYPE_SIZE, count, message).help(help).vuid(VUID).emit_and_stop()
        }
    }
}

fn long_vector<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [component, count] = inst.required_args()?;
    let ty = cx.named_type(component)?;
    if !ty.is_scalar() || ty.is_bool() && !cx.has(Capability::LongVectorEXT) {
        return cx.wrong_type(component, "an integer or a float").emit_and_stop();
    }
    cx.expect(count, &INT32.constant())?;
    if cx.fixed_int(count)? == 0 {
        let message = "a vector needs at least one component";
        return cx.error(code::TYPE_SIZE, count, message).emit_and_stop();
    }
    Ok(())
}

fn matrix_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [column, count] = inst.required_args()?;
    let ty = cx.named_type(column)?;
    if ty.op() != Op::TypeVector || !ty.element().or_poisoned()?.is_float() {
        return cx.wrong_type(column, "a vector of floats").emit_and_stop();
    }
    let columns = count.required_word()?;
    if !matches!(columns, 2..=4) {
        let message = format!("a matrix has 2, 3 or 4 columns, not {columns}");
        return cx.error(code::TYPE_SIZE, count, message).emit_and_stop();
    }
    Ok(())
}

/// The type of an element or member, which must be able to hold a value.
pub(super) fn contained_type<'a>(cx: &Cx<'a>, arg: Arg<'_>) -> Checked<Ty<'a>> {
    let ty = cx.named_type(arg)?;
    if ty.is_void() {
        let message = format!("{} is void, so nothing can contain it", cx.show_arg(arg));
        return cx.error(code::MEMBER_TYPE, arg, message).emit_and_stop();
    }
    // Only a pointer may be named early. The rule on order reports other types, unless they pose as
    // forward pointers.
    if ty.inst.key() >= arg.inst().key() && !ty.is_pointer() {
        return Err(Stop::Poisoned);
    }
    Ok(ty)
}

pub(super) const RUNTIME_ARRAY_VUID: &str = standalone!("OpTypeRuntimeArray-04680");

fn array_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [element] = inst.required_args()?;
    let ty = contained_type(cx, element)?;
    let is_allowed = !cx.is_vulkan() || ty.op() != Op::TypeRuntimeArray;
    if !is_allowed {
        let message = format!(
            "{} is a runtime array, which cannot be the element of an array",
            cx.show_arg(element)
        );
        return cx
            .error(code::MEMBER_TYPE, element, message)
            .vuid(RUNTIME_ARRAY_VUID)
            .emit_and_stop();
    }
    Ok(())
}

fn array_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, length] = inst.required_args()?;
    cx.expect(length, &INT.constant())?;
    let value = cx.constant(length.required_id()?).or_unknown()?.integer().or_unknown()?;
    if value >= 1 {
        return Ok(());
    }
    let message =
        format!("{} is {value}, but an array needs at least one element", cx.show_arg(length));
    cx.error(code::TYPE_SIZE, length, message).defined(length).emit_and_stop()
}

fn forward_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, class] = inst.required_args()?;
    let ty = cx.ty(cx.defined_by(pointer, &[Op::TypePointer])?.result_id()?).or_poisoned()?;
    let name = cx.show_arg(pointer);
    let declared = ty.storage().or_missing()?;
    let announced = cx
        .notes(ty.id())
        .iter()
        .find(|note| note.op() == Op::TypeForwardPointer && note.key() < inst.key());
    if let Some(earlier) = announced.or(Some(ty.inst).filter(|def| def.key() < inst.key())) {
        return cx
            .error(code::FORWARD_POINTER, pointer, format!("{name} is declared already"))
            .related(earlier, "here")
            .emit_and_stop();
    }
    if class.get() != Some(declared) {
        let message = format!("{name} is a pointer in `{declared}`, not in {}", cx.show_arg(class));
        return cx
            .error(code::FORWARD_POINTER, class, message)
            .defined(pointer)
            .remedy(Remedy::Replace(declared.to_string()))
            .emit_and_stop();
    }
    if let Some(pointee) = ty.pointee()
        && !pointee.is_struct()
    {
        let message = format!(
            "{name} points to {pointee}, but only a pointer to a struct can be declared forward"
        );
        return cx.error(code::FORWARD_POINTER, pointer, message).defined(pointer).emit_and_stop();
    }
    let is_allowed = !cx.is_vulkan() || declared == StorageClass::PhysicalStorageBuffer;
    if !is_allowed {
        let message =
            format!("a forward pointer must be in `PhysicalStorageBuffer`, not in `{declared}`");
        return cx
            .error(code::FORWARD_POINTER, class, message)
            .vuid(standalone!("OpTypeForwardPointer-04711"))
            .emit_and_stop();
    }
    Ok(())
}

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.named_type(inst.required(0)?).keep_going();
    for parameter in
        inst.args_from(1).filter(|&parameter| cx.named_type(parameter).is_ok_and(Ty::is_void))
    {
        cx.error(code::MEMBER_TYPE, parameter, "a parameter cannot be void")
            .help("a function without parameters lists only its return type")
            .emit();
    }
    let count = inst.args_from(1).len();
    let most = cx.options.limits.function_args;
    if count > most as usize {
        let message = format!(
            "this function type has {count} parameters, but the limit is {most} \
             (`--max-function-args`)"
        );
        return cx.error(code::LIMIT, inst.name_place(), message).emit_and_stop();
    }
    Ok(())
}
