//! Modules that use every built-in in the wrong stage, storage class or type.

use std::collections::BTreeSet;
use std::fmt::Write;

use spvasm_grammar::{Grammar, Kind as OperandKind};

use super::registry::{Kind, Rule};

/// Every built-in is foreign to one of these stages, and has each of its directions in one.
const STAGES: [&str; 8] = [
    "Vertex",
    "TessellationControl",
    "TessellationEvaluation",
    "Geometry",
    "Fragment",
    "GLCompute",
    "MeshEXT",
    "MissKHR",
];
const CLASSES: [&str; 3] = ["Input", "Output", "Private"];

const TYPES: &str = "
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%seven = OpConstant %uint 7
%vec2 = OpTypeVector %float 2
%wrong = OpTypeMatrix %vec2 2
%uints = OpTypeArray %uint %seven
%bools = OpTypeArray %bool %seven
";

/// How a module holds each built-in.
#[derive(Clone, Copy)]
enum Holder {
    /// A variable of this type.
    Variable(&'static str),
    /// A member of this type, in an array of blocks.
    Member(&'static str),
}

pub fn modules(rules: &[Rule]) -> Vec<String> {
    let known = Grammar::standard().kind(OperandKind::BuiltIn);
    let sections =
        rules.iter().filter(|rule| rule.kind == Kind::BuiltIn).map(|rule| rule.section.as_str());
    let builtins: BTreeSet<&str> = sections.filter(|name| known.named(name).is_some()).collect();
    let mut modules = Vec::new();
    for stage in STAGES {
        for class in CLASSES {
            modules.push(module(&builtins, stage, class, Holder::Variable("%wrong")));
        }
    }
    // These have the right type, but not as many elements as the mesh has primitives.
    let meshes = [
        Holder::Variable("%uints"),
        Holder::Variable("%bools"),
        Holder::Member("%uint"),
        Holder::Member("%bool"),
    ];
    for holder in meshes {
        modules.push(module(&builtins, "MeshEXT", "Output", holder));
    }
    modules
}

fn module(builtins: &BTreeSet<&str>, stage: &str, class: &str, holder: Holder) -> String {
    let mut interface = String::new();
    let mut decorations = String::new();
    let mut declarations = String::new();
    let mut uses = String::new();
    for builtin in builtins {
        let held = match holder {
            Holder::Variable(ty) => {
                writeln!(decorations, "OpDecorate %{builtin} BuiltIn {builtin}").unwrap();
                ty.to_owned()
            }
            Holder::Member(ty) => {
                writeln!(decorations, "OpDecorate %block_{builtin} Block").unwrap();
                writeln!(decorations, "OpMemberDecorate %block_{builtin} 0 BuiltIn {builtin}")
                    .unwrap();
                writeln!(declarations, "%block_{builtin} = OpTypeStruct {ty}").unwrap();
                writeln!(declarations, "%blocks_{builtin} = OpTypeArray %block_{builtin} %seven")
                    .unwrap();
                format!("%blocks_{builtin}")
            }
        };
        write!(interface, " %{builtin}").unwrap();
        writeln!(declarations, "%pointer_{builtin} = OpTypePointer {class} {held}").unwrap();
        writeln!(declarations, "%{builtin} = OpVariable %pointer_{builtin} {class}").unwrap();
        writeln!(uses, "%value_{builtin} = OpLoad {held} %{builtin}").unwrap();
    }
    format!(
        ";! target vulkan1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint {stage} %main \"main\"{interface}
OpExecutionMode %main OutputPrimitivesEXT 2
{decorations}{TYPES}{declarations}
%main = OpFunction %void None %fn
%entry = OpLabel
{uses}
OpReturn
OpFunctionEnd
"
    )
}
