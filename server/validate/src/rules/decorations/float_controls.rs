//! The modes and decorations that control rounding and fast math.

use rustc_hash::FxHashMap;

use super::wording::wrong_target;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExecutionModeId], fast_math_default),
    check(&[Op::EntryPoint], excluded_modes),
    Rule::Module(excluded_decorations),
    Rule::Module(rounded_values),
];

fn transform_needs(cx: &Cx<'_>, code: Code, arg: Arg<'_>, flags: FPFastMathMode) -> Checked {
    let has_both =
        flags.has(FPFastMathMode::AllowContract) && flags.has(FPFastMathMode::AllowReassoc);
    if flags.has(FPFastMathMode::AllowTransform) && !has_both {
        let message = "`AllowTransform` needs `AllowContract` and `AllowReassoc` with it";
        return cx.error(code, arg, message).emit_and_stop();
    }
    Ok(())
}

/// The rule of the decoration `FPFastMathMode`.
pub(super) fn fast_math<'a>(cx: &Cx<'a>, _: &'a Inst, found: Decorated<'a>) -> Checked {
    let arg = found.parameter().or_missing()?;
    transform_needs(cx, code::DECORATION_VALUE, arg, arg.get().or_missing()?)
}

fn fast_math_default<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, mode, ty, arg] = inst.required_args()?;
    if mode.get() != Some(ExecutionMode::FPFastMathDefault) {
        return Ok(());
    }
    if !cx.named_type(ty)?.is_float() {
        return cx.wrong_type(ty, "a floating-point scalar type").emit_and_stop();
    }
    cx.expect(arg, &INT32)?;
    let Some(bits) = cx.int_at(arg) else {
        return cx.wrong_kind(arg, "a constant that cannot be specialized").emit_and_stop();
    };

    let flags = FPFastMathMode(bits as u32);
    let highest_flag = u64::from(FPFastMathMode::AllowTransform.0);
    let up_to_highest = 2 * highest_flag - 1;
    let unknown = bits & !up_to_highest;
    if unknown != 0 {
        let message =
            format!("{} sets {unknown:#x}, which are not fast-math flags", cx.show_arg(arg));
        return cx.error(code::EXECUTION_MODE, arg, message).emit_and_stop();
    }
    if flags.has(FPFastMathMode::Fast) {
        let message = format!(
            "{} sets `Fast`, which `FPFastMathDefault` replaces with finer flags",
            cx.show_arg(arg)
        );
        return cx.error(code::EXECUTION_MODE, arg, message).emit_and_stop();
    }
    transform_needs(cx, code::EXECUTION_MODE, arg, flags)
}

fn excluded_modes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let Some(default) = entry.mode(ExecutionMode::FPFastMathDefault) else { return Ok(()) };
    for (arg, mode) in entry.modes() {
        if matches!(mode, ExecutionMode::ContractionOff | ExecutionMode::SignedZeroInfNanPreserve) {
            let message =
                format!("\"{}\" cannot have both `FPFastMathDefault` and `{mode}`", entry.name);
            let error = cx.error(code::EXECUTION_MODE, arg, message);
            return error.related(default, "the other mode").emit_and_stop();
        }
    }
    Ok(())
}

/// The ids that some instructions decorate directly, each with its decoration.
fn targets<'a>(decorating: impl Iterator<Item = &'a Inst>) -> FxHashMap<Id, Decorated<'a>> {
    let mut targets = FxHashMap::default();
    for inst in decorating {
        if let Some(id) = inst.arg(0).and_then(Arg::id)
            && let Some(found) = Decorated::of(inst)
        {
            targets.insert(id, found);
        }
    }
    targets
}

/// The mode `FPFastMathDefault` of an entry point that reaches an instruction.
fn reaching_default<'a>(cx: &Cx<'a>, inst: &Inst) -> Option<Arg<'a>> {
    let mut entries = cx.function_at(inst.key())?.entry_points(cx.db());
    entries.find_map(|entry| entry.mode(ExecutionMode::FPFastMathDefault))
}

