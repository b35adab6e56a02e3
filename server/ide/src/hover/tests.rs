use expect_test::{Expect, expect};

use crate::fixture::Fixture;

fn check(declarations: &str, body: &str, expected: Expect) {
    let fixture = Fixture::compute(declarations, body);
    let shown = super::hover(&fixture, fixture.offset).map_or("none".into(), |hover| hover.markdown);
    expected.assert_eq(&(shown.replace("\n\n", "\n") + "\n"));
}

#[test]
fn a_variable_shows_its_type_name_binding_and_decorations() {
    let declarations = r#"OpName %v "`[x](y)\n" OpDecorate %v DescriptorSet 1 OpDecorate %v Binding 2
        %a = OpTypeRuntimeArray %vec4 %p = OpTypePointer StorageBuffer %a %v = OpVariable %p StorageBuffer"#;
    check(declarations, "%e = OpAccessChain %q %v$0 %one", expect![[]]);
}

#[test]
fn a_struct_shows_offsets_sizes_and_padding() {
    let declarations = r#"OpMemberName %S 0 "scale" OpMemberDecorate %S 0 Offset 0 OpMemberDecorate %S 1 Offset 16
        OpMemberDecorate %S 1 RowMajor OpMemberDecorate %S 1 MatrixStride 16 OpMemberDecorate %S 2 Offset 76
        OpMemberDecorate %S 3 Offset 96 OpMemberDecorate %In 0 Offset 4 OpDecorate %rest ArrayStride 16
        %m = OpTypeMatrix %vec4 2 %In = OpTypeStruct %int %rest = OpTypeRuntimeArray %vec4
        $0%S = OpTypeStruct %float %m %In %rest"#;
    check(declarations, "", expect![[]]);
    check("$0%S = OpTypeStruct %bool %later %vec4", "", expect![[]]);
}

#[test]
fn constants_are_decoded_and_folded() {
    let folded = "%short = OpTypeInt 16 1 %n = OpSpecConstant %short 3 $0%k = OpSpecConstantOp %short SNegate %n";
    check(folded, "", expect![[]]);
    check("%f16 = OpTypeFloat 16 $0%k = OpConstant %f16 0x1.8p+0", "", expect![[]]);
    check("$0%k = OpConstantComposite %vec4 %half %k %gone", "", expect![[]]);
}

#[test]
fn scopes_and_semantics_show_their_names_at_uses_and_at_the_definition() {
    check("%k = OpConstant %uint 72", "OpMemoryBarrier %one $0%k", expect![[]]);
    check("$0%k = OpConstant %uint 2", "OpMemoryBarrier %k %k", expect![[]]);
}

#[test]
fn functions_and_labels_show_their_place_in_the_flow() {
    check("", "%x = OpFunctionCall %void $0%main", expect![[]]);
    check("", "OpBranch %next$0 %next = OpLabel", expect![[]]);
}

#[test]
fn instructions_show_operands_needs_and_a_link() {
    check("", "%x = OpGroupNonUniform$0Ballot %uint", expect![[]]);
    check("", "%x = OpFma$0KHR", expect![[]]);
    check("%glsl = OpExtInstImport \"GLSL.std.450\"", "%x = OpExtInst %float %glsl FM$0ix %half", expect![[]]);
    check("%x = OpSpecConstantOp %uint IA$0dd %one %one", "", expect![[]]);
    check("", "%x = OpNo$0Such", expect![[]]);
}

#[test]
fn enumerants_and_literals_show_their_kind() {
    check("OpCapability Geo$0metry", "", expect![[]]);
    check("", "OpStore %p %one Volatile|Ali$0gned 4", expect![[]]);
    check("OpExecutionMode %main LocalSize 1 $02 3", "", expect![[]]);
}

#[test]
fn a_line_shows_its_embedded_source() {
    check("%f = OpString \"a.comp\" OpSource GLSL 450 %f \"one\n```two\"", "OpLine %f 2$0 0", expect![[]]);
}
