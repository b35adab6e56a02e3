//! Execution modes: which stages may have each, which exclude each other, and which a stage must
//! have.

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExecutionMode as X, ExecutionModel as M};

use super::stage_sets::{TESSELLATION, WORKGROUP_STAGES};
use crate::rules::module::syntax::{has_broken_note, has_unknown_opcode};
use crate::rules::prelude::*;

const SETTERS: &[Op] = &[Op::ExecutionMode, Op::ExecutionModeId];

pub(super) const RULES: &[Rule] = &[
    check(SETTERS, setting),
    check(&[Op::EntryPoint], repeated),
    check(&[Op::EntryPoint], choices),
    check(&[Op::EntryPoint], tile_shading),
];

const MESH: &[ExecutionModel] = &[ExecutionModel::MeshEXT, ExecutionModel::MeshNV];
const SPACINGS: &[ExecutionMode] = &[
    ExecutionMode::SpacingEqual,
    ExecutionMode::SpacingFractionalEven,
    ExecutionMode::SpacingFractionalOdd,
];
const DEPTH_PROMISES: &[ExecutionMode] =
    &[ExecutionMode::DepthGreater, ExecutionMode::DepthLess, ExecutionMode::DepthUnchanged];
const FRONT_STENCIL: &[ExecutionMode] = &[
    ExecutionMode::StencilRefUnchangedFrontAMD,
    ExecutionMode::StencilRefGreaterFrontAMD,
    ExecutionMode::StencilRefLessFrontAMD,
];
const BACK_STENCIL: &[ExecutionMode] = &[
    ExecutionMode::StencilRefUnchangedBackAMD,
    ExecutionMode::StencilRefGreaterBackAMD,
    ExecutionMode::StencilRefLessBackAMD,
];

#[rustfmt::skip]
pub(super) const INTERLOCKS: &[X] = &[
    X::PixelInterlockOrderedEXT, X::PixelInterlockUnorderedEXT, X::SampleInterlockOrderedEXT,
    X::SampleInterlockUnorderedEXT, X::ShadingRateInterlockOrderedEXT,
    X::ShadingRateInterlockUnorderedEXT,
];

/// The modes that are only for some stages.
#[rustfmt::skip]
const STAGES: &[(&[X], &[M])] = &[
    (&[X::Invocations, X::InputPoints, X::InputLines, X::InputLinesAdjacency,
        X::InputTrianglesAdjacency], &[M::Geometry]),
    (&[X::OutputLineStrip, X::OutputTriangleStrip], &[M::Geometry]),
    (&[X::OutputPoints], &[M::Geometry, M::MeshEXT, M::MeshNV]),
    (&[X::Triangles], &[M::Geometry, M::TessellationControl, M::TessellationEvaluation]),
    (&[X::OutputVertices], &[M::Geometry, M::TessellationControl, M::TessellationEvaluation,
        M::MeshEXT, M::MeshNV]),
    (&[X::OutputLinesEXT, X::OutputTrianglesEXT, X::OutputPrimitivesEXT], MESH),
    (&[X::VertexOrderCw, X::VertexOrderCcw, X::PointMode, X::Quads, X::Isolines], TESSELLATION),
    (SPACINGS, TESSELLATION),
    (&[X::PixelCenterInteger, X::OriginUpperLeft, X::OriginLowerLeft, X::EarlyFragmentTests],
        &[M::Fragment]),
    (&[X::DepthReplacing, X::PostDepthCoverage, X::StencilRefReplacingEXT], &[M::Fragment]),
    (&[X::EarlyAndLateFragmentTestsAMD, X::RequireFullQuadsKHR,
        X::NonCoherentColorAttachmentReadEXT], &[M::Fragment]),
    (&[X::NonCoherentDepthAttachmentReadEXT, X::NonCoherentStencilAttachmentReadEXT],
        &[M::Fragment]),
    (DEPTH_PROMISES, &[M::Fragment]),
    (FRONT_STENCIL, &[M::Fragment]),
    (BACK_STENCIL, &[M::Fragment]),
    (INTERLOCKS, &[M::Fragment]),
    (&[X::QuadDerivativesKHR], &[M::Fragment, M::GLCompute]),
    (&[X::LocalSize, X::LocalSizeId], &[M::GLCompute, M::Kernel, M::TaskEXT, M::MeshEXT, M::TaskNV,
        M::MeshNV]),
    (&[X::LocalSizeHint, X::LocalSizeHintId, X::VecTypeHint, X::ContractionOff], &[M::Kernel]),
];

