//! The declarations of ordinary types, other than structs.

use spvasm_semantics::Features;

use super::shapes::error_unless;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::Every(unique),
    check(&[Op::TypeNodePayloadArrayAMDX], |cx, inst| {
        cx.leniently(|| cx.named_type(inst.arg(0)?).map(drop))
    }),
    check(&[Op::TypeInt], integer),
    check(&[Op::TypeFloat], float),
    check(&[Op::TypeVector], vector),
    check(&[Op::TypeVectorIdEXT], long_vector),
    check(&[Op::TypeMatrix], matrix_type),
    check(&[Op::TypeArray, Op::TypeRuntimeArray], array_element),
    check(&[Op::TypeArray], array_length),
    check(&[Op::TypePointer], |cx, inst| cx.named_type(inst.arg(1)?).and(Some(()))),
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

fn unique<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Op as O;
    let result =
        inst.operands().next().filter(|first| first.kind() == Kind::IdResult && inst.is_type())?;
    // These may differ in their decorations alone.
    let may_repeat =
        matches!(inst.op(), O::TypeArray | O::TypeRuntimeArray | O::TypeStruct | O::TypePointer)
            || matches!(
                inst.op(),
                O::TypeUntypedPointerKHR
                    | O::TypeNodePayloadArrayAMDX
                    | O::TypeStructContinuedINTEL
            );
    if may_repeat || cx.has_extension("SPV_VALIDATOR_ignore_type_decl_unique") {
        return Some(());
    }
    let twin = cx.earlier_twin(inst)?;
    let first = twin.result().filter(|&first| Some(first) != result.id())?;
    cx.error(
        code::DUPLICATE_TYPE,
        result,
        format!("{} declares the same type as {}", cx.show_arg(result), cx.show(first)),
    )
    .related(twin.name_place(), "the first declaration")
    .help(format!("remove it, and use {} instead", cx.show(first)))
    .remedy(Remedy::Merge(first))
    .stop()
}

fn integer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Capability as C;
    let [width, signedness] = inst.args()?;
    let bits = width.word()?;
    let stores = |any: &[C]| any.iter().any(|&capability| cx.has(capability));
    match bits {
        0 => cx.error(code::SCALAR_TYPE, width, "an integer needs at least one bit").stop(),
        32 => Some(()),
        8 if stores(Features::STORAGE_8) => Some(()),
        16 if stores(Features::STORAGE_16) => Some(()),
        8 => cx.require(&[C::Int8], width, "an 8-bit integer"),
        16 => cx.require(&[C::Int16], width, "a 16-bit integer"),
        64 => cx.require(&[C::Int64], width, "a 64-bit integer"),
        _ if cx.has(C::ArbitraryPrecisionIntegersALTERA) || cx.features.is_incomplete => Some(()),
        4 => cx.require(
            &[C::Int4TypeINTEL, C::ArbitraryPrecisionIntegersALTERA],
            width,
            "a 4-bit integer",
        ),
        _ => cx
            .error(
                code::SCALAR_TYPE,
                width,
                format!("an integer has 8, 16, 32 or 64 bits, not {bits}"),
            )
            .help("the capability `ArbitraryPrecisionIntegersALTERA` allows other widths")
            .stop(),
    };
    let message = match signedness.word()? {
        0 => return Some(()),
        1 if !cx.has(C::Kernel) => return Some(()),
        1 => "with the `Kernel` capability signedness must be 0: instructions say how they read an integer".into(),
        other => format!("signedness is 0 or 1, not {other}"),
    };
    cx.error(code::SCALAR_TYPE, signedness, message).severity(error_unless(bits != 32)).stop()
}

fn float<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [width] = inst.args()?;
    let bits = width.word()?;
    if let Some((_, encoding)) = inst.find::<FPEncoding>() {
        let needed = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => 8,
            _ => bits,
        };
        ensure!(
            cx,
            bits == needed,
            code::SCALAR_TYPE,
            width,
            "`{encoding}` has {needed} bits, not {bits}"
        );
        return Some(());
    }
    let stores_halves = Features::STORAGE_16.iter().any(|&capability| cx.has(capability))
        || cx.has_extension("SPV_AMD_gpu_shader_half_float")
        || cx.has_extension("SPV_AMD_gpu_shader_half_float_fetch");
    match bits {
        32 => Some(()),
        16 if stores_halves => Some(()),
        16 => {
            cx.require(&[Capability::Float16, Capability::Float16Buffer], width, "a 16-bit float")
        }
        64 => cx.require(&[Capability::Float64], width, "a 64-bit float"),
        8 => cx
            .error(
                code::SCALAR_TYPE,
                width,
                "an 8-bit float needs an encoding, such as `Float8E4M3EXT`",
            )
            .stop(),
        _ => cx
            .error(code::SCALAR_TYPE, width, format!("a float has 16, 32 or 64 bits, not {bits}"))
            .stop(),
    }
}

