//! The extensions of SPIR-V that no Vulkan device takes.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Extension], extension)];

/// Extensions that are newer than this list may well be Vulkan's, so it names those that are not.
const FOREIGN: &[&str] = &[
    "SPV_EXT_arithmetic_fence",
    "SPV_EXT_optnone",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_shader_atomic_counter_ops",
    "SPV_KHR_uniform_group_instructions",
    "SPV_NV_bindless_texture",
];
/// These vendors' extensions are for kernels, except [`OF_VULKAN`].
const KERNEL_VENDORS: &[&str] = &["SPV_INTEL_", "SPV_ALTERA_"];
const OF_VULKAN: &str = "SPV_INTEL_shader_integer_functions2";

fn extension<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let name = arg.string().or_missing()?;
    let is_for_kernels =
        KERNEL_VENDORS.iter().any(|start| name.starts_with(start)) && name != OF_VULKAN;
    let is_foreign = is_for_kernels || FOREIGN.contains(&name);
    if !cx.is_vulkan() || !is_foreign {
        return Ok(());
    }
    cx.warning(code::FOREIGN_EXTENSION, arg, format!("Vulkan does not take `{name}`"))
        .vuid("VUID-VkShaderModuleCreateInfo-pCode-08741")
        .emit_and_stop()
}
