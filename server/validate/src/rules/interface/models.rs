//! The addressing model and the memory model.

use super::has_unknown_opcode;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::MemoryModel, Op::SamplerImageAddressingModeNV], only_one),
    check(&[Op::MemoryModel], models),
    check(&[Op::SamplerImageAddressingModeNV], handle_width),
    Rule::Module(declared),
];

fn only_one<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let first = cx.all(inst.op()).first().filter(|&first| first != inst)?;
    let message = format!("a module has only one `{}`", inst.name());
    cx.error(code::MODULE_MODEL, inst, message).related(first, "the first").stop()
}

fn models<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use AddressingModel as A;
    let (addressing_arg, addressing) = inst.find::<A>()?;
    let (memory_arg, memory) = inst.find::<MemoryModel>()?;
    if cx.has(Capability::VulkanMemoryModel) && memory != MemoryModel::Vulkan {
        let message = format!(
            "the capability `VulkanMemoryModel` needs the memory model `Vulkan`, not `{memory}`"
        );
        cx.error(code::MODULE_MODEL, memory_arg, message).remedy(Remedy::Replace("Vulkan".into()));
    }
    let allowed = match cx.target.env.api {
        Api::Vulkan => [A::Logical, A::PhysicalStorageBuffer64],
        Api::OpenCl | Api::OpenClEmbedded => [A::Physical32, A::Physical64],
        _ => return Some(()),
    };
    if !allowed.contains(&addressing) {
        let message =
            format!("the addressing model is `{addressing}`, but must be {}", either(allowed));
        cx.error(code::MODULE_MODEL, addressing_arg, message)
            .by_target()
            .vuid("VUID-StandaloneSpirv-None-04635");
    }
    if cx.target.is_opencl() && memory != MemoryModel::OpenCL {
        let message = format!("the memory model is `{memory}`, but must be `OpenCL`");
        cx.error(code::MODULE_MODEL, memory_arg, message)
            .by_target()
            .remedy(Remedy::Replace("OpenCL".into()));
    }
    Some(())
}

fn handle_width<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let arg = inst.arg(0)?;
    let bits = inst.arg(0)?.word()?;
    ensure!(
        cx,
        matches!(bits, 32 | 64),
        code::MODULE_MODEL,
        arg,
        "a handle has 32 or 64 bits, not {bits}"
    );
    Some(())
}

fn declared(cx: &Cx<'_>) -> Option<()> {
    let Some(model) = cx.all(Op::MemoryModel).first() else {
        // It belongs before the first instruction that is not a capability, an extension or an import.
        let is_early =
            |inst: &&Inst| matches!(inst.op(), Op::Capability | Op::Extension | Op::ExtInstImport);
        let place = cx.code().find(|inst| !is_early(inst)).or_else(|| cx.code().next_back());
        let error = cx.error(
            code::MODULE_MODEL,
            place.filter(|_| !has_unknown_opcode(cx))?,
            "the module has no `OpMemoryModel`",
        );
        let usual =
            if cx.has(Capability::Kernel) { "Physical64 OpenCL" } else { "Logical GLSL450" };
        return error
            .help(format!(
                "write `OpMemoryModel {usual}` after the capabilities, extensions and imports"
            ))
            .stop();
    };
    let is_lacking = cx.has(Capability::BindlessTextureNV)
        && cx.all(Op::SamplerImageAddressingModeNV).is_empty();
    ensure!(
        cx,
        !is_lacking || has_unknown_opcode(cx),
        code::MODULE_MODEL,
        model,
        "with the capability `BindlessTextureNV`, an `OpSamplerImageAddressingModeNV` must follow this"
    );
    Some(())
}
