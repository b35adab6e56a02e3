//! Modules for the tests of features that change the text.

use spvasm_semantics::{Document, TextSize};

use super::fixture::Fixture;
use crate::diagnostics::diagnostics;

/// A real module, with `;!` comments and in the aligned style.
pub const EXAMPLE: &str = ";! target vulkan1.1
;! %y = fill(1.0, 8)
;! expect %y[0] = 2.0
               OpCapability Shader
               OpMemoryModel Logical GLSL450
               OpEntryPoint GLCompute %main \"main\"
               OpExecutionMode %main LocalSize 1 1 1
               OpName %y \"%y\"
               OpDecorate %floats ArrayStride 4
               OpDecorate %Floats Block
               OpMemberDecorate %Floats 0 Offset 0
               OpDecorate %y DescriptorSet 0
               OpDecorate %y Binding 0
       %void = OpTypeVoid
       %bool = OpTypeBool
       %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
     %floats = OpTypeRuntimeArray %float
     %Floats = OpTypeStruct %floats
          %7 = OpTypeFunction %void
     %buffer = OpTypePointer StorageBuffer %Floats
    %element = OpTypePointer StorageBuffer %float
      %local = OpTypePointer Function %float
     %uint_0 = OpConstant %uint 0
          %y = OpVariable %buffer StorageBuffer
       %main = OpFunction %void None %7
      %entry = OpLabel
    %scratch = OpVariable %local Function
          %p = OpAccessChain %element %y %uint_0 %uint_0
          %x = OpLoad %float %p ; the first
        %nan = OpIsNan %bool %x
               OpSelectionMerge %done None
               OpBranchConditional %nan %done %body
       %body = OpLabel
      %twice = OpFAdd %float %x %x
               OpBranch %done
       %done = OpLabel
        %out = OpPhi %float %x %entry %twice %body
               OpStore %p %out
               OpReturn
               OpFunctionEnd
";

/// A document, and the offset that `$0` marks.
pub fn load(marked: &str) -> (Document, TextSize) {
    let fixture = Fixture::new(marked);
    (fixture.document, fixture.offset)
}

/// The text of a compute module with more declarations and a body, each of which may be empty.
pub fn shader(declarations: &str, body: &str) -> String {
    let lines = |text: &str| {
        text.lines().map(|line| format!("{}\n", line.trim_start())).collect::<String>()
    };
    let declarations = lines(declarations);
    let body = lines(body);
    format!(
        "OpCapability Shader\n\
         OpMemoryModel Logical GLSL450\n\
         OpEntryPoint GLCompute %main \"main\"\n\
         OpExecutionMode %main LocalSize 1 1 1\n\
         %void = OpTypeVoid\n\
         %fn = OpTypeFunction %void\n\
         %bool = OpTypeBool\n\
         %uint = OpTypeInt 32 0\n\
         %float = OpTypeFloat 32\n\
         %uint_1 = OpConstant %uint 1\n\
         %true = OpConstantTrue %bool\n\
         %float_1 = OpConstant %float 1\n\
         {declarations}\
         %main = OpFunction %void None %fn\n\
         %entry = OpLabel\n\
         {body}\
         OpReturn\n\
         OpFunctionEnd\n"
    )
}

/// The words of each module of a text.
pub fn words(text: &str) -> Vec<Vec<u32>> {
    let modules = spvasm_binary::assemble(text, &Default::default()).expect("it assembles");
    modules.into_iter().map(|module| module.words).collect()
}

#[track_caller]
pub fn assert_valid(text: &str) {
    let (document, _) = load(text);
    let found = diagnostics(&document, 10, 0.into()).items;
    let messages: Vec<_> = found.iter().map(|item| &item.message).collect();
    assert!(messages.is_empty(), "{text}\n{messages:#?}");
}
