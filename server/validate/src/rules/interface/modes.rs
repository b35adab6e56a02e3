//! Execution modes: which stages may have each, which exclude each other, and which a stage must
//! have.

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExecutionMode as X, ExecutionModel as M};

use super::mode_ids;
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

/// A set of modes of which some stages have at most one.
struct Choice {
    stages: &'static [ExecutionModel],
    modes: &'static [ExecutionMode],
    is_required: bool,
}

const fn at_most_one(stages: &'static [M], modes: &'static [X]) -> Choice {
    Choice { stages, modes, is_required: false }
}

const fn exactly_one(stages: &'static [M], modes: &'static [X]) -> Choice {
    Choice { stages, modes, is_required: true }
}

#[rustfmt::skip]
const CHOICES: &[Choice] = &[
    exactly_one(&[M::Fragment], &[X::OriginUpperLeft, X::OriginLowerLeft]),
    at_most_one(&[M::Fragment], DEPTH_PROMISES),
    at_most_one(&[M::Fragment], FRONT_STENCIL),
    at_most_one(&[M::Fragment], BACK_STENCIL),
    at_most_one(&[M::Fragment], INTERLOCKS),
    at_most_one(TESSELLATION, SPACINGS),
    at_most_one(TESSELLATION, &[X::Triangles, X::Quads, X::Isolines]),
    at_most_one(TESSELLATION, &[X::VertexOrderCw, X::VertexOrderCcw]),
    exactly_one(&[M::Geometry], &[X::InputPoints, X::InputLines, X::InputLinesAdjacency,
        X::Triangles, X::InputTrianglesAdjacency]),
    exactly_one(&[M::Geometry], &[X::OutputPoints, X::OutputLineStrip, X::OutputTriangleStrip]),
    exactly_one(&[M::MeshEXT], &[X::OutputPoints, X::OutputLinesEXT, X::OutputTrianglesEXT]),
    exactly_one(&[M::MeshEXT], &[X::OutputVertices]),
    exactly_one(&[M::MeshEXT], &[X::OutputPrimitivesEXT]),
];

/// The modes that are set once for each value of their first parameter: a width or a type.
#[rustfmt::skip]
const KEYED: &[X] = &[
    X::DenormPreserve, X::DenormFlushToZero, X::SignedZeroInfNanPreserve, X::RoundingModeRTE,
    X::RoundingModeRTZ, X::RoundingModeRTPINTEL, X::RoundingModeRTNINTEL,
    X::FloatingPointModeALTINTEL, X::FloatingPointModeIEEEINTEL, X::FPFastMathDefault,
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
    let notes = cx.notes(target.required_id()?);
    let is_entry_point = notes.iter().any(|note| note.op() == Op::EntryPoint);
    if !is_entry_point && !has_broken_entry_point(cx) {
        let message = format!("{} is not an entry point, so it has no modes", cx.show_arg(target));
        return cx.error(code::EXECUTION_MODE, target, message).emit_and_stop();
    }
    mode_ids::parameters(cx, arg, mode)?;
    for note in notes.iter().filter(|note| note.op() == Op::EntryPoint) {
        let Some(entry) = EntryPoint::new(cx.module, note) else { continue };
        stage(cx, entry, arg, mode)?;
        vulkan_mode(cx, entry, arg, mode)?;
    }
    Ok(())
}

/// Whether an `OpEntryPoint` has an error of its own, so that it may be meant for any function.
fn has_broken_entry_point(cx: &Cx<'_>) -> bool {
    let names_function = |entry: &Inst| {
        let def = entry.arg(1).and_then(|arg| cx.def_of(arg));
        def.is_some_and(|def| def.op() == Op::Function)
    };
    !cx.all(Op::EntryPoint).iter().all(names_function) || has_unknown_opcode(cx)
}

/// The stages that may have a mode.
struct StageLimit {
    stages: &'static [ExecutionModel],
    vuid: &'static str,
    /// Whether `spirv-val` checks it.
    is_enforced: bool,
}

