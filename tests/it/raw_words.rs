//! `!` words, `OpUnknown` and imports under `check`, which must agree with `spirv-as` and
//! `spirv-val`.

use spvasm_tests::{feed, judge, spvasm};

const HEAD: &str = "OpCapability Shader OpCapability Linkage OpCapability Int16 OpCapability \
    Int64\n\
    %glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n\
    %short = OpTypeInt 16 1 %long = OpTypeInt 64 0 %float = OpTypeFloat 32 %void = OpTypeVoid\n";

/// What follows [`HEAD`], and the start of its one finding.
const ROWS: &[(&str, &str)] = &[
    ("%a = OpConstant %short !0xffff8000", ""),
    ("%a = OpConstant %short !0x8000", "error[literal]: the bits above the width of i16"),
    ("%a = OpConstant %long !2 !0 %b = OpTypeArray %float %a", ""),
    ("%a = OpConstant %long !2", "error[literal]: u64 takes 2"),
    ("%a = OpConstant %float 0x.p-3", "warning[literal]"),
    ("%a = OpConstant %float 0x1p+200", "warning[literal]"),
    ("%a = OpTypePointer !6 %float", ""),
    ("%a = OpTypePointer !77777 %float", "error[unknown-enumerant]"),
    ("%a = OpTypePointer !6", "error[operand-count]: `OpTypePointer` needs an id"),
    ("%a = OpTypeVector %float !2 3", "error[operand-count]: `OpTypeVector` takes no more"),
    ("OpUnknown(23, 4) %a %float 2 %b = OpConstantNull %a", ""),
    ("!0x00040017 %a %float 2 %b = OpConstantNull %a", ""),
    ("!0x00050017 %a %float 2", "error[operand-count]: the word count is 5"),
    ("OpUnknown(65000, 1)", "error[unknown-opcode]"),
    ("%a = OpConstantNull !4", "warning[literal]: 4 is the number of `%float`"),
    ("%a = OpConstantNull !99", "error[undefined-id]"),
    ("%a = OpConstant !5 !0", "error[result-type]"),
    ("%a = OpExtInst %float %void Sqrt %a", "error[operand-kind]"),
    ("%a = OpExtInst %float %gls Sqrt %a", "error[undefined-id]"),
];

#[test]
fn each_gets_the_references_verdict() {
    for (body, expected) in ROWS {
        let text = format!("{HEAD}{body}\n");
        let ours = feed(spvasm().args(["check", "--format", "short", "-"]), &text);
        let shown = String::from_utf8(ours.stdout).unwrap();
        assert!(shown.contains(expected), "{body}\n{shown}");
        let findings = if expected.is_empty() { 0 } else { 1 };
        assert_eq!(shown.lines().count(), findings, "{body}\n{shown}");

        let binary = feed(judge("spirv-as").args(["-o", "-", "-"]), &text).stdout;
        let theirs = feed(judge("spirv-val").arg("-"), binary);
        assert_eq!(ours.status.success(), theirs.status.success(), "{body}");
    }
}
