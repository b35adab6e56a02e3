//! Execution and memory scopes, and barriers.

use ExecutionModel as M;

use super::semantics::semantics;
use super::storage::RAY_STAGES;
use crate::rules::prelude::*;

const NAMED: Pattern = opaque(Op::TypeNamedBarrier);

pub(super) const RULES: &[Rule] = &[
    check(
        &[Op::ControlBarrier, Op::ControlBarrierArriveINTEL, Op::ControlBarrierWaitINTEL],
        control_barrier,
    ),
    check(&[Op::MemoryBarrier, Op::MemoryNamedBarrier], memory_barrier),
    signature(&[Op::NamedBarrierInitialize], NAMED, &[INT32]),
    signature(&[Op::MemoryNamedBarrier], SKIP, &[NAMED]),
];

/// The stages that have workgroups.
const GROUPED: &[ExecutionModel] =
    &[M::GLCompute, M::TessellationControl, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT];

/// The value of a scope or of memory semantics, if it is fixed. The outer `None` is for a fault.
pub(super) fn word_of<'a>(cx: &Cx<'a>, arg: Arg<'_>) -> Option<Option<u32>> {
    const FIXED: &str = "only a kernel can choose scopes and semantics as it runs";
    cx.expect(arg, &INT32)?;
    let def = cx.def_of(arg)?;
    if matches!(def.op(), Op::Constant | Op::ConstantNull) {
        return Some(Some(cx.int(arg.id()?)?.try_into().ok()?));
    }
    let may_specialize =
        cx.has(Capability::CooperativeMatrixNV) || arg.inst().op() == Op::TypeCooperativeMatrixKHR;
    match (cx.has(Capability::Shader), may_specialize) {
        (true, false) => cx.wrong_kind(arg, "an `OpConstant`").help(FIXED).stop(),
        (true, true) if !def.is_constant() => cx.wrong_kind(arg, "a constant").help(FIXED).stop(),
        _ => Some(None),
    }
}

/// Checks a scope of any kind, and gives its value if that is fixed. The outer `None` is for a fault.
pub(crate) fn scope(cx: &Cx<'_>, arg: Arg<'_>) -> Option<Option<Scope>> {
    let Some(word) = word_of(cx, arg)? else { return Some(None) };
    if cx.grammar().kind(Kind::Scope).valued(word).is_none() {
        let error = cx.error(
            code::SCOPE,
            arg,
            format!("{} is {word}, which is no scope", cx.show_arg(arg)),
        );
        return error.defined(arg).help("`Device` is 1, `Workgroup` 2 and `Subgroup` 3").stop();
    }
    Some(Some(Scope(word)))
}

#[cold]
fn refuse(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    found: Scope,
    vuid: &'static str,
    why: impl std::fmt::Display,
) -> Option<()> {
    let message = format!("{} is the scope `{found}`, but {why}", cx.show_arg(arg));
    cx.error(code::SCOPE, arg, message).vuid(vuid).defined(arg).stop()
}

fn limit(
    cx: &Cx<'_>,
    arg: Arg<'_>,
    what: &str,
    vuid: &'static str,
    allowed: impl Fn(ExecutionModel) -> bool,
) -> Option<()> {
    cx.stage_error(arg, what, allowed).map_or(Some(()), |error| error.vuid(vuid).stop())
}

/// Checks the scope of the invocations that execute an instruction together.
pub(crate) fn execution_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Option<()> {
    let Some(found) = scope(cx, arg)?.filter(|&found| found != Scope::Subgroup) else {
        return Some(());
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
        let is_split = matches!(op, Op::ControlBarrierArriveINTEL | Op::ControlBarrierWaitINTEL);
        let vuid = if is_split {
            standalone!("OpControlBarrierArriveEXT-13553")
        } else {
            standalone!("None-04636")
        };
        return refuse(cx, arg, found, vuid, "execution is in `Workgroup` (2) or `Subgroup` (3)");
    }
    if !cx.is_vulkan() {
        return Some(());
    }
    if op == Op::ControlBarrier {
        let allowed =
            |stage| GROUPED.contains(&stage) || matches!(stage, M::CallableKHR | M::Kernel);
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
pub(crate) fn memory_scope(cx: &Cx<'_>, arg: Arg<'_>) -> Option<()> {
    let Some(found) = scope(cx, arg)? else { return Some(()) };
    match found {
        Scope::QueueFamily => {
            cx.require(&[Capability::VulkanMemoryModel], arg, "the scope `QueueFamily`")
        }
        Scope::Device if cx.has(Capability::VulkanMemoryModel) => cx.require(
            &[Capability::VulkanMemoryModelDeviceScope],
            arg,
            "the scope `Device` in the Vulkan memory model",
        ),
        _ if !cx.is_vulkan() => Some(()),
        Scope::CrossDevice => refuse(
            cx,
            arg,
            found,
            standalone!("None-04638"),
            "the widest in Vulkan is `Device` (1)",
        ),
        Scope::Subgroup if cx.target.env.api_version == Version(1, 0) => {
            let any = [Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
            let error = cx.lacks(&any, arg, "the memory scope `Subgroup`");
            error.map_or(Some(()), |error| error.vuid(standalone!("SubgroupVoteKHR-07951")).stop())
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
                stage != M::TessellationControl || cx.features.memory != Some(MemoryModel::GLSL450)
            };
            limit(
                cx,
                arg,
                "the memory scope `Workgroup` of the `GLSL450` model",
                standalone!("ExecutionModel-07320"),
                allowed,
            )
        }
        _ => Some(()),
    }
}

fn control_barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [execution, memory, ordering] = inst.args()?;
    execution_scope(cx, execution);
    memory_scope(cx, memory);
    semantics(cx, ordering, memory);
    if inst.op() != Op::ControlBarrier {
        let error = cx.stage_error(inst, "a split barrier", |stage| {
            matches!(stage, M::GLCompute | M::Kernel)
        })?;
        return error.vuid(standalone!("SplitBarrierEXT-13552")).stop();
    }
    let allowed = |stage| {
        cx.since(3)
            || matches!(
                stage,
                M::TessellationControl | M::GLCompute | M::Kernel | M::TaskNV | M::MeshNV
            )
    };
    cx.stage_error(inst, "before SPIR-V 1.3, a control barrier", allowed)?.by_version().stop()
}

fn memory_barrier<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let memory = inst.arg(usize::from(inst.op() == Op::MemoryNamedBarrier))?;
    memory_scope(cx, memory);
    semantics(cx, memory.following().next()?, memory)
}