fn stage_limit(cx: &Cx<'_>, mode: ExecutionMode) -> Option<StageLimit> {
    for &(modes, stages) in STAGES {
        if modes.contains(&mode) {
            return Some(StageLimit { stages, vuid: "", is_enforced: true });
        }
    }
    for &(modes, stages, vuid) in FURTHER_STAGES {
        if modes.contains(&mode) {
            let is_enforced = cx.is_vulkan() && !vuid.is_empty();
            return Some(StageLimit { stages, vuid, is_enforced });
        }
    }
    None
}

fn stage<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, arg: Arg<'a>, mode: ExecutionMode) -> Checked {
    let Some(limit) = stage_limit(cx, mode) else { return Ok(()) };
    if limit.stages.contains(&entry.model) {
        return Ok(());
    }
    let message = format!(
        "`{mode}` is only for {}, but \"{}\" is `{}`",
        either(limit.stages),
        entry.name,
        entry.model
    );
    let model = entry.inst.required(0)?;
    cx.error(code::EXECUTION_MODE, arg, message)
        .related(model, "its stage")
        .vuid(limit.vuid)
        .tolerated_if(!limit.is_enforced, departures::MODE_STAGES)
        .emit_and_stop()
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
    let error = match mode {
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
            let count = arg.required_next()?;
            if count.word() != Some(0) {
                return Ok(());
            }
            let vuid = if mode == ExecutionMode::OutputVertices {
                standalone!("MeshEXT-07330")
            } else {
                standalone!("MeshEXT-07331")
            };
            refuse(count, "must be at least 1 in a mesh shader").vuid(vuid)
        }
        ExecutionMode::TileShadingRateQCOM => {
            let has_several_bits =
                |rate: &Arg<'_>| rate.word().is_some_and(|it| it.count_ones() > 1);
            let Some(rate) = arg.following().take(2).find(has_several_bits) else { return Ok(()) };
            refuse(rate, "needs powers of two for x and y")
        }
        _ => return Ok(()),
    };
    error.emit_and_stop()
}

fn repeated<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut seen = FxHashMap::default();
    for (arg, mode) in cx.entry_point(inst)?.modes() {
        let key = if KEYED.contains(&mode) { arg.following().next() } else { None };
        let key_value = key.map(|key| (key.id(), key.word()));
        let Some(first) = seen.insert((mode, key_value), arg) else { continue };
        let message = match key {
            Some(key) => format!("`{mode}` is already set for {}", cx.show_arg(key)),
            None => format!("`{mode}` is already set"),
        };
        cx.error(code::EXECUTION_MODE, arg, message).related(first, "here").emit();
    }
    Ok(())
}

fn choices<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for choice in CHOICES.iter().filter(|choice| choice.stages.contains(&entry.model)) {
        let mut chosen = entry.modes().filter(|(_, mode)| choice.modes.contains(mode));
        let Some((first_arg, first)) = chosen.next() else {
            if choice.is_required && !may_be_misspelt(cx, entry) {
                report_missing_choice(cx, entry, choice.modes).keep_going();
            }
            continue;
        };
        if let Some((arg, second)) = chosen.find(|&(_, mode)| mode != first) {
            let message = format!("\"{}\" cannot have both `{first}` and `{second}`", entry.name);
            cx.error(code::EXECUTION_MODE, arg, message)
                .related(first_arg, "the other mode")
                .related(inst, "the entry point")
                .emit();
        }
    }
    Ok(())
}

fn report_missing_choice(cx: &Cx<'_>, entry: EntryPoint<'_>, modes: &[ExecutionMode]) -> Checked {
    // Several choices may be missing, so their errors stand on different operands.
    let [model, function, name] = entry.inst.required_args()?;
    let place = match modes {
        [_] => name,
        _ if modes.contains(&ExecutionMode::OutputPoints) => function,
        _ => model,
    };
    let message =
        format!("a `{}` entry point needs the execution mode {}", entry.model, either(modes));
    cx.error(code::MISSING_MODE, place, message).emit_and_stop()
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
    let size = entry.mode(ExecutionMode::LocalSize).or(entry.mode(ExecutionMode::LocalSizeId));
    let Some(size) = size else { return Ok(()) };
    let message = "`TileShadingRateQCOM` already decides the size of the workgroup";
    cx.error(code::EXECUTION_MODE, size, message)
        .related(rate, "it is set here")
        .related(inst, "the entry point")
        .vuid(standalone!("TileShadingRateQCOM-10692"))
        .emit_and_stop()
}
