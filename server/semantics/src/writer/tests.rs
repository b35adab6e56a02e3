use spvasm_grammar::Op;

use super::{Style, Writer};
use crate::{Document, Section, Settings};

#[test]
fn new_lines_look_like_their_neighbours() {
    let rows = [
        ("        OpNop\n   %a = OpLabel\n  %bb = OpLabel\n", " %new = OpX", "        OpX"),
        ("OpNop\n%a      = OpLabel\n%bb     = OpLabel\n", "%new    = OpX", "OpX"),
        ("  OpNop\n  %a = OpLabel\n  %bb = OpLabel\n", "  %new = OpX", "  OpX"),
        ("", "        %new = OpX", "               OpX"),
    ];
    for (text, with_result, without_result) in rows {
        let style = Style::of(text);
        assert_eq!(style.line("  ", "%new = OpX"), with_result, "{text}");
        assert_eq!(style.line("  ", "OpX"), without_result, "{text}");
    }
    assert_eq!(Style::of("OpNop\r\nOpNop").line_end, "\r\n");
}

#[test]
fn declarations_are_reused_or_written_once_in_their_sections() {
    let text = "OpNop\n; SPIR-V\nOpCapability Shader\n%u32 = OpTypeInt 32 0\n%v = OpTypeVoid\n\
                %f = OpFunction %v None %t\nOpFunctionEnd\n";
    let document = Document::new(text, Settings::default());
    let mut writer = Writer::new(document.modules().last().unwrap());
    let slot = writer.end_of(Section::Declarations);
    let uint = writer.uint_type(&slot);
    assert_eq!(uint, "%u32");
    let seven = writer.integer(&slot, &uint, 7);
    assert_eq!(writer.integer(&slot, &uint, 7), seven);
    let array = writer.declare(&slot, "v", Op::TypeArray, &[&uint, &seven]);
    writer.add(Section::Annotations, &format!("OpDecorate {array} ArrayStride 4"));
    assert_eq!(writer.fresh("v"), "%v_3");
    assert_eq!(
        writer.finish_as_text(),
        "; SPIR-V\nOpCapability Shader\nOpDecorate %v_2 ArrayStride 4\n%u32 = OpTypeInt 32 0\n\
         %v = OpTypeVoid\n%u32_7 = OpConstant %u32 7\n%v_2 = OpTypeArray %u32 %u32_7\n\
         %f = OpFunction %v None %t\nOpFunctionEnd\n"
    );
}
