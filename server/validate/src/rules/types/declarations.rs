//! The declarations of ordinary types, other than scalars and structs.

use crate::rules::module::forward_references::forward_declaration;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::Every(unique),
    check(&[Op::TypeNodePayloadArrayAMDX], node_payloads),
    check(&[Op::TypeVector], vector),
    check(&[Op::TypeVectorIdEXT], long_vector),
    check(&[Op::TypeMatrix], matrix_type),
    check(&[Op::TypeArray, Op::TypeRuntimeArray], array_element),
    check(&[Op::TypeArray], array_length),
    check(&[Op::TypePointer], pointer),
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
        Op::TypeArray
            | Op::TypeRuntimeArray
            | Op::TypeStruct
            | Op::TypePointer
            | Op::TypeUntypedPointerKHR
            | Op::TypeNodePayloadArrayAMDX
            | Op::TypeStructContinuedINTEL
    );
    if may_repeat || cx.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        return Ok(());
    }
    let Some(twin) = cx.earlier_twin(inst) else { return Ok(()) };
    let first = twin.result_id()?;
    if Some(first) == result.id() {
        return Ok(());
    }
    let message = format!("{} declares the same type as {}", cx.show_arg(result), cx.show(first));
    cx.error(code::DUPLICATE_TYPE, result, message)
        .related(twin.name_place(), "the first declaration")
        .help(format!("remove it, and use {} instead", cx.show(first)))
        .remedy(Remedy::Merge(first))
        .emit_and_stop()
}

fn vector<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const VUID: &str = standalone!("None-12295");
    let [component, count] = inst.required_args()?;
    let ty = cx.named_type(component)?;
    let is_allowed_pointer = ty.is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL);
    if !ty.is_scalar() && !is_allowed_pointer {
        return cx.wrong_type(component, "a number or a Boolean").emit_and_stop();
    }

    match count.required_word()? {
        2..=4 => Ok(()),
        1.. if cx.has(Capability::LongVectorEXT) => Ok(()),
        lanes @ (8 | 16) => {
            let needed = if cx.has(Capability::Kernel) {
                Capability::Vector16
            } else {
                Capability::LongVectorEXT
            };
            let what = format_args!("a vector of {lanes} components");
            match cx.capability_error(&[needed], count, what) {
                Some(error) => error.vuid(VUID).emit_and_stop(),
                None => Ok(()),
            }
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
    if !ty.is_scalar() || (ty.is_bool() && !cx.has(Capability::LongVectorEXT)) {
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
    // Only a pointer may be named before its definition. Any other type already has a finding for
    // that, here or at an `OpTypeForwardPointer` that names it.
    if ty.inst.key() >= arg.inst().key() && !ty.is_pointer() {
        return Err(Stop::Poisoned);
    }
    Ok(ty)
}

pub(super) const RUNTIME_ARRAY_VUID: &str = standalone!("OpTypeRuntimeArray-04680");

fn array_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [element] = inst.required_args()?;
    let ty = contained_type(cx, element)?;
    if cx.is_vulkan() && ty.op() == Op::TypeRuntimeArray {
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
    let value = cx.signed_int_at(length).or_unknown()?;
    if value >= 1 {
        return Ok(());
    }
    let message =
        format!("{} is {value}, but an array needs at least one element", cx.show_arg(length));
    cx.error(code::TYPE_SIZE, length, message).defined(length).emit_and_stop()
}

fn node_payloads<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [payload] = inst.required_args()?;
    cx.leniently(departures::VENDOR_INSTRUCTIONS, || cx.named_type(payload))?;
    Ok(())
}

fn pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_class, pointee] = inst.required_args()?;
    cx.named_type(pointee)?;
    Ok(())
}

fn forward_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, class] = inst.required_args()?;
    let definition = cx.defined_by(pointer, &[Op::TypePointer])?;
    let ty = cx.as_type(definition)?;
    let name = cx.show_arg(pointer);
    let declared = ty.storage().or_missing()?;
    let first = forward_declaration(cx, ty.id(), inst).unwrap_or(definition);
    if first.key() < inst.key() {
        let message = format!("{name} is declared already");
        let error = cx.error(code::FORWARD_POINTER, pointer, message);
        return error.related(first, "here").emit_and_stop();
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
    if cx.is_vulkan() && declared != StorageClass::PhysicalStorageBuffer {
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
    for parameter in inst.args_from(1) {
        let Ok(ty) = cx.named_type(parameter) else { continue };
        if ty.is_void() {
            cx.error(code::MEMBER_TYPE, parameter, "a parameter cannot be void")
                .help("a function without parameters lists only its return type")
                .emit();
        }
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
