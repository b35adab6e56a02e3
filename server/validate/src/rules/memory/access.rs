//! Loads, stores and copies.

use StorageClass as S;

use super::chains::reaches;
use super::contents::{self, contents};
use super::memory_operands::{Direction, operands};
use super::narrow::{bulk_move, granule};
use super::pointers::{accessed, origin};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Load], load),
    check(&[Op::Store], store),
    signature(&[Op::CopyMemory], SKIP, &[POINTER, POINTER]),
    signature(&[Op::CopyMemorySized], SKIP, &[POINTER, POINTER, INT]),
    check(&[Op::CopyMemory, Op::CopyMemorySized], copy),
    advice(
        &[Op::UntypedPrefetchKHR],
        SKIP,
        &[pointer_in(&[S::CrossWorkgroup], &ANY), INT, INT.constant().repeated()],
    ),
    advice(&[Op::MaskedGatherINTEL], ANY, &[ANY, SKIP, BOOL.lanes_of(RESULT), ANY]),
    advice(&[Op::MaskedScatterINTEL], SKIP, &[ANY, ANY, SKIP, BOOL.lanes_of(arg(0))]),
];

fn load<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let pointer = inst.arg(0)?;
    let result_arg = inst.type_arg()?;
    let ty = accessed(cx, pointer)?;
    let result = cx.result_type(inst)?;
    if ty.op() == Op::TypePointer && ty.pointee()? != result && !reaches(cx, pointer, result) {
        let held = ty.pointee()?;
        let needed = format!("{}, which {} points to", cx.show_type(held), cx.show_arg(pointer));
        return cx
            .wrong_type(result_arg, needed)
            .defined(pointer)
            .remedy(Remedy::ResultType(held.id()))
            .stop();
    }
    operands(cx, inst.arg(1), (pointer, ty), Direction::Read)?;
    if result.is_array() || result.is_struct() {
        let is_sized = cx.options.before_hlsl_legalization
            || !contents(cx, result).has(contents::RUNTIME_ARRAY);
        ensure!(
            cx,
            is_sized,
            code::RESULT_TYPE,
            result_arg,
            "{result} has a runtime array, so it cannot be loaded whole"
        );
        bulk_move(cx, result_arg, result)?;
    }
    match ty.storage()? {
        S::Output if cx.is_vulkan() => {
            let error = cx.stage_error(pointer, "reading an output", |stage| {
                stage != ExecutionModel::MeshEXT
            })?;
            error.vuid(standalone!("MeshEXT-07107")).stop()
        }
        _ if result.is_scalar() || result.is_vector() => Some(()),
        _ => super::heaps::loaded_descriptor(cx, pointer, result),
    }
}

fn store<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [pointer, object] = inst.args()?;
    let ty = accessed(cx, pointer)?;
    writable(cx, pointer, ty.storage()?)?;
    let value = cx.value(object)?;
    if value.is_void() {
        return cx.wrong_type(object, "a value that can be stored").stop();
    }
    if ty.op() == Op::TypePointer {
        let held = ty.pointee()?;
        if held != value && !reaches(cx, pointer, value) {
            stored_type(cx, (pointer, held), (object, value))?;
        }
    }
    operands(cx, inst.arg(2), (pointer, ty), Direction::Write)?;
    if value.is_array() || value.is_struct() {
        bulk_move(cx, object, value)?;
    }
    let is_handle = cx.is_vulkan()
        && !cx.options.before_hlsl_legalization
        && contents(cx, value).has(contents::HANDLE);
    ensure!(
        cx,
        !is_handle,
        code::READ_ONLY,
        object,
        vuid standalone!("OpTypeImage-06924"),
        "{} is {value}, but images, samplers and acceleration structures cannot be stored",
        cx.show_arg(object)
    );
    Some(())
}

/// Judges a store whose value is not of the type that its pointer points to.
#[cold]
fn stored_type<'a>(
    cx: &Cx<'a>,
    (pointer, held): (Arg<'a>, Ty<'a>),
    (object, value): (Arg<'a>, Ty<'a>),
) -> Option<()> {
    let mut severity = Severity::Error;
    if cx.options.relax_struct_store && held.is_struct() && value.is_struct() {
        // `spirv-val` does not compare members that are not structs.
        let weigh = |(one, other): (Ty<'a>, Ty<'a>)| {
            if one.is_struct() && other.is_struct() { Severity::Error } else { Severity::Warning }
        };
        let Some(worst) = held.differences(value, have_same_offsets).map(weigh).min() else {
            return Some(());
        };
        severity = worst;
    }
    let error = cx.wrong_type(object, cx.show_type(held)).severity(severity);
    error.related(pointer, format!("this points to {held}"));
    (severity == Severity::Warning).then_some(())
}

