//! The combinations and the values of execution modes that `spirv-val` does not judge.

use spvasm_grammar::{ExecutionMode as X, ExecutionModel as M};

use super::modes::may_be_misspelt;
use super::workgroup_size::size_ids;
use crate::rules::prelude::*;

/// The instructions after which an invocation may be in another subgroup.
#[rustfmt::skip]
const REPACKING: &[Op] = &[
    Op::TraceRayKHR, Op::TraceRayMotionNV, Op::ExecuteCallableKHR, Op::ReportIntersectionKHR,
    Op::ReorderThreadWithHintNV, Op::ReorderThreadWithHitObjectNV, Op::ReorderThreadWithHintEXT,
    Op::ReorderThreadWithHitObjectEXT,
];

pub(super) const RULES: &[Rule] = &[check(&[Op::EntryPoint], modes), check(REPACKING, repacking)];

const UNIVERSAL: &str = "SPIR-V, Universal Validation Rules";

/// A set of modes of which an entry point has at most one.
struct Exclusive {
    modes: &'static [X],
    /// Whether that holds for each width by itself.
    is_by_width: bool,
    section: &'static str,
}

const EXCLUSIVE: &[Exclusive] = &[
    Exclusive {
        modes: &[X::DenormPreserve, X::DenormFlushToZero],
        is_by_width: true,
        section: UNIVERSAL,
    },
    Exclusive {
        modes: &[
            X::RoundingModeRTE,
            X::RoundingModeRTZ,
            X::RoundingModeRTPINTEL,
            X::RoundingModeRTNINTEL,
        ],
        is_by_width: true,
        section: UNIVERSAL,
    },
    Exclusive {
        modes: &[X::LocalSize, X::LocalSizeId, X::LocalSizeHint, X::LocalSizeHintId],
        is_by_width: false,
        section: UNIVERSAL,
    },
    Exclusive {
        modes: &[X::DerivativeGroupQuadsKHR, X::DerivativeGroupLinearKHR],
        is_by_width: false,
        section: "SPV_KHR_compute_shader_derivatives",
    },
];

#[rustfmt::skip]
const BY_WIDTH: &[X] = &[
    X::DenormPreserve, X::DenormFlushToZero, X::SignedZeroInfNanPreserve, X::RoundingModeRTE,
    X::RoundingModeRTZ,
];

fn modes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    for set in EXCLUSIVE {
        exclusive(cx, entry, set).keep_going();
    }
    for (arg, mode) in entry.modes() {
        value(cx, entry, arg, mode).keep_going();
        other_modes(cx, entry, arg, mode).keep_going();
    }
    if cx.is_vulkan() {
        geometry_counts(cx, entry).keep_going();
        stage_capability(cx, entry).keep_going();
    }
    Ok(())
}

fn exclusive<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, set: &Exclusive) -> Checked {
    let chosen = || entry.modes().filter(|(_, mode)| set.modes.contains(mode));
    let width = |arg: Arg<'_>| arg.following().next().and_then(Arg::word);
    for (arg, mode) in chosen() {
        let earlier = chosen().take_while(|&(other_arg, _)| other_arg != arg);
        let mut rivals = earlier.filter(|&(_, other)| other != mode);
        let rival =
            rivals.find(|&(other_arg, _)| !set.is_by_width || width(other_arg) == width(arg));
        let Some((other_arg, other)) = rival else { continue };
        let scope = if set.is_by_width { " for one width" } else { "" };
        let message = format!("\"{}\" cannot have both `{other}` and `{mode}`{scope}", entry.name);
        return cx
            .warning(code::MODE_CONFLICT, arg, message)
            .section(set.section)
            .related(other_arg, "the other mode")
            .emit_and_stop();
    }
    Ok(())
}

