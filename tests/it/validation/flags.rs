//! Each relaxing flag accepts what it does in `spirv-val`, and no more.

use spvasm_tests::{feed, judge, spvasm};

use super::assert_no_faults;

/// Each word in capitals is filled in. A global variable is named `%data`.
const MODULE: &str = r#"
OpCapability Shader
OpCapability Int64
OpCapability ImageGatherExtended
OpCapability VariablePointers
OpCapability UntypedPointersKHR
OpCapability WorkgroupMemoryExplicitLayoutKHR
OpExtension "SPV_KHR_untyped_pointers"
OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" INTERFACE
OpExecutionMode %main LocalSize 1 1 1
ANNOTATIONS
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%v3 = OpTypeVector %float 3
%v4 = OpTypeVector %float 4
%uint2 = OpTypeVector %uint 2
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%long = OpUndef %ulong
%xy = OpUndef %uint2
%texture = OpUndef %image
GLOBALS
%main = OpFunction %void None %fn
%entry = OpLabel
BODY
OpReturn
OpFunctionEnd
"#;

/// Each text is some instructions, with `;` between them.
fn module(annotations: &str, globals: &str, body: &str) -> String {
    let interface = if globals.contains("%data =") { "%data" } else { "" };
    MODULE
        .replace("INTERFACE", interface)
        .replace("ANNOTATIONS", annotations)
        .replace("GLOBALS", globals)
        .replace("BODY", body)
        .replace("; ", "\n")
}

const BOUND: &str = "OpDecorate %data DescriptorSet 0; OpDecorate %data Binding 0";

/// A block of a float and then a member at an offset.
fn block(class: &str, member: &str, offset: u32) -> String {
    let bound = if class == "Workgroup" { "" } else { BOUND };
    let annotations = format!(
        "OpDecorate %Data Block; OpMemberDecorate %Data 0 Offset 0; \
         OpMemberDecorate %Data 1 Offset {offset}; OpDecorate %floats ArrayStride 4; {bound}"
    );
    let globals = format!(
        "%floats = OpTypeArray %float %two; %Data = OpTypeStruct %float {member}; \
         %pointer = OpTypePointer {class} %Data; %data = OpVariable %pointer {class}"
    );
    module(&annotations, &globals, "")
}

fn struct_store(held: &str, stored: &str) -> String {
    let globals = format!(
        "%Inner = OpTypeStruct %uint; %Held = OpTypeStruct {held}; \
         %Stored = OpTypeStruct {stored}; %pointer = OpTypePointer Function %Held; \
         %value = OpUndef %Stored"
    );
    module("", &globals, "%local = OpVariable %pointer Function; OpStore %local %value")
}

const IMAGE: &str = "%pointer = OpTypePointer UniformConstant %image; \
    %data = OpVariable %pointer UniformConstant; %outer = OpTypePointer Function %pointer";

fn untyped_chain() -> String {
    let annotations = format!("OpDecorate %Data Block; OpMemberDecorate %Data 0 Offset 0; {BOUND}");
    let globals = "%Data = OpTypeStruct %uint; %pointer = OpTypeUntypedPointerKHR StorageBuffer; \
        %data = OpUntypedVariableKHR %pointer StorageBuffer %Data";
    module(&annotations, globals, "%member = OpUntypedAccessChainKHR %pointer %Data %data %zero")
}

fn two_functions_with_a_variable() -> String {
    let body = "%a = OpVariable %pointer Function; OpReturn; OpFunctionEnd; \
        %other = OpFunction %void None %fn; %start = OpLabel; %b = OpVariable %pointer Function";
    module("", "%pointer = OpTypePointer Function %uint", body)
}

/// The flags, a module, and whether it is valid without and with them.
fn cases() -> Vec<(&'static str, String, [bool; 2])> {
    const MENDED: [bool; 2] = [false, true];
    const REFUSED: [bool; 2] = [false, false];
    const LIMITED: [bool; 2] = [true, false];
    let fetch = |operand: &str| {
        module("", "", &format!("%texel = OpImageFetch %v4 %texture %xy {operand} %xy"))
    };
    let holds_pointer = "%local = OpVariable %outer Function";
    let stores_pointer = format!("{holds_pointer}; OpStore %local %data");
    let size_by_id = module("", "", "").replace(
        "OpExecutionMode %main LocalSize 1 1 1",
        "OpExecutionModeId %main LocalSizeId %two %two %two",
    );
    vec![
        ("--relax-block-layout", block("Uniform", "%v4", 4), REFUSED),
        ("--uniform-buffer-standard-layout", block("Uniform", "%floats", 4), MENDED),
        ("--uniform-buffer-standard-layout", block("Uniform", "%v3", 8), REFUSED),
        ("--scalar-block-layout", block("Uniform", "%v3", 8), MENDED),
        ("--scalar-block-layout", block("Workgroup", "%v3", 8), REFUSED),
        ("--workgroup-scalar-block-layout", block("Workgroup", "%v3", 8), MENDED),
        ("--skip-block-layout", block("StorageBuffer", "%v3", 2), MENDED),
        ("--relax-struct-store", struct_store("%Inner %uint", "%Inner %uint"), MENDED),
        ("--relax-struct-store", struct_store("%uint %Inner", "%uint %float"), MENDED),
        ("--relax-struct-store", struct_store("%uint %uint", "%float %uint"), REFUSED),
        ("--relax-struct-store", struct_store("%Inner %uint", "%uint %uint"), REFUSED),
        ("--allow-localsizeid", size_by_id, MENDED),
        ("--allow-offset-texture-operand", fetch("Offset"), MENDED),
        ("--allow-vulkan-32-bit-bitwise", module("", "", "%r = OpBitReverse %ulong %long"), MENDED),
        ("--relax-logical-pointer", module(BOUND, IMAGE, holds_pointer), MENDED),
        ("--relax-logical-pointer", module(BOUND, IMAGE, &stores_pointer), REFUSED),
        ("--before-hlsl-legalization", module(BOUND, IMAGE, &stores_pointer), MENDED),
        ("--before-hlsl-legalization", fetch("Offset"), MENDED),
        ("--before-hlsl-legalization", fetch("ConstOffset"), REFUSED),
        ("--before-hlsl-legalization", module("", IMAGE, ""), MENDED),
        ("--before-hlsl-legalization", module("", IMAGE, "%used = OpLoad %image %data"), REFUSED),
        ("--max-access-chain-indexes 1", untyped_chain(), LIMITED),
        ("--max-global-variables 0", untyped_chain(), [true, true]),
        ("--max-local-variables 1", two_functions_with_a_variable(), LIMITED),
    ]
}

#[test]
fn each_flag_changes_the_verdicts_that_it_does_in_spirv_val() {
    const TARGET: [&str; 2] = ["--target-env", "vulkan1.2"];
    let mut faults = Vec::new();
    for (index, (flags, text, verdicts)) in cases().into_iter().enumerate() {
        let assembled = feed(judge("spirv-as").args(TARGET).args(["-o", "-", "-"]), &text);
        assert!(assembled.status.success(), "{text}");
        for (flags, is_valid) in ["", flags].into_iter().zip(verdicts) {
            let arguments = || flags.split_whitespace().chain(TARGET).chain(["-"]);
            let theirs = feed(judge("spirv-val").args(arguments()), &assembled.stdout);
            let ours = feed(spvasm().arg("check").args(arguments()), &text);
            if [&theirs, &ours].iter().any(|done| done.status.success() != is_valid) {
                faults.push(format!("case {index} with `{flags}`: {theirs:?} {ours:?}"));
            }
        }
    }
    assert_no_faults(&faults);
}
