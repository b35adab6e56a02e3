//! The snippets for a whole module and for a buffer.

use spvasm_grammar::{Capability, Decoration, Kind, Op, StorageClass, Version};
use spvasm_semantics::writer::has_arguments;
use spvasm_semantics::{Module, Section};
use spvasm_validate::takes_capability;

use super::surroundings::Surroundings;
use crate::support::needs::{enable, missing};
use crate::typing::completion::completer::Completer;
use crate::typing::cursor::Cursor;

const SHADER_HEAD: &str = "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\" %global_id
OpExecutionMode %main LocalSize ${1:64} ${2:1} ${3:1}";

const KERNEL_32_HEAD: &str = "OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main \"main\" %global_id";

const KERNEL_64_HEAD: &str = "OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main \"main\" %global_id";

pub(super) fn compute_module(completer: &mut Completer<'_>) -> Option<String> {
    let Surroundings { above: None, below: None } = Surroundings::of(&completer.cursor) else {
        return None;
    };
    let module = completer.cursor.module;
    let (head, int, bits) = if !module.target().is_opencl() {
        (SHADER_HEAD, "uint", 32)
    } else if takes_capability(module, Capability::Int64) {
        (KERNEL_64_HEAD, "ulong", 64)
    } else {
        (KERNEL_32_HEAD, "uint", 32)
    };
    Some(format!(
        "{head}\n\
         OpDecorate %global_id BuiltIn GlobalInvocationId\n\n\
         %void = OpTypeVoid\n\
         %{int} = OpTypeInt {bits} 0\n\
         %v3{int} = OpTypeVector %{int} 3\n\
         %fn_void = OpTypeFunction %void\n\
         %in_v3{int} = OpTypePointer Input %v3{int}\n\
         %global_id = OpVariable %in_v3{int} Input\n\n\
         %main = OpFunction %void None %fn_void\n\
         %entry = OpLabel\n\
         %id = OpLoad %v3{int} %global_id\n\
         %i = OpCompositeExtract %{int} %id 0$0\n\
         OpReturn\n\
         OpFunctionEnd"
    ))
}

/// Whether the cursor is among a shader's declarations, and below its `f32` if it has one.
fn can_declare_buffer(cursor: &Cursor<'_>) -> bool {
    let module = cursor.module;
    let Surroundings { above: Some(above), below } = Surroundings::of(cursor) else { return false };
    let is_among_declarations = module.is_before_functions(above)
        && Section::of(above) >= Section::MemoryModel
        && below.is_none_or(|below| Section::of(below) >= Section::Declarations);
    let float = module.all(Op::TypeFloat).iter().find(|ty| has_arguments(module, ty, &["32"]));
    is_among_declarations
        && module.features().capabilities.contains(&Capability::Shader)
        && float.is_none_or(|float| float.key() <= above.key())
}

fn next_binding(module: Module<'_>) -> u32 {
    let decorations = module.decorating(Decoration::Binding).iter();
    let highest = decorations.filter_map(|inst| inst.arg(2)?.word()).max();
    highest.map_or(0, |highest| highest.saturating_add(1))
}

pub(super) fn buffer(completer: &mut Completer<'_>) -> Option<String> {
    if !can_declare_buffer(&completer.cursor) {
        return None;
    }
    let module = completer.cursor.module;
    let writer = &mut completer.writer;
    let class = module.grammar().kind(Kind::StorageClass).valued(StorageClass::StorageBuffer.0)?;
    enable(writer, &missing(module, &class.needs)?);

    let array = writer.fresh("floats");
    let block = writer.fresh("Buffer");
    let pointer = writer.fresh("buffer_ptr");
    let variable = writer.fresh("buffer");
    let binding = next_binding(module);
    writer.add(Section::Annotations, &format!("OpDecorate {array} ArrayStride 4"));
    writer.add(Section::Annotations, &format!("OpDecorate {block} Block"));
    writer.add(Section::Annotations, &format!("OpMemberDecorate {block} 0 Offset 0"));
    writer.add(Section::Annotations, &format!("OpDecorate {variable} DescriptorSet 0"));
    writer.add(Section::Annotations, &format!("OpDecorate {variable} Binding {binding}"));
    if module.target().version >= Version(1, 4) {
        for entry in module.entry_points() {
            writer.append(entry.inst, &variable);
        }
    }
    let slot = writer.above_typing();
    let float = writer.ty(&slot, "float", Op::TypeFloat, &["32"]);
    // The access chains into the buffer will need this type.
    writer.pointer_type(&slot, "StorageBuffer", &float);
    Some(format!(
        "{array} = OpTypeRuntimeArray {float}\n\
         {block} = OpTypeStruct {array}\n\
         {pointer} = OpTypePointer StorageBuffer {block}\n\
         {variable} = OpVariable {pointer} StorageBuffer"
    ))
}
