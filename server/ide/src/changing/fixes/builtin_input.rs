//! Moves a `BuiltIn` variable to `Input`, with the pointers that are derived from it.

use rustc_hash::FxHashSet;
use spvasm_grammar::Op;
use spvasm_semantics::{Inst, Ty};
use spvasm_validate::Remedy;

use super::Site;

fn retype(site: &mut Site<'_>, inst: &Inst) -> Option<()> {
    let pointee = site.module.spell(site.module.result_type(inst).and_then(Ty::pointee)?.id());
    let slot = site.writer.slot_for(inst);
    let pointer = site.writer.pointer(&slot, "Input", &pointee);
    site.writer.replace(inst.type_arg()?, pointer);
    Some(())
}

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let variable = site.inst;
    if site.remedy() != Some(&Remedy::Input)
        || variable.op() != Op::Variable
        || module.function_at(variable.key()).is_some()
    {
        return None;
    }
    let class = variable.arg(0)?;
    let id = variable.result()?;
    retype(site, variable)?;
    site.writer.replace(class, "Input");
    // An input cannot be written or initialized, and a pointer that goes elsewhere keeps its old type there.
    let mut pointers = FxHashSet::from_iter([id]);
    let mut is_only_read = variable.arg(1).is_none();
    for inst in module.functions().iter().flat_map(|function| function.code(module.db())) {
        let Some((arg, _)) = inst.uses().find(|(_, id)| pointers.contains(id)) else { continue };
        if inst.op() == Op::CopyObject || inst.name().ends_with("AccessChain") {
            retype(site, inst)?;
            pointers.extend(inst.result());
        } else {
            is_only_read &=
                inst.op() == Op::Load || inst.op() == Op::CopyMemory && arg.position() == Some(1);
        }
    }
    site.offer(format!("Move `{}` to `Input`", site.module.spell(id)), is_only_read)
}

#[test]
fn derived_pointers_and_the_interface_follow() {
    let before = ";! target opencl2.2
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main \"main\"
OpDecorate %id BuiltIn GlobalInvocationId
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%v3uint = OpTypeVector %uint 3
%zero = OpConstant %uint 0
%whole = OpTypePointer UniformConstant %v3uint
%part = OpTypePointer UniformConstant %uint
%id = OpVariable %whole UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%p = OpAccessChain %part %id %zero
%x = OpLoad %uint %p
OpReturn
OpFunctionEnd
";
    let declared = "%_ptr_Input_v3uint = OpTypePointer Input %v3uint\n%id = OpVariable %_ptr_Input_v3uint Input\n\
                    %_ptr_Input_uint = OpTypePointer Input %uint";
    let after = before
        .replace("%id = OpVariable %whole UniformConstant", declared)
        .replace("Chain %part", "Chain %_ptr_Input_uint");
    assert_eq!(super::testing::mended(before), after.replace("\"main\"", "\"main\" %id"));
}

#[test]
fn a_variable_that_is_written_is_only_offered() {
    let declared = "%ptr = OpTypePointer Private %uint\n%index = OpVariable %ptr Pri$0vate";
    let text = crate::testing::shader(declared, "OpStore %index %uint_1");
    let text = text.replace("%void = ", "OpDecorate %index BuiltIn LocalInvocationIndex\n%void = ");
    assert_eq!(
        super::testing::offered(&format!(";! target vulkan1.1\n{text}"))[0].0,
        "Move `%index` to `Input`?"
    );
}