/// Limits of the specifications that `spirv-val` leaves unchecked, or checks only for Vulkan where
/// there is a VUID.
#[rustfmt::skip]
const FURTHER_STAGES: &[(&[X], &[M], &str)] = &[
    (&[X::NonCoherentTileAttachmentReadQCOM], &[M::Fragment], standalone!("Execution-10687")),
    (&[X::TileShadingRateQCOM], &[M::GLCompute], standalone!("Execution-10688")),
    (&[X::DerivativeGroupQuadsKHR, X::DerivativeGroupLinearKHR], WORKGROUP_STAGES, ""),
    (&[X::Initializer, X::Finalizer, X::SubgroupsPerWorkgroup, X::SubgroupsPerWorkgroupId],
        &[M::Kernel], ""),
    (&[X::CoalescingAMDX, X::IsApiEntryAMDX, X::MaxNodeRecursionAMDX, X::ShaderIndexAMDX],
        &[M::GLCompute, M::MeshEXT], ""),
    (&[X::StaticNumWorkgroupsAMDX, X::MaxNumWorkgroupsAMDX, X::SharesInputWithAMDX],
        &[M::GLCompute, M::MeshEXT], ""),
];

/// Sets of modes of which some stages have at most one, and whether they must have one.
#[rustfmt::skip]
const CHOICES: &[(&[M], &[X], bool)] = &[
    (&[M::Fragment], &[X::OriginUpperLeft, X::OriginLowerLeft], true),
    (&[M::Fragment], DEPTH_PROMISES, false),
    (&[M::Fragment], FRONT_STENCIL, false),
    (&[M::Fragment], BACK_STENCIL, false),
    (&[M::Fragment], INTERLOCKS, false),
    (TESSELLATION, SPACINGS, false),
    (TESSELLATION, &[X::Triangles, X::Quads, X::Isolines], false),
    (TESSELLATION, &[X::VertexOrderCw, X::VertexOrderCcw], false),
    (&[M::Geometry], &[X::InputPoints, X::InputLines, X::InputLinesAdjacency, X::Triangles,
        X::InputTrianglesAdjacency], true),
    (&[M::Geometry], &[X::OutputPoints, X::OutputLineStrip, X::OutputTriangleStrip], true),
    (&[M::MeshEXT], &[X::OutputPoints, X::OutputLinesEXT, X::OutputTrianglesEXT], true),
    (&[M::MeshEXT], &[X::OutputVertices], true),
    (&[M::MeshEXT], &[X::OutputPrimitivesEXT], true),
];

/// The modes that are set once for each value of their first parameter: a width or a type.
#[rustfmt::skip]
const KEYED: &[X] = &[
    X::DenormPreserve, X::DenormFlushToZero, X::SignedZeroInfNanPreserve, X::RoundingModeRTE,
    X::RoundingModeRTZ,
    X::RoundingModeRTPINTEL, X::RoundingModeRTNINTEL, X::FloatingPointModeALTINTEL,
    X::FloatingPointModeIEEEINTEL,
    X::FPFastMathDefault,
];

/// The first parameter of an entry point's mode, such as the count of `OutputVertices`.
pub(super) fn mode_value(entry: EntryPoint<'_>, mode: ExecutionMode) -> Option<u32> {
    entry.mode(mode)?.following().next()?.word()
}

/// Whether a mode that an entry point seems to lack may only be misspelt.
pub(super) fn may_be_misspelt(cx: &Cx<'_>, entry: EntryPoint<'_>) -> bool {
    let is_function = cx.def(entry.function).is_some_and(|def| def.op() == Op::Function);
    !is_function || has_broken_note(cx, entry.function) || has_unknown_opcode(cx)
}

