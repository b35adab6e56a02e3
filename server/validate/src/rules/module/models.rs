//! The addressing model and the memory model.

use super::syntax::has_unknown_opcode;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::MemoryModel, Op::SamplerImageAddressingModeNV], only_one),
    check(&[Op::MemoryModel], models),
    check(&[Op::SamplerImageAddressingModeNV], handle_width),
    Rule::Module(declared),
];

fn only_one<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let first = cx.all(inst.op()).first().or_missing()?;
    if first == inst {
        return Ok(());
    }
    let message = format!("a module has only one `{}`", inst.name());
    cx.error(code::MODULE_MODEL, inst, message).related(first, "the first").emit_and_stop()
}

fn models<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (addressing_arg, addressing) = inst.enumerant::<AddressingModel>()?;
    let (memory_arg, memory) = inst.enumerant::<MemoryModel>()?;
    if cx.has(Capability::VulkanMemoryModel) && memory != MemoryModel::Vulkan {
        let message = format!(
            "the capability `VulkanMemoryModel` needs the memory model `Vulkan`, not `{memory}`"
        );
        cx.error(code::MODULE_MODEL, memory_arg, message)
            .remedy(Remedy::Replace("Vulkan".into()))
            .emit();
    }
    let allowed = match cx.target.env.api {
        Api::Vulkan => [AddressingModel::Logical, AddressingModel::PhysicalStorageBuffer64],
        Api::OpenCl | Api::OpenClEmbedded => {
            [AddressingModel::Physical32, AddressingModel::Physical64]
        }
        _ => return Ok(()),
    };
    if !allowed.contains(&addressing) {
        let message =
            format!("the addressing model is `{addressing}`, but must be {}", either(allowed));
        cx.error(code::MODULE_MODEL, addressing_arg, message)
            .by_target()
            .vuid(standalone!("None-04635"))
            .emit();
    }
    if cx.target.is_opencl() && memory != MemoryModel::OpenCL {
        let message = format!("the memory model is `{memory}`, but must be `OpenCL`");
        cx.error(code::MODULE_MODEL, memory_arg, message)
            .by_target()
            .remedy(Remedy::Replace("OpenCL".into()))
            .emit();
    }
    Ok(())
}

fn handle_width<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let bits = arg.required_word()?;
    if !matches!(bits, 32 | 64) {
        let message = format!("a handle has 32 or 64 bits, not {bits}");
        return cx.error(code::MODULE_MODEL, arg, message).emit_and_stop();
    }
    Ok(())
}

fn report_missing_model(cx: &Cx<'_>) -> Checked {
    if has_unknown_opcode(cx) {
        return Err(Stop::Poisoned);
    }
    let precedes_model =
        |inst: &Inst| matches!(inst.op(), Op::Capability | Op::Extension | Op::ExtInstImport);
    let next = cx.code().find(|inst| !precedes_model(inst));
    let place = next.or_else(|| cx.code().next_back()).or_missing()?;
    let usual = if cx.has(Capability::Kernel) { "Physical64 OpenCL" } else { "Logical GLSL450" };
    let help =
        format!("write `OpMemoryModel {usual}` after the capabilities, extensions and imports");
    cx.error(code::MODULE_MODEL, place, "the module has no `OpMemoryModel`")
        .help(help)
        .emit_and_stop()
}

fn declared(cx: &Cx<'_>) -> Checked {
    let Some(model) = cx.all(Op::MemoryModel).first() else { return report_missing_model(cx) };
    let is_lacking = cx.has(Capability::BindlessTextureNV)
        && cx.all(Op::SamplerImageAddressingModeNV).is_empty();
    if is_lacking && !has_unknown_opcode(cx) {
        let message = "with the capability `BindlessTextureNV`, an \
            `OpSamplerImageAddressingModeNV` must follow this";
        return cx.error(code::MODULE_MODEL, model, message).emit_and_stop();
    }
    Ok(())
}
