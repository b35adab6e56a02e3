//! Execution and memory scopes.

use crate::rules::interface::stage_sets::RAY_STAGES;
use crate::rules::prelude::*;

/// The stages that have workgroups.
const GROUPED: &[ExecutionModel] = &[
    ExecutionModel::GLCompute,
    ExecutionModel::TessellationControl,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
    ExecutionModel::TaskEXT,
    ExecutionModel::MeshEXT,
];

/// The value of a scope or of memory semantics, if it is fixed. The outer `None` is for a fault.
pub(super) fn word_of<'a>(cx: &Cx<'a>, arg: Arg<'_>) -> Checked<Option<u32>> {
    const FIXED: &str = "only a kernel can choose scopes and semantics as it runs";
    cx.expect(arg, &INT32)?;
    let def = cx.definition(arg)?;
    if matches!(def.op(), Op::Constant | Op::ConstantNull) {
        return Ok(Some(cx.fixed_int(arg)?.try_into().ok().or_missing()?));
    }
    let may_specialize =
        cx.has(Capability::CooperativeMatrixNV) || arg.inst().op() == Op::TypeCooperativeMatrixKHR;
    match (cx.has(Capability::Shader), may_specialize) {
        (true, false) => cx.wrong_kind(arg, "an `OpConstant`").help(FIXED).emit_and_stop(),
        (true, true) if !def.is_constant() => {
            cx.wrong_kind(arg, "a constant").help(FIXED).emit_and_stop()
        }
        _ => Ok(None),
    }
}

/// Checks a scope of any kind, and gives its value if that is fixed. The outer `None` is for a
/// fault.
pub(crate) fn scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked<Option<Scope>> {
    let Some(word) = word_of(cx, arg)? else { return Ok(None) };
    if cx.grammar().kind(Kind::Scope).valued(word).is_none() {
        let error = cx.error(
            code::SCOPE,
            arg,
            format!("{} is {word}, which is no scope", cx.show_arg(arg)),
        );
        return error
            .defined(arg)
            .help("`Device` is 1, `Workgroup` 2 and `Subgroup` 3")
            .emit_and_stop();
    }
    Ok(Some(Scope(word)))
}

#[cold]
fn refuse(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    found: Scope,
    vuid: &'static str,
    why: impl std::fmt::Display,
) -> Checked {
    let message = format!("{} is the scope `{found}`, but {why}", cx.show_arg(arg));
    cx.error(code::SCOPE, arg, message).vuid(vuid).defined(arg).emit_and_stop()
}

fn limit(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    what: &str,
    vuid: &'static str,
    allowed: impl Fn(ExecutionModel) -> bool,
) -> Checked {
    cx.stage_error(arg, what, allowed).map_or(Ok(()), |error| error.vuid(vuid).emit_and_stop())
}

/// Checks the scope of the invocations that execute an instruction together.
pub(crate) fn execution_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked {
    let Some(found) = scope(cx, arg)?.filter(|&found| found != Scope::Subgroup) else {
        return Ok(());
    };
    let op = arg.inst().op();
    let is_non_uniform = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
        || op == Op::GroupNonUniformRotateKHR;
    if is_non_uniform {
        let is_vulkan = cx.is_vulkan() && cx.target.env.api_version > Version(1, 0);
        if is_vulkan || op != Op::GroupNonUniformRotateKHR {
            return refuse(
                cx,
                arg,
                found,
                standalone!("None-04642"),
                format_args!("`{op}` runs in `Subgroup` (3)"),
            );
        }
    }
    if found != Scope::Workgroup && (cx.is_vulkan() || is_non_uniform) {
        let is_split = matches!(op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
        let vuid = if is_split {
            standalone!("OpControlBarrierArriveEXT-13553")
        } else {
            standalone!("None-04636")
        };
        return refuse(cx, arg, found, vuid, "execution is in `Workgroup` (2) or `Subgroup` (3)");
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    if op == Op::ControlBarrier {
        let allowed = |stage| {
            GROUPED.contains(&stage)
                || matches!(stage, ExecutionModel::CallableKHR | ExecutionModel::Kernel)
        };
        limit(
            cx,
            arg,
            "a barrier for a whole workgroup",
            standalone!("OpControlBarrier-04682"),
            allowed,
        )?;
    }
    limit(cx, arg, "the execution scope `Workgroup`", standalone!("None-04637"), |stage| {
        GROUPED.contains(&stage)
    })
}

/// Checks the scope of the invocations that an access or a barrier orders memory for.
pub(crate) fn memory_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked {
    let Some(found) = scope(cx, arg)? else { return Ok(()) };
    match found {
        Scope::QueueFamily => {
            cx.require(&[Capability::VulkanMemoryModel], arg, "the scope `QueueFamily`")
        }
        Scope::Device if cx.has(Capability::VulkanMemoryModel) => cx.require(
            &[Capability::VulkanMemoryModelDeviceScope],
            arg,
            "the scope `Device` in the Vulkan memory model",
        ),
        _ if !cx.is_vulkan() => Ok(()),
        Scope::CrossDevice => refuse(
            cx,
            arg,
            found,
            standalone!("None-04638"),
            "the widest in Vulkan is `Device` (1)",
        ),
        Scope::Subgroup if cx.target.env.api_version == Version(1, 0) => {
            let any = [Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
            let error = cx.capability_error(&any, arg, "the memory scope `Subgroup`");
            match error {
                Some(error) => error.vuid(standalone!("SubgroupVoteKHR-07951")).emit_and_stop(),
                None => Ok(()),
            }
        }
        Scope::ShaderCallKHR => {
            limit(cx, arg, "the memory scope `ShaderCallKHR`", standalone!("None-04640"), |stage| {
                RAY_STAGES.contains(&stage)
            })
        }
        Scope::Workgroup => {
            limit(cx, arg, "the memory scope `Workgroup`", standalone!("None-07321"), |stage| {
                GROUPED.contains(&stage)
            })?;
            let allowed = |stage| {
                stage != ExecutionModel::TessellationControl
                    || cx.features.memory != Some(MemoryModel::GLSL450)
            };
            limit(
                cx,
                arg,
                "the memory scope `Workgroup` of the `GLSL450` model",
                standalone!("ExecutionModel-07320"),
                allowed,
            )
        }
        _ => Ok(()),
    }
}
