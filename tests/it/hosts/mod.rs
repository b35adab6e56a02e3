//! Assembly inside other files, through the binary.

pub mod amber;
mod command_line;
mod protocol;

/// Adds its push constant and its specialization constant to each element of a buffer.
const ADDER: &str = "\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\" %group
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %group BuiltIn WorkgroupId
OpDecorate %extra SpecId 7
OpDecorate %array ArrayStride 4
OpDecorate %block BufferBlock
OpMemberDecorate %block 0 Offset 0
OpDecorate %pushed Block
OpMemberDecorate %pushed 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%v3uint = OpTypeVector %uint 3
%zero = OpConstant %uint 0
%extra = OpSpecConstant %float 0
%array = OpTypeRuntimeArray %float
%block = OpTypeStruct %array
%pushed = OpTypeStruct %float
%group_ptr = OpTypePointer Input %v3uint
%block_ptr = OpTypePointer Uniform %block
%float_ptr = OpTypePointer Uniform %float
%pushed_ptr = OpTypePointer PushConstant %pushed
%step_ptr = OpTypePointer PushConstant %float
%group = OpVariable %group_ptr Input
%data = OpVariable %block_ptr Uniform
%push = OpVariable %pushed_ptr PushConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%id = OpLoad %v3uint %group
%index = OpCompositeExtract %uint %id 0
%place = OpAccessChain %float_ptr %data %zero %index
%step_place = OpAccessChain %step_ptr %push %zero
%step = OpLoad %float %step_place
%old = OpLoad %float %place
%stepped = OpFAdd %float %old %step
%sum = OpFAdd %float %stepped %extra
OpStore %place %sum
OpReturn
OpFunctionEnd
";

/// Assembly as C++ literals, one for each line.
fn quoted(assembly: &str) -> String {
    let literal = |line: &str| format!("\n    \"{}\\n\"", line.replace('"', "\\\""));
    assembly.lines().map(literal).collect()
}

/// A C++ file whose one string is some assembly.
fn in_cpp(assembly: &str) -> String {
    format!(
        "// 🦀 OpNop\nconst char* adder = /* é */{};\n\nint main() {{ return 0; }}\n",
        quoted(assembly)
    )
}
