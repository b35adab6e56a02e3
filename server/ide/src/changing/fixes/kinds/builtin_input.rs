//! Moves a `BuiltIn` variable to `Input`, with the pointers that are derived from it.

use rustc_hash::FxHashSet;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module};

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let variable = site.inst;
    if variable.op() != Op::Variable || module.function_at(variable.key()).is_some() {
        return None;
    }
    let uses = Uses::of(module, variable);
    for pointer in uses.pointers {
        let pointee = module.result_type(pointer)?.pointee()?;
        let slot = site.writer.declaration_slot(pointer);
        let input_type = site.writer.pointer_type(&slot, "Input", &module.spell(pointee.id()));
        site.writer.replace(pointer.type_arg()?, input_type);
    }
    site.writer.replace(variable.arg(0)?, "Input");

    // An input cannot be written or initialized, and a pointer that is passed on keeps its old
    // type.
    let has_initializer = variable.arg(1).is_some();
    let is_safe = uses.only_read && !has_initializer;
    let title = format!("Move `{}` to `Input`", module.spell(variable.result()?));
    Some(vec![site.fix(title, is_safe)])
}

/// What a module's functions do with a variable.
struct Uses<'a> {
    /// The variable, and the access chains and copies of it.
    pointers: Vec<&'a Inst>,
    only_read: bool,
}

impl<'a> Uses<'a> {
    fn of(module: Module<'a>, variable: &'a Inst) -> Self {
        let mut uses = Uses { pointers: vec![variable], only_read: true };
        let mut ids = FxHashSet::from_iter(variable.result());
        for inst in module.functions().iter().flat_map(|function| function.code(module.db())) {
            let Some((arg, _)) = inst.uses().find(|(_, id)| ids.contains(id)) else { continue };
            if inst.op() == Op::CopyObject || inst.name().ends_with("AccessChain") {
                uses.pointers.push(inst);
                ids.extend(inst.result());
            } else if !is_read(arg) {
                uses.only_read = false;
            }
        }
        uses
    }
}

fn is_read(pointer: Arg<'_>) -> bool {
    match pointer.inst().op() {
        Op::Load => true,
        Op::CopyMemory => pointer.position() == Some(1),
        _ => false,
    }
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
    let declared = "%_ptr_Input_v3uint = OpTypePointer Input %v3uint\n%id = OpVariable \
        %_ptr_Input_v3uint Input\n%_ptr_Input_uint = OpTypePointer Input %uint";
    let after = before
        .replace("%id = OpVariable %whole UniformConstant", declared)
        .replace("Chain %part", "Chain %_ptr_Input_uint");
    assert_eq!(
        crate::changing::fixes::testing::mended(before),
        after.replace("\"main\"", "\"main\" %id")
    );
}

#[test]
fn a_variable_that_is_written_is_only_offered() {
    let declared = "%ptr = OpTypePointer Private %uint\n%index = OpVariable %ptr Pri$0vate";
    let text = crate::testing::shader(declared, "OpStore %index %uint_1");
    let text = text.replace("%void = ", "OpDecorate %index BuiltIn LocalInvocationIndex\n%void = ");
    assert_eq!(
        crate::changing::fixes::testing::offered(&format!(";! target vulkan1.1\n{text}"))[0].title,
        "Move `%index` to `Input`?"
    );
}
