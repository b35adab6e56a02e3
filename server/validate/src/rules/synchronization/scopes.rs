//! Execution and memory scopes.

use crate::rules::interface::stage_sets::RAY_STAGES;
use crate::rules::prelude::*;

fn has_workgroups(stage: ExecutionModel) -> bool {
    matches!(
        stage,
        ExecutionModel::GLCompute
            | ExecutionModel::TessellationControl
            | ExecutionModel::TaskNV
            | ExecutionModel::MeshNV
            | ExecutionModel::TaskEXT
            | ExecutionModel::MeshEXT
    )
}

/// Checks the operand of a scope or of memory semantics, and gives its value if that is fixed.
pub(super) fn word_of<'a>(cx: &Cx<'a>, arg: Arg<'_>) -> Checked<Option<u32>> {
    const FIXED: &str = "only a kernel can choose scopes and semantics as it runs";
    cx.expect(arg, &INT32)?;
    let def = cx.definition(arg)?;
    if matches!(def.op(), Op::Constant | Op::ConstantNull) {
        let word = u32::try_from(cx.fixed_int(arg)?).ok().or_missing()?;
        return Ok(Some(word));
    }
    if !cx.has(Capability::Shader) {
        return Ok(None);
    }
    let may_specialize =
        cx.has(Capability::CooperativeMatrixNV) || arg.inst().op() == Op::TypeCooperativeMatrixKHR;
    if may_specialize && def.is_constant() {
        return Ok(None);
    }
    let needed = if may_specialize { "a constant" } else { "an `OpConstant`" };
    cx.wrong_kind(arg, needed).help(FIXED).emit_and_stop()
}

/// Checks a scope of any kind, and gives its value if that is fixed.
pub(crate) fn scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked<Option<Scope>> {
    let Some(word) = word_of(cx, arg)? else { return Ok(None) };
    if cx.grammar().kind(Kind::Scope).valued(word).is_none() {
        let message = format!("{} is {word}, which is no scope", cx.show_arg(arg));
        return cx
            .error(code::SCOPE, arg, message)
            .defined(arg)
            .help("`Device` is 1, `Workgroup` 2 and `Subgroup` 3")
            .emit_and_stop();
    }
    Ok(Some(Scope(word)))
}

/// Reports a wrong scope. `why` follows "but".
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

/// Limits `what`, a phrase, to the stages that `allowed` accepts.
fn limit(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    what: &str,
    vuid: &'static str,
    allowed: impl Fn(ExecutionModel) -> bool,
) -> Checked {
    match cx.stage_error(arg, what, allowed) {
        Some(error) => error.vuid(vuid).emit_and_stop(),
        None => Ok(()),
    }
}

/// Checks the scope of the invocations that execute an instruction together.
pub(crate) fn execution_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked {
    let Some(found) = scope(cx, arg)? else { return Ok(()) };
    if found == Scope::Subgroup {
        return Ok(());
    }
    let op = arg.inst().op();
    let is_non_uniform = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
        || op == Op::GroupNonUniformRotateKHR;
    if is_non_uniform {
        let is_after_vulkan_1_0 = cx.is_vulkan() && cx.target.env.api_version > Version(1, 0);
        if is_after_vulkan_1_0 || op != Op::GroupNonUniformRotateKHR {
            let why = format_args!("`{op}` runs in `Subgroup` (3)");
            return refuse(cx, arg, found, standalone!("None-04642"), why);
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
            has_workgroups(stage)
                || matches!(stage, ExecutionModel::CallableKHR | ExecutionModel::Kernel)
        };
        let what = "a barrier for a whole workgroup";
        limit(cx, arg, what, standalone!("OpControlBarrier-04682"), allowed)?;
    }
    limit(cx, arg, "the execution scope `Workgroup`", standalone!("None-04637"), has_workgroups)
}

/// Checks the scope of the invocations that an access or a barrier orders memory for.
pub(crate) fn memory_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Checked {
    let Some(found) = scope(cx, arg)? else { return Ok(()) };
    match found {
        Scope::QueueFamily => {
            cx.require(&[Capability::VulkanMemoryModel], arg, "the scope `QueueFamily`")
        }
        Scope::Device if cx.has(Capability::VulkanMemoryModel) => {
            let what = "the scope `Device` in the Vulkan memory model";
            cx.require(&[Capability::VulkanMemoryModelDeviceScope], arg, what)
        }
        _ if cx.is_vulkan() => vulkan_memory_scope(cx, arg, found),
        _ => Ok(()),
    }
}

fn vulkan_memory_scope(cx: &Cx<'_>, arg: Arg<'_>, found: Scope) -> Checked {
    match found {
        Scope::CrossDevice => {
            let why = "the widest in Vulkan is `Device` (1)";
            refuse(cx, arg, found, standalone!("None-04638"), why)
        }
        Scope::Subgroup if cx.target.env.api_version == Version(1, 0) => {
            let any = [Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
            match cx.capability_error(&any, arg, "the memory scope `Subgroup`") {
                Some(error) => error.vuid(standalone!("SubgroupVoteKHR-07951")).emit_and_stop(),
                None => Ok(()),
            }
        }
        Scope::ShaderCallKHR => {
            let what = "the memory scope `ShaderCallKHR`";
            limit(cx, arg, what, standalone!("None-04640"), |stage| RAY_STAGES.contains(&stage))
        }
        Scope::Workgroup => {
            let what = "the memory scope `Workgroup`";
            limit(cx, arg, what, standalone!("None-07321"), has_workgroups)?;
            if cx.features.memory != Some(MemoryModel::GLSL450) {
                return Ok(());
            }
            let what = "the memory scope `Workgroup` of the `GLSL450` model";
            let allowed = |stage| stage != ExecutionModel::TessellationControl;
            limit(cx, arg, what, standalone!("ExecutionModel-07320"), allowed)
        }
        _ => Ok(()),
    }
}
