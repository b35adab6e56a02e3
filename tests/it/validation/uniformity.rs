//! The analyses that follow values, on what a compiler writes and on modules that strain them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use spvasm_semantics::{Document, Encoding, Settings};
use spvasm_tests::{feed, judge, root};
use spvasm_validate::{Code, Scope, code};

use super::findings;

fn output_of(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let done = feed(command, input);
    assert!(done.status.success(), "{command:?}: {done:?}");
    done.stdout
}

/// The findings of a binary, each with the line of the source that its last `OpLine` gives.
fn findings_by_source_line(binary: &[u8]) -> BTreeSet<(usize, String)> {
    let listing = String::from_utf8(output_of(judge("spirv-dis").arg("-"), binary)).unwrap();
    let text = format!("{listing};! target vulkan1.2\n");
    let lines: Vec<&str> = text.lines().collect();
    let mut found = BTreeSet::new();
    for finding in findings(&text) {
        let mut above = lines[..finding.line as usize].iter().rev();
        let position = above.find_map(|line| line.trim().strip_prefix("OpLine ")).unwrap();
        let source_line = position.split(' ').nth(1).unwrap().parse().unwrap();
        found.insert((source_line, finding.code.to_string()));
    }
    found
}

/// In `tests/fixtures/uniformity`, a comment at the end of a line is the code that the line gets.
#[test]
fn glslang_output_gets_the_marked_warnings_through_variables_and_through_phis() {
    let folder = tempfile::tempdir().unwrap();
    let compiled = folder.path().join("shader.spv");
    for name in ["barriers.comp", "derivatives.frag"] {
        let path = root().join("tests/fixtures/uniformity").join(name);
        let mut marked = BTreeSet::new();
        for (line, number) in std::fs::read_to_string(&path).unwrap().lines().zip(1..) {
            marked.extend(line.split_once("// ").map(|(_, code)| (number, code.to_owned())));
        }
        let flags = ["-g", "--target-env", "vulkan1.2", "-o"];
        output_of(judge("glslang").args(flags).arg(&compiled).arg(&path), b"");
        let with_variables = std::fs::read(&compiled).unwrap();
        let rewrite = ["--ssa-rewrite", "-", "-o", "-"];
        let with_phis = output_of(judge("spirv-opt").args(rewrite), &with_variables);
        assert!(marked.len() > 5);
        assert_eq!(findings_by_source_line(&with_variables), marked, "{name}");
        assert_eq!(findings_by_source_line(&with_phis), marked, "{name}, rewritten");
    }
}

/// A compute module whose `%main` has loaded `%lane`, and ends with `body`.
fn module(functions: &str, body: &str) -> String {
    format!(
        "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\" %index
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%two = OpConstant %uint 2
%none = OpConstant %uint 0
%input = OpTypePointer Input %uint
%own = OpTypePointer Function %uint
%index = OpVariable %input Input
%fn = OpTypeFunction %void
%unary = OpTypeFunction %uint %uint
{functions}%main = OpFunction %void None %fn
%entry = OpLabel
%slot = OpVariable %own Function
%lane = OpLoad %uint %index
{body}OpReturn
OpFunctionEnd
"
    )
}

fn barrier_if(value: &str) -> String {
    format!(
        "%is_two = OpIEqual %bool {value} %two
OpSelectionMerge %done None
OpBranchConditional %is_two %wait %done
%wait = OpLabel
OpControlBarrier %two %two %none
OpBranch %done
%done = OpLabel
"
    )
}

/// Functions from `%f0` to `%f{last}`, each of which returns what the one before does.
fn nested_calls(last: usize, innermost: &str) -> String {
    let mut text = String::new();
    for n in 0..=last {
        let value = match n {
            0 => innermost.to_owned(),
            _ => format!("OpFunctionCall %uint %f{} %x{n}", n - 1),
        };
        writeln!(text, "%f{n} = OpFunction %uint None %unary %x{n} = OpFunctionParameter %uint")
            .unwrap();
        writeln!(text, "%l{n} = OpLabel %y{n} = {value} OpReturnValue %y{n} OpFunctionEnd")
            .unwrap();
    }
    text
}

fn codes(text: &str) -> Vec<Code> {
    findings(text).into_iter().map(|found| found.code).collect()
}

#[test]
fn the_chain_leads_from_the_barrier_through_calls_and_variables_to_the_source() {
    let body = "OpStore %slot %lane\n%held = OpLoad %uint %slot\n\
                %got = OpFunctionCall %uint %f0 %held\n";
    let text =
        module(&nested_calls(0, "OpIMul %uint %x0 %x0"), &(body.to_owned() + &barrier_if("%got")));
    let document = Document::new(&text, Settings::default());
    let findings = spvasm_validate::check(&document, Scope::all()).findings;
    let mut shown = findings[0].message.replace(", but ", ",\nbut ").replace(": ", ":\n");
    for (place, message) in &findings[0].related {
        let line = document.position(document.range(*place).start(), Encoding::Utf8).line;
        write!(shown, "\n{message}: {}", text.lines().nth(line as usize).unwrap()).unwrap();
    }
    expect_test::expect![[r#"
        the whole workgroup must execute `OpControlBarrier` together,
        but control flow diverges before it:
        `%index` is different in each invocation (SPIR-V, OpControlBarrier)
        1. the invocations part here, on `%is_two`: OpBranchConditional %is_two %wait %done
        2. `%is_two` is not uniform: %is_two = OpIEqual %bool %got %two
        3. `%got` is not uniform: %got = OpFunctionCall %uint %f0 %held
        4. `%held` is not uniform: %held = OpLoad %uint %slot
        5. `%slot` gets its value here: OpStore %slot %lane
        6. `%lane` is not uniform: %lane = OpLoad %uint %index
        7. `%index` is different in each invocation: %index = OpVariable %input Input"#]]
    .assert_eq(&shown);
}

#[test]
fn calls_are_followed_to_the_stated_depth_and_deeper_or_recursive_ones_are_unknown() {
    let through = |last: usize, innermost: &str| {
        let body = format!("%got = OpFunctionCall %uint %f{last} %lane\n{}", barrier_if("%got"));
        codes(&module(&nested_calls(last, innermost), &body))
    };
    assert_eq!(through(64, "OpCopyObject %uint %x0"), [code::NON_UNIFORM_CONTROL]);
    assert_eq!(through(64, "OpCopyObject %uint %two"), []);
    assert_eq!(through(2_000, "OpCopyObject %uint %x0"), []);
    assert!(!through(3, "OpFunctionCall %uint %f3 %x0").contains(&code::NON_UNIFORM_CONTROL));
}

#[test]
fn a_long_chain_of_values_and_variables_needs_no_deep_stack() {
    let chain = |first: &str| {
        let mut body = first.to_owned();
        for n in 0..5_000 {
            writeln!(body, "%a{n} = OpLoad %uint %slot %b{n} = OpIMul %uint %a{n} %a{n}").unwrap();
            writeln!(body, "OpStore %slot %b{n}").unwrap();
        }
        codes(&module("", &(body + &barrier_if("%b4999"))))
    };
    assert_eq!(chain("OpStore %slot %lane\n"), [code::NON_UNIFORM_CONTROL]);
    assert_eq!(chain(""), [code::UNWRITTEN_VARIABLE]);
}
