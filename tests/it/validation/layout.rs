//! A wrong offset cannot be taken out of a fixture, so layouts and locations are swept over ranges of numbers instead.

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
    let head = "OpCapability Shader\nOpMemoryModel Logical GLSL450";
    format!(
        ";! target {target}\n{head}\nOpEntryPoint Vertex %main \"main\" {interface}\n{decorations}{TYPES}\n{globals}{MAIN}\n"
    )
}

/// Each module has errors, all of one code, exactly if the reference refuses it. Both verdicts must occur.
fn agree(code: &str, modules: impl Iterator<Item = String>) {
    let mut faults = Vec::new();
    let mut verdicts = BTreeSet::new();
    for text in modules {
        let mut errors = findings(&text);
        errors.retain(|found| found.severity == Severity::Error);
        let refused = refusal(&text);
        verdicts.insert(refused.is_some());
        if errors.is_empty() == refused.is_some()
            || errors.iter().any(|found| found.code.to_string() != code)
        {
            faults.push(format!("{text}we say {errors:?}; the reference says {refused:?}"));
        }
    }
    assert_no_faults(&faults);
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn offsets_and_strides_are_refused_where_the_reference_refuses_them() {
    let mut modules = Vec::new();
    for (target, class) in
        [("vulkan1.0", "Uniform"), ("vulkan1.0", "PushConstant"), ("vulkan1.1", "PushConstant")]
    {
        for (first, second) in [
            ("float", "v3"),
            ("float", "inner"),
            ("inner", "float"),
            ("array", "v2"),
            ("matrix", "float"),
        ] {
            for (offset, stride) in
                [(2, 16), (4, 16), (8, 16), (12, 16), (16, 8), (24, 16), (32, 16), (32, 12)]
            {
                let mut decorations = format!(
                    "OpDecorate %Data Block\nOpMemberDecorate %Data 0 Offset 0\nOpMemberDecorate %Data 1 Offset {offset}\n\
                     OpMemberDecorate %inner 0 Offset 0\nOpDecorate %array ArrayStride {stride}\n"
                );
                if first == "matrix" {
                    decorations += &format!(
                        "OpMemberDecorate %Data 0 ColMajor\nOpMemberDecorate %Data 0 MatrixStride {stride}\n"
                    );
                }
                if class == "Uniform" {
                    decorations += "OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0\n";
                }
                let globals = format!(
                    "%Data = OpTypeStruct %{first} %{second}\n%ptr = OpTypePointer {class} %Data\n%data = OpVariable %ptr {class}"
                );
                modules.push(module(target, "", &decorations, &globals));
            }
        }
    }
    agree("layout", modules.into_iter());
}

#[test]
fn locations_overlap_where_the_reference_says_so() {
    let places = [(0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0)];
    let cases = ["v2", "v3", "matrix", "array", "inner"]
        .into_iter()
        .flat_map(|ty| places.map(|place| (ty, place)));
    let modules = cases.map(|(ty, (location, component))| {
        let decorations =
            format!("OpDecorate %a Location 0\nOpDecorate %b Location {location}\nOpDecorate %b Component {component}");
        let globals = format!(
            "%ptr_a = OpTypePointer Input %{ty}\n%ptr_b = OpTypePointer Input %float\n\
             %a = OpVariable %ptr_a Input\n%b = OpVariable %ptr_b Input"
        );
        module("vulkan1.2", "%a %b", &decorations, &globals)
    });
    agree("location-overlap", modules);
}