fn value<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, arg: Arg<'a>, mode: X) -> Checked {
    let parameter = arg.required_next()?;
    let number = cx.number(parameter).or_unknown()?;
    let warn = |needed: &str| {
        cx.warning(code::MODE_VALUE, parameter, format!("`{mode}` needs {needed}, not {number}"))
    };
    let vuid_number = match (mode, entry.model) {
        (X::OutputVertices, M::TessellationControl | M::TessellationEvaluation) => Some("00713"),
        (X::OutputVertices, M::Geometry) => Some("00714"),
        (X::Invocations, M::Geometry) => Some("00715"),
        _ => None,
    };
    if let Some(vuid_number) = vuid_number
        && number == 0
        && cx.is_vulkan()
    {
        return warn("at least 1").vuid(stage_vuid(vuid_number)).emit_and_stop();
    }
    let needed = match mode {
        X::SubgroupSize | X::SubgroupsPerWorkgroup | X::SubgroupsPerWorkgroupId if number == 0 => {
            "at least 1"
        }
        X::VecTypeHint if number & 0xffff > 6 => "a data type from 0 to 6 in its low 16 bits",
        X::VecTypeHint if !matches!(number >> 16, 0..=4 | 8 | 16) => {
            "the size of a vector in its high 16 bits"
        }
        _ if BY_WIDTH.contains(&mode) && !matches!(number, 16 | 32 | 64) => {
            "a float's width: 16, 32 or 64"
        }
        _ => return Ok(()),
    };
    warn(needed).section("SPIR-V, Execution Mode").emit_and_stop()
}

/// What a mode needs beside it, or cannot have beside it.
fn other_modes<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, arg: Arg<'a>, mode: X) -> Checked {
    let warn = |fault: &str| cx.warning(code::MODE_CONFLICT, arg, format!("`{mode}` {fault}"));
    let tests_early = || {
        entry.mode(X::EarlyFragmentTests).or(entry.mode(X::EarlyAndLateFragmentTestsAMD)).is_some()
    };
    let processes_vertices = matches!(
        entry.model,
        M::Vertex | M::TessellationControl | M::TessellationEvaluation | M::Geometry
    );
    match mode {
        X::PostDepthCoverage if !tests_early() && !may_be_misspelt(cx, entry) => {
            warn("needs `EarlyFragmentTests` too")
                .section("SPV_KHR_post_depth_coverage")
                .emit_and_stop()
        }
        X::Xfb if !processes_vertices => {
            let fault =
                format!("captures vertices, which the `{}` stage does not hand on", entry.model);
            warn(&fault).section("SPIR-V, Decoration").emit_and_stop()
        }
        X::TileShadingRateQCOM if cx.is_vulkan() => {
            let size = size_ids(cx)
                .filter_map(|id| cx.def(id))
                .find(|def| def.is_constant())
                .or_missing()?;
            warn("decides the workgroup's size, so `WorkgroupSize` cannot be a constant")
                .vuid("VUID-WorkgroupSize-TileShadingRateQCOM-10635")
                .declared(size)
                .emit_and_stop()
        }
        _ => Ok(()),
    }
}

fn geometry_counts<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>) -> Checked {
    if entry.model != M::Geometry || may_be_misspelt(cx, entry) {
        return Ok(());
    }
    let needed = [(X::OutputVertices, "00714"), (X::Invocations, "00715")];
    for (mode, number) in needed {
        if entry.mode(mode).is_some() {
            continue;
        }
        let message = format!("a `Geometry` entry point needs the execution mode `{mode}`");
        cx.warning(code::MODE_VALUE, entry.inst.required(2)?, message)
            .vuid(stage_vuid(number))
            .emit();
    }
    Ok(())
}

fn stage_vuid(number: &str) -> String {
    format!("VUID-VkPipelineShaderStageCreateInfo-stage-{number}")
}

/// Two capabilities are for modules of some stages only.
fn stage_capability<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>) -> Checked {
    let can_enqueue = matches!(entry.model, M::GLCompute | M::MeshEXT);
    let (capability, vuid) = if cx.has(Capability::ShaderEnqueueAMDX) && !can_enqueue {
        (Capability::ShaderEnqueueAMDX, "VUID-RuntimeSpirv-ShaderEnqueueAMDX-09191")
    } else if cx.has(Capability::GraphARM) {
        (Capability::GraphARM, "VUID-RuntimeSpirv-GraphARM-09922")
    } else {
        return Ok(());
    };
    let message = format!(
        "a module with the capability `{capability}` cannot make a `{}` shader",
        entry.model
    );
    cx.warning(code::STAGE_CAPABILITY, entry.inst.required(0)?, message).vuid(vuid).emit_and_stop()
}

/// `spirv-val` refuses this. It is a warning so that a file which has passed goes on passing.
fn repacking<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mode =
        cx.reaching().find_map(|entry| entry.mode(X::MaximallyReconvergesKHR)).or_missing()?;
    let message =
        format!("`{}` repacks invocations, which `MaximallyReconvergesKHR` forbids", inst.name());
    cx.warning(code::MODE_CONFLICT, inst, message)
        .vuid("VUID-RuntimeSpirv-MaximallyReconvergesKHR-09565")
        .related(mode, "the mode")
        .emit_and_stop()
}
