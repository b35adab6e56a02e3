use spvasm_semantics::Settings;

use crate::changing::fixes::fix_all;
use crate::changing::fixes::testing::{fixed, mended};
use crate::testing::{EXAMPLE, load, shader};

#[test]
fn one_fix_uncovers_the_next() {
    let before = shader(
        "%size = OpTypeInt 32 0\n%pair = OpTypeVector %size 2\n%v2uint = OpTypeVector %uint 2",
        "%x=OpUConvert %size %uint_3\n%y = OpUndef %v2uint",
    );
    let after = shader(
        "%pair = OpTypeVector %uint 2\n%uint_3 = OpConstant %uint 3",
        "%x = OpCopyObject %uint %uint_3\n%y = OpUndef %pair",
    );
    assert_eq!(mended(&before), after);
}

#[test]
fn many_fixes_declare_what_they_share_once() {
    let text = mended(&shader(
        "",
        "%a = OpFAdd %double %double_1 %double_2\n%b = OpUndef %v2double\n%c = OpFAdd %double %a \
         %double_2",
    ));
    assert_eq!(
        ["OpCapability Float64", "OpTypeFloat 64", "OpConstant %double 2"]
            .map(|code| text.matches(code).count()),
        [1; 3]
    );
}

#[test]
fn near_misses_are_mended_and_line_ends_kept() {
    for end in ["\r\n", "\r"] {
        let broken = EXAMPLE
            .replace("; the", "// the")
            .replace("\"main\"", "“main”")
            .replace("     %uint_0 = OpConstant %uint 0\n", "");
        let moved = EXAMPLE
            .replace("     %uint_0 = OpConstant %uint 0\n", "")
            .replace("       %main =", "     %uint_0 = OpConstant %uint 0\n       %main =");
        assert_eq!(mended(&broken.replace('\n', end)), moved.replace('\n', end));
    }
}

#[test]
fn a_valid_module_and_a_doubtful_mistake_are_left_alone() {
    let passed_on = shader("", "%x = OpFAdd %uint %float_1 %float_1\n%y = OpIAdd %uint %x %uint_1");
    let wrong_operand = shader("%ptr = OpTypePointer Private %late\n%late = OpUndef %uint", "");
    let wrong_opcode =
        shader("", "%x = OpCapability %uint\n%y = OpUndef %uint\n%z = OpTypeArray %uint %y");
    for text in [EXAMPLE, &passed_on, &wrong_operand, &wrong_opcode] {
        assert_eq!(fix_all(&load(text).0, &Settings::default()), None);
    }
}

/// A Vulkan module with a buffer `%b` of the struct `%S`.
fn with_buffer(decorations: &str, types: &str, body: &str) -> String {
    let declarations = format!(
        "{types}\n%ptr = OpTypePointer StorageBuffer %S\n%b = OpVariable %ptr StorageBuffer"
    );
    let annotations = format!(
        "OpDecorate %b DescriptorSet 0\nOpDecorate %b Binding 0\nOpMemberDecorate %S 0 Offset 0\n\
         {decorations}\n%void = "
    );
    let text = shader(&declarations, body).replace("%void = ", &annotations);
    format!(";! target vulkan1.2\n{}", text.replace("\"main\"", "\"main\" %b"))
}

#[test]
fn a_guess_is_not_applied() {
    let matrix = "%v2 = OpTypeVector %float 2\n%m = OpTypeMatrix %v2 2\n%S = OpTypeStruct %m";
    let no_order =
        with_buffer("OpDecorate %S Block\nOpMemberDecorate %S 0 MatrixStride 8", matrix, "");
    let other_function = shader("", "%x = OpExtInst %float %glsl Sgn %float_1")
        .replace("OpMemoryModel", "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel");
    let other_opcode = shader("", "%x = OpLogicalXor %bool %true %true");
    let sibling = shader("", "%sum_x = OpNot %uint %uint_1\n%out = OpNot %uint %sum_y");
    let swapped_parameters = shader(
        "%two = OpTypeFunction %void %float %uint\n%f = OpFunction %void None %two
         %count = OpFunctionParameter %uint\n%scale = OpFunctionParameter %float
         %start = OpLabel\nOpReturn\nOpFunctionEnd",
        "",
    );
    for text in [no_order, other_function, other_opcode, sibling, swapped_parameters] {
        assert_eq!(fixed(&text), text);
    }
}

#[test]
fn a_valid_module_stays_valid() {
    let decorations = "OpDecorate %Inner Block\nOpMemberDecorate %Inner 0 Offset 0";
    let text =
        with_buffer(decorations, "%Inner = OpTypeStruct %uint\n%S = OpTypeStruct %Inner", "");
    assert_eq!(fixed(&text), text);
}

#[test]
fn only_the_fix_that_leaves_a_new_error_is_withdrawn() {
    // `%half` describes a type, but here it stands for a value that is not written yet.
    let body = "%a = OpNot %uint %uint_2\n%b = OpFNegate %float %half\n%c = OpNot %uint %uint_3";
    let constants = "%uint_2 = OpConstant %uint 2\n%uint_3 = OpConstant %uint 3";
    assert_eq!(fixed(&shader("", body)), shader(constants, body));

    let passed_on = "%x = OpFAdd %uint %float_1 %float_1\n%y = OpIAdd %uint %x %uint_1";
    let both = |ty: &str| shader("", &format!("{passed_on}\n%z = OpFNegate {ty} %float_1"));
    assert_eq!(fixed(&both("%uint")), both("%float"));
}

#[test]
fn an_old_error_does_not_hold_back_a_fix() {
    let right = shader("", "%x = OpIAdd %uint %uint_1 %float_1");
    let wrong = right.replace("OpCapability Shader\n", "").replace("OpReturn", "OpRetrun");
    assert_eq!(fixed(&wrong), right);
}

#[test]
fn one_capability_is_added_where_one_suffices() {
    let types = "%uchar = OpTypeInt 8 0\n%S = OpTypeStruct %uchar";
    let text = with_buffer("OpDecorate %S Block", types, "");
    let declared = "Shader\nOpCapability StorageBuffer8BitAccess\n";
    assert_eq!(mended(&text), text.replace("Shader\n", declared));
}

#[test]
fn more_mistakes_than_there_are_rounds_are_all_mended() {
    let mut types = String::new();
    let mut body = String::new();
    for n in 0..300 {
        types += &format!("%t{n} = OpTypeInt 32 0\n");
        body += &format!(
            "OpBranchConditional %true %then{n} %end{n}\n%then{n} = OpLabel\n\
             %x{n} = OpUndef %t{n}\nOpBranch %end{n}\n%end{n} = OpLabel\n"
        );
    }
    let after = mended(&shader(&types, &body));
    assert_eq!(after.matches("OpSelectionMerge").count(), 300);
    assert_eq!(after.matches("OpUndef %uint").count(), 300);
}