fn setting<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let target = inst.required(0)?;
    let (arg, mode) = inst.enumerant::<ExecutionMode>()?;
    let notes = cx.notes(target.required_id()?).iter().filter(|note| note.op() == Op::EntryPoint);
    if notes.clone().next().is_none() {
        // The `OpEntryPoint` that is at fault has its own error.
        let is_sound = |entry: &Inst| {
            entry.arg(1).and_then(|arg| cx.def_of(arg)).is_some_and(|def| def.op() == Op::Function)
        };
        let is_excused = !cx.all(Op::EntryPoint).iter().all(is_sound) || has_unknown_opcode(cx);
        if !is_excused {
            let message =
                format!("{} is not an entry point, so it has no modes", cx.show_arg(target));
            return cx.error(code::EXECUTION_MODE, target, message).emit_and_stop();
        }
    }
    let takes_ids = arg.following().any(|parameter| parameter.id().is_some());
    if takes_ids != (inst.op() == Op::ExecutionModeId) {
        let (takes, right) =
            if takes_ids { ("ids", Op::ExecutionModeId) } else { ("no ids", Op::ExecutionMode) };
        let error = cx.error(
            code::EXECUTION_MODE,
            inst,
            format!("`{mode}` takes {takes}, so it is set by `{right}`"),
        );
        let report = || error.remedy(Remedy::Replace(right.to_string())).emit_and_stop();
        if mode == ExecutionMode::OpacityMicromapIdKHR {
            return cx.leniently(departures::OPACITY_MODE_OPCODE, report);
        }
        return report();
    }
    if takes_ids && mode != ExecutionMode::FPFastMathDefault {
        let is_string =
            |def: &Inst| matches!(def.op(), Op::ConstantStringAMDX | Op::SpecConstantStringAMDX);
        for parameter in
            arg.following().filter(|&parameter| !cx.def_of(parameter).is_some_and(is_string))
        {
            if !cx.definition(parameter)?.is_constant() {
                return cx.wrong_kind(parameter, "a constant").emit_and_stop();
            }
            if mode == ExecutionMode::OpacityMicromapIdKHR {
                cx.expect(parameter, &BOOL)?;
            } else if mode != ExecutionMode::IsApiEntryAMDX {
                cx.leniently(departures::MODE_ID_TYPES, || cx.expect(parameter, &INT)).keep_going();
            }
        }
    }
    for entry in notes.filter_map(|note| EntryPoint::new(cx.module, note)) {
        stage(cx, entry, arg, mode)?;
        vulkan_mode(cx, entry, arg, mode)?;
    }
    Ok(())
}

fn stage<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, arg: Arg<'a>, mode: ExecutionMode) -> Checked {
    let strict = STAGES.iter().map(|&(modes, stages)| (modes, stages, "", true));
    let further = FURTHER_STAGES
        .iter()
        .map(|&(modes, stages, vuid)| (modes, stages, vuid, cx.is_vulkan() && !vuid.is_empty()));
    let Some((_, stages, vuid, is_error)) =
        strict.chain(further).find(|(modes, ..)| modes.contains(&mode))
    else {
        return Ok(());
    };
    if stages.contains(&entry.model) {
        return Ok(());
    }
    let message = format!(
        "`{mode}` is only for {}, but \"{}\" is `{}`",
        either(stages),
        entry.name,
        entry.model
    );
    let error = cx
        .error(code::EXECUTION_MODE, arg, message)
        .related(entry.inst.required(0)?, "its stage")
        .vuid(vuid);
    error.tolerated_if(!is_error, departures::MODE_STAGES).emit_and_stop()
}