fn vector<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const VUID: &str = "VUID-StandaloneSpirv-None-12295";
    let [component, count] = inst.args()?;
    let ty = cx.named_type(component)?;
    if !(ty.is_scalar() || ty.is_pointer() && cx.has(Capability::MaskedGatherScatterINTEL)) {
        return cx.wrong_type(component, "a number or a Boolean").stop();
    }

    match count.word()? {
        2..=4 => Some(()),
        1.. if cx.has(Capability::LongVectorEXT) => Some(()),
        lanes @ (8 | 16) => {
            let any = if cx.has(Capability::Kernel) {
                Capability::Vector16
            } else {
                Capability::LongVectorEXT
            };
            let error = cx.lacks(&[any], count, format_args!("a vector of {lanes} components"));
            error?.vuid(VUID).stop()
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
            cx.error(code::TYPE_SIZE, count, message).help(help).vuid(VUID).stop()
        }
    }
}

fn long_vector<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [component, count] = inst.args()?;
    let ty = cx.named_type(component)?;
    if !ty.is_scalar() || ty.is_bool() && !cx.has(Capability::LongVectorEXT) {
        return cx.wrong_type(component, "an integer or a float").stop();
    }
    cx.expect(count, &INT32.constant())?;
    ensure!(
        cx,
        cx.int(count.id()?)? > 0,
        code::TYPE_SIZE,
        count,
        "a vector needs at least one component"
    );
    Some(())
}

fn matrix_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [column, count] = inst.args()?;
    let ty = cx.named_type(column)?;
    if ty.op() != Op::TypeVector || !ty.element()?.is_float() {
        return cx.wrong_type(column, "a vector of floats").stop();
    }
    let columns = count.word()?;
    ensure!(
        cx,
        matches!(columns, 2..=4),
        code::TYPE_SIZE,
        count,
        "a matrix has 2, 3 or 4 columns, not {columns}"
    );
    Some(())
}

/// The type of an element or member, which must be able to hold a value.
pub(super) fn part<'a>(cx: &Cx<'a>, arg: Arg<'_>) -> Option<Ty<'a>> {
    let ty = cx.named_type(arg)?;
    ensure!(
        cx,
        !ty.is_void(),
        code::MEMBER_TYPE,
        arg,
        "{} is void, so nothing can contain it",
        cx.show_arg(arg)
    );
    // Only a pointer may be named early. The rule on order reports other types, unless they pose as forward pointers.
    (ty.inst.key() < arg.inst().key() || ty.is_pointer()).then_some(ty)
}

pub(super) const RUNTIME_ARRAY: &str = "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680";

fn array_element<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [element] = inst.args()?;
    let ty = part(cx, element)?;
    let is_allowed = !cx.is_vulkan() || ty.op() != Op::TypeRuntimeArray;
    ensure!(cx, is_allowed, code::MEMBER_TYPE, element, vuid RUNTIME_ARRAY,
        "{} is a runtime array, which cannot be the element of an array", cx.show_arg(element));
    Some(())
}

fn array_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [_, length] = inst.args()?;
    cx.expect(length, &INT.constant())?;
    let value = cx.constant(length.id()?)?.integer().filter(|&value| value < 1)?;
    let message =
        format!("{} is {value}, but an array needs at least one element", cx.show_arg(length));
    cx.error(code::TYPE_SIZE, length, message).defined(length).stop()
}

fn forward_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [pointer, class] = inst.args()?;
    let ty = cx.ty(cx.defined_by(pointer, &[Op::TypePointer])?.result()?)?;
    let name = cx.show_arg(pointer);
    let declared = ty.storage()?;
    let announced = cx
        .notes(ty.id())
        .iter()
        .find(|note| note.op() == Op::TypeForwardPointer && note.key() < inst.key());
    if let Some(earlier) = announced.or(Some(ty.inst).filter(|def| def.key() < inst.key())) {
        return cx
            .error(code::FORWARD_POINTER, pointer, format!("{name} is declared already"))
            .related(earlier, "here")
            .stop();
    }
    if class.get() != Some(declared) {
        let message = format!("{name} is a pointer in `{declared}`, not in {}", cx.show_arg(class));
        return cx
            .error(code::FORWARD_POINTER, class, message)
            .defined(pointer)
            .remedy(Remedy::Replace(declared.to_string()))
            .stop();
    }
    if let Some(pointee) = ty.pointee().filter(|pointee| !pointee.is_struct()) {
        let message = format!(
            "{name} points to {pointee}, but only a pointer to a struct can be declared forward"
        );
        return cx.error(code::FORWARD_POINTER, pointer, message).defined(pointer).stop();
    }
    let is_allowed = !cx.is_vulkan() || declared == StorageClass::PhysicalStorageBuffer;
    ensure!(cx, is_allowed, code::FORWARD_POINTER, class, vuid "VUID-StandaloneSpirv-OpTypeForwardPointer-04711",
        "a forward pointer must be in `PhysicalStorageBuffer`, not in `{declared}`");
    Some(())
}

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.named_type(inst.arg(0)?);
    for parameter in
        inst.args_from(1).filter(|&parameter| cx.named_type(parameter).is_some_and(Ty::is_void))
    {
        cx.error(code::MEMBER_TYPE, parameter, "a parameter cannot be void")
            .help("a function without parameters lists only its return type");
    }
    let count = inst.args_from(1).len();
    let most = cx.options.limits.function_args;
    ensure!(
        cx,
        count <= most as usize,
        code::LIMIT,
        inst.name_place(),
        "this function type has {count} parameters, but the limit is {most} (`--max-function-args`)"
    );
    Some(())
}