fn writable<'a>(cx: &Cx<'a>, pointer: Arg<'a>, class: StorageClass) -> Option<()> {
    match class {
        S::UniformConstant | S::Input | S::PushConstant | S::ShaderRecordBufferKHR => {
            let message =
                format!("{} points into `{class}`, which is read-only", cx.show_arg(pointer));
            cx.error(code::READ_ONLY, pointer, message).defined(pointer).stop()
        }
        S::HitAttributeKHR => {
            let writes =
                |stage| !matches!(stage, ExecutionModel::AnyHitKHR | ExecutionModel::ClosestHitKHR);
            let error = cx.stage_error(pointer, "writing a hit attribute", writes);
            error.map_or(Some(()), |error| error.vuid(standalone!("HitAttributeKHR-04703")).stop())
        }
        S::Uniform if cx.is_vulkan() => {
            let variable = origin(cx, pointer).filter(|def| def.op() == Op::Variable);
            let block = variable.and_then(|variable| {
                cx.decoration(cx.variable_type(variable)?.unarrayed()?.id(), Decoration::Block)
            });
            let Some(block) = block else { return Some(()) };
            let message = format!(
                "{} points into a uniform buffer, which is read-only",
                cx.show_arg(pointer)
            );
            let error =
                cx.error(code::READ_ONLY, pointer, message).vuid(standalone!("Uniform-06925"));
            error.related(block.arg, "`Block` in `Uniform` makes a uniform buffer").stop()
        }
        _ => Some(()),
    }
}

/// Whether two structs have as many members, at no different offsets, as `--relax-struct-store` asks.
fn have_same_offsets<'a>(one: Ty<'a>, other: Ty<'a>) -> bool {
    let offset = |all: Vec<Decorated<'a>>| {
        all.iter().find(|found| found.decoration == Decoration::Offset)?.word()
    };
    let offsets = |ty: Ty<'a>| ty.module.member_decorations(ty).into_iter().map(offset);
    let clash = |pair| matches!(pair, (Some(one), Some(other)) if one != other);
    one.is_struct()
        && other.is_struct()
        && one.count() == other.count()
        && !offsets(one).zip(offsets(other)).any(clash)
}

fn copy<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [target, source] = inst.args()?;
    let to = (target, cx.value(target)?);
    let from = (source, cx.value(source)?);
    if inst.op() == Op::CopyMemory {
        copied_type(cx, to, from)
    } else {
        copied_size(cx, inst.arg(2)?, [to.1, from.1])
    }?;
    let mut masks = inst.args_from(2).filter(|arg| arg.kind() == Kind::MemoryAccess);
    // `spirv-val` holds each mask to the storage classes of both pointers.
    let both_ends = |mask, direction| {
        [to, from].into_iter().try_for_each(|end| operands(cx, mask, end, direction))
    };
    match (masks.next(), masks.next()) {
        (first, Some(second)) => {
            if !cx.since(4) {
                let message = "a second set of memory operands needs SPIR-V 1.4";
                return cx.error(code::VERSION, second, message).by_version().stop();
            }
            both_ends(first, Direction::Write)?;
            both_ends(Some(second), Direction::Read)?;
        }
        (only, None) => both_ends(only, Direction::Both)?,
    }
    if let Some(ty) = to.1.pointee().filter(|_| inst.op() == Op::CopyMemory) {
        bulk_move(cx, target, ty)?;
    }
    cx.leniently(|| writable(cx, target, to.1.storage()?))
}

fn copied_type<'a>(
    cx: &Cx<'a>,
    (target, to): (Arg<'a>, Ty<'a>),
    (source, from): (Arg<'a>, Ty<'a>),
) -> Option<()> {
    if let Some((end, _)) = [(target, to), (source, from)]
        .into_iter()
        .find(|end| end.1.pointee().is_some_and(Ty::is_void))
    {
        return cx.wrong_type(end, "a pointer to something with a size").stop();
    }
    match (to.op(), from.op()) {
        (Op::TypePointer, Op::TypePointer) if to.pointee()? != from.pointee()? => {
            let held = to.pointee()?;
            cx.wrong_type(source, format!("a pointer to {}", cx.show_type(held)))
                .related(target, format!("this points to {held}"))
                .stop()
        }
        (Op::TypeUntypedPointerKHR, Op::TypeUntypedPointerKHR) => cx
            .wrong_type(source, "a typed pointer")
            .related(target, "this is untyped too")
            .help("`OpCopyMemorySized` takes two untyped pointers")
            .stop(),
        _ => Some(()),
    }
}

fn copied_size<'a>(cx: &Cx<'a>, size: Arg<'a>, ends: [Ty<'a>; 2]) -> Option<()> {
    let Some(bytes) = cx.constant(size.id()?).and_then(|value| value.integer()) else {
        return Some(());
    };
    ensure!(
        cx,
        bytes > 0,
        code::COPY_SIZE,
        size,
        "{} is {bytes}, but a constant size must be positive",
        cx.show_arg(size)
    );
    for class in ends.into_iter().filter_map(Ty::storage).filter(|_| cx.has(Capability::Shader)) {
        let granule = granule(cx, class);
        if bytes % i128::from(granule) != 0 {
            let message = format!(
                "{} is {bytes}, but `{class}` is accessed {granule} bytes at a time",
                cx.show_arg(size)
            );
            return cx
                .error(code::COPY_SIZE, size, message)
                .vuid("VUID-RuntimeSpirv-Size-11165")
                .help("the capabilities for 8- and 16-bit storage allow smaller steps")
                .stop();
        }
    }
    Some(())
}