fn vulkan_mode<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    arg: Arg<'a>,
    mode: ExecutionMode,
) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let refuse = |place: Arg<'_>, fault: &str| {
        cx.error(code::EXECUTION_MODE, place, format!("`{mode}` {fault}")).by_target()
    };
    match mode {
        ExecutionMode::OriginLowerLeft => {
            refuse(arg, "is not allowed: the origin is the upper left")
                .vuid(standalone!("OriginLowerLeft-04653"))
                .remedy(Remedy::Replace("OriginUpperLeft".into()))
        }
        ExecutionMode::PixelCenterInteger => {
            refuse(arg, "is not allowed: pixel centres are at half-integer coordinates")
                .vuid(standalone!("PixelCenterInteger-04654"))
        }
        ExecutionMode::LocalSizeId
            if cx.target.env.api_version < Version(1, 3) && !cx.options.allow_localsizeid =>
        {
            refuse(arg, "needs Vulkan 1.3")
                .help("if the device has the `maintenance4` feature, pass `--allow-localsizeid`")
        }
        ExecutionMode::OutputVertices | ExecutionMode::OutputPrimitivesEXT
            if entry.model == ExecutionModel::MeshEXT =>
        {
            let count = arg.following().next().filter(|count| count.word() == Some(0));
            let Some(count) = count else { return Ok(()) };
            let number = if mode == ExecutionMode::OutputVertices { "07330" } else { "07331" };
            refuse(count, "must be at least 1 in a mesh shader")
                .vuid(format!("VUID-StandaloneSpirv-MeshEXT-{number}"))
        }
        ExecutionMode::TileShadingRateQCOM => {
            let rate = arg
                .following()
                .take(2)
                .find(|rate| rate.word().is_some_and(|rate| rate.count_ones() > 1));
            let Some(rate) = rate else { return Ok(()) };
            refuse(rate, "needs powers of two for x and y")
        }
        _ => return Ok(()),
    }
    .emit_and_stop()
}

fn repeated<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut seen = FxHashMap::default();
    for (arg, mode) in cx.entry_point(inst)?.modes() {
        let key = if KEYED.contains(&mode) { arg.following().next() } else { None };
        if let Some(first) = seen.insert((mode, key.map(|key| (key.id(), key.word()))), arg) {
            let key = key.map_or(String::new(), |key| format!(" for {}", cx.show_arg(key)));
            cx.error(code::EXECUTION_MODE, arg, format!("`{mode}` is already set{key}"))
                .related(first, "here")
                .emit();
        }
    }
    Ok(())
}

fn choices<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for &(_, modes, is_required) in
        CHOICES.iter().filter(|(stages, ..)| stages.contains(&entry.model))
    {
        let mut chosen = entry.modes().filter(|(_, mode)| modes.contains(mode));
        match chosen.next() {
            Some((first_arg, first)) => {
                let Some((arg, second)) = chosen.find(|&(_, mode)| mode != first) else { continue };
                let message =
                    format!("\"{}\" cannot have both `{first}` and `{second}`", entry.name);
                cx.error(code::EXECUTION_MODE, arg, message)
                    .related(first_arg, "the other mode")
                    .related(inst, "the entry point")
                    .emit();
            }
            None if is_required && !may_be_misspelt(cx, entry) => {
                // An error for each token: several modes may be missing.
                let position = match modes {
                    [_] => 2,
                    _ if modes.contains(&ExecutionMode::OutputPoints) => 1,
                    _ => 0,
                };
                let place = inst.required(position)?;
                let message = format!(
                    "a `{}` entry point needs the execution mode {}",
                    entry.model,
                    either(modes)
                );
                cx.error(code::MISSING_MODE, place, message).emit();
            }
            None => {}
        }
    }
    Ok(())
}

fn tile_shading<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() || !cx.has(Capability::TileShadingQCOM) {
        return Ok(());
    }
    let entry = cx.entry_point(inst)?;
    if !matches!(entry.model, ExecutionModel::Fragment | ExecutionModel::GLCompute) {
        let message = format!(
            "a module with the capability `TileShadingQCOM` cannot have a `{}` entry point",
            entry.model
        );
        return cx
            .error(code::WRONG_STAGE, inst.required(0)?, message)
            .vuid(standalone!("TileShadingQCOM-10686"))
            .emit_and_stop();
    }
    let Some(rate) = entry.mode(ExecutionMode::TileShadingRateQCOM) else { return Ok(()) };
    let size = entry
        .mode(ExecutionMode::LocalSize)
        .or(entry.mode(ExecutionMode::LocalSizeId))
        .or_missing()?;
    let error = cx.error(
        code::EXECUTION_MODE,
        size,
        "`TileShadingRateQCOM` already decides the size of the workgroup",
    );
    let error = error.related(rate, "it is set here").related(inst, "the entry point");
    error.vuid(standalone!("TileShadingRateQCOM-10692")).emit_and_stop()
}
