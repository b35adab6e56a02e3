//! A fixture must be valid without its wrong line, which is never so for an offset or a location.
//! So those are tried over ranges of numbers instead.

use std::collections::BTreeSet;

use spvasm_validate::Severity;

use super::{assert_no_faults, findings, refusal};

const TYPES: &str = "
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%two = OpConstant %uint 2
%float = OpTypeFloat 32
%v2 = OpTypeVector %float 2
%v3 = OpTypeVector %float 3
%matrix = OpTypeMatrix %v3 2
%array = OpTypeArray %v2 %two
%inner = OpTypeStruct %v3";

const MAIN: &str = "
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd";

fn module(target: &str, interface: &str, decorations: &str, globals: &str) -> String {
    format!(
        ";! target {target}
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main \"main\" {interface}
{decorations}{TYPES}
{globals}{MAIN}
"
    )
}

/// Each module has errors, all of one code, exactly if the reference refuses it. Both verdicts must
/// occur.
fn agree(code: &str, modules: Vec<String>) {
    let mut faults = Vec::new();
    let mut verdicts = BTreeSet::new();
    for text in modules {
        let mut errors = findings(&text);
        errors.retain(|found| found.severity == Severity::Error);
        let refused = refusal(&text);
        verdicts.insert(refused.is_some());
        let verdicts_agree = errors.is_empty() == refused.is_none();
        let has_other_code = errors.iter().any(|found| found.code.name() != code);
        if !verdicts_agree || has_other_code {
            faults.push(format!("{text}we say {errors:?}; the reference says {refused:?}"));
        }
    }
    assert_no_faults(&faults);
    assert_eq!(verdicts.len(), 2);
}

/// A block of two members. `offset` is that of the second, and `stride` that of an array or matrix.
fn block_module(target: &str, class: &str, members: [&str; 2], offset: u32, stride: u32) -> String {
    let [first, second] = members;
    let mut decorations = format!(
        "OpDecorate %Data Block
         OpMemberDecorate %Data 0 Offset 0
         OpMemberDecorate %Data 1 Offset {offset}
         OpMemberDecorate %inner 0 Offset 0
         OpDecorate %array ArrayStride {stride}\n"
    );
    if first == "matrix" {
        decorations += "OpMemberDecorate %Data 0 ColMajor\n";
        decorations += &format!("OpMemberDecorate %Data 0 MatrixStride {stride}\n");
    }
    if class == "Uniform" {
        decorations += "OpDecorate %data DescriptorSet 0\n";
        decorations += "OpDecorate %data Binding 0\n";
    }
    let globals = format!(
        "%Data = OpTypeStruct %{first} %{second}
         %ptr = OpTypePointer {class} %Data
         %data = OpVariable %ptr {class}"
    );
    module(target, "", &decorations, &globals)
}

#[test]
fn offsets_and_strides_are_refused_where_the_reference_refuses_them() {
    let buffers =
        [("vulkan1.0", "Uniform"), ("vulkan1.0", "PushConstant"), ("vulkan1.1", "PushConstant")];
    let structs = [
        ["float", "v3"],
        ["float", "inner"],
        ["inner", "float"],
        ["array", "v2"],
        ["matrix", "float"],
    ];
    let layouts = [(2, 16), (4, 16), (8, 16), (12, 16), (16, 8), (24, 16), (32, 16), (32, 12)];
    let mut modules = Vec::new();
    for (target, class) in buffers {
        for members in structs {
            for (offset, stride) in layouts {
                modules.push(block_module(target, class, members, offset, stride));
            }
        }
    }
    agree("layout", modules);
}

#[test]
fn locations_overlap_where_the_reference_says_so() {
    let mut modules = Vec::new();
    for ty in ["v2", "v3", "matrix", "array", "inner"] {
        for (location, component) in [(0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0)] {
            let decorations = format!(
                "OpDecorate %a Location 0
                 OpDecorate %b Location {location}
                 OpDecorate %b Component {component}"
            );
            let globals = format!(
                "%ptr_a = OpTypePointer Input %{ty}
                 %ptr_b = OpTypePointer Input %float
                 %a = OpVariable %ptr_a Input
                 %b = OpVariable %ptr_b Input"
            );
            modules.push(module("vulkan1.2", "%a %b", &decorations, &globals));
        }
    }
    agree("location-overlap", modules);
}