/// `FPFastMathDefault` excludes `NoContraction` and `FPFastMathMode Fast` from what its entry point
/// reaches. Only a module that has both the mode and such a decoration is searched.
fn excluded_decorations(cx: &Cx<'_>) -> Checked {
    if !cx.entry_points().any(|entry| entry.mode(ExecutionMode::FPFastMathDefault).is_some()) {
        return Ok(());
    }
    let is_fast = |inst: &&Inst| {
        inst.find::<FPFastMathMode>().is_some_and(|(_, flags)| flags.has(FPFastMathMode::Fast))
    };
    let fast = cx.decorating(Decoration::FPFastMathMode).iter().filter(is_fast);
    let mut decorated = targets(cx.decorating(Decoration::NoContraction).iter().chain(fast));
    let users = cx.mentioning(decorated.keys().copied());
    for inst in users.into_iter().filter(|inst| inst.op() != Op::Function) {
        for id in inst.operands().filter_map(Arg::id) {
            let Some(&found) = decorated.get(&id) else { continue };
            let Some(mode) = reaching_default(cx, inst) else { continue };
            let what = if found.decoration == Decoration::NoContraction {
                "NoContraction"
            } else {
                "FPFastMathMode Fast"
            };
            let message = format!(
                "{} has `{what}`, but an entry point with `FPFastMathDefault` reaches it",
                cx.show(id)
            );
            cx.error(code::DECORATION_CONFLICT, found.arg, message)
                .related(inst, "here")
                .related(mode, "the mode")
                .emit();
            decorated.remove(&id);
        }
    }
    Ok(())
}

const HALF_STORAGE: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
];

/// The rule of the decoration `FPRoundingMode`.
pub(super) fn rounding<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let refuse = |needed: &str| wrong_target(cx, target, found, needed).emit_and_stop();
    if cx.has(Capability::Shader) && target.op() != Op::FConvert {
        return refuse("an `OpFConvert` in a shader");
    }
    let converts = matches!(
        target.op(),
        Op::FConvert | Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF
    );
    let is_division_or_root = target.op() == Op::FDiv || target.name() == "sqrt";
    let may_round = converts || (is_division_or_root && cx.has(Capability::RoundedDivideSqrtINTEL));
    if cx.has(Capability::Kernel) && !may_round {
        return refuse("a conversion to or from a float");
    }
    let arg = found.parameter().or_missing()?;
    if !cx.is_vulkan() {
        return Ok(());
    }
    let mode = found.get().or_missing()?;
    if !matches!(mode, FPRoundingMode::RTE | FPRoundingMode::RTZ) {
        let message = format!("rounding is `RTE` or `RTZ`, not `{mode}`");
        return cx
            .error(code::DECORATION_VALUE, arg, message)
            .vuid(standalone!("FPRoundingMode-04675"))
            .related(target, "the conversion")
            .emit_and_stop();
    }
    match cx.capability_error(HALF_STORAGE, arg, "a rounding mode") {
        Some(error) => error.by_target().emit_and_stop(),
        None => Ok(()),
    }
}

#[rustfmt::skip]
const ROUNDED_STORES: &[StorageClass] = &[
    StorageClass::StorageBuffer, StorageClass::PhysicalStorageBuffer, StorageClass::Uniform,
    StorageClass::PushConstant, StorageClass::Input, StorageClass::Output,
];

/// Whether a store writes 16-bit floats to memory that takes rounded values. So does one whose
/// pointer is poisoned.
fn may_store_rounded(cx: &Cx<'_>, store: &Inst) -> bool {
    const HALVES: Pattern = FLOAT.bits(&[16]).or_vector();
    let Ok(pointer) = store.required(0).and_then(|arg| cx.type_of_value(arg)) else { return true };
    let is_half = pointer.pointee().is_some_and(|ty| cx.matches(store, &HALVES, ty));
    is_half && pointer.storage().is_some_and(|class| ROUNDED_STORES.contains(&class))
}

/// A shader rounds only on the way to 16-bit storage. Only one that has the decoration is searched.
fn rounded_values(cx: &Cx<'_>) -> Checked {
    if !cx.has(Capability::Shader) {
        return Ok(());
    }
    let mut rounded = targets(cx.decorating(Decoration::FPRoundingMode).iter());
    rounded.retain(|&id, _| cx.def(id).is_some_and(|def| def.op() == Op::FConvert));
    let users = cx.mentioning(rounded.keys().copied());
    for inst in users.into_iter().filter(|inst| inst.is_whole()) {
        let Some((arg, id)) = inst.uses().find(|(_, id)| rounded.contains_key(id)) else {
            continue;
        };
        let is_note = inst.row().is_some_and(|row| matches!(row.class, "Debug" | "Annotation"))
            || cx.is_non_semantic(inst);
        if is_note || inst.op() == Op::FConvert {
            continue;
        }
        let is_stored = inst.op() == Op::Store && arg.position() == Some(1);
        if !is_stored || !may_store_rounded(cx, inst) {
            let message = format!(
                "{} has a rounding mode, so a shader can only store it as 16-bit floats in a \
                 buffer or an output",
                cx.show(id)
            );
            cx.error(code::DECORATION_TARGET, arg, message)
                .defined(arg)
                .related(rounded[&id].arg, "the decoration")
                .emit();
        }
    }
    Ok(())
}
