//! Words to text, the same as `spirv-dis` writes.

mod blocks;
mod generators;
mod line;
mod names;
mod output;
mod printer;
mod style;

use spvasm_grammar::Op;

use self::names::Names;
pub use self::output::{Disassembly, Problem};
use self::printer::Printer;
pub use self::style::Style;
use crate::decode::Decoder;

/// Shows all that it can of a module's words, such as [`read_words`](crate::read_words) gives.
pub fn disassemble(words: &[u32], style: &Style) -> Disassembly {
    let names =
        if style.friendly_names { Names::of(style.grammar, words) } else { Names::default() };
    let mut printer = Printer::new(style, &names, words.len());
    if style.header {
        printer.header(words);
    }
    let arranges_blocks = style.nested_indent || style.reorder_blocks;
    let mut decoder = Decoder::new(style.grammar, words);
    // The blocks of the current function, where they must all be known before one is printed.
    let mut body = Vec::new();
    while let Some(instruction) = decoder.advance() {
        let op = instruction.op();
        let is_in_body = op == Op::Label || (!body.is_empty() && op != Op::FunctionEnd);
        if arranges_blocks && is_in_body {
            body.push(instruction.clone());
        } else {
            printer.body(&body);
            body.clear();
            printer.instruction(instruction, 0);
        }
    }
    printer.body(&body);
    printer.finish()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::{Options, assemble};

    fn words(text: &str) -> Vec<u32> {
        assemble(text, &Options::default()).unwrap().remove(0).words
    }

    #[test]
    fn names_come_from_debug_names_built_ins_and_types() {
        let text = r#"OpName %a "int"
            OpName %b "4"
            OpDecorate %c BuiltIn WorkgroupId
            %d = OpLabel
            %i = OpTypeInt 32 1
            %n = OpConstant %i -1
            %p = OpTypePointer Input %i
            %c = OpVariable %p Input"#;
        let style = Style { header: false, indent: false, ..Style::default() };
        expect![[r#"
            OpName %int "int"
            OpName %4 "4"
            OpDecorate %gl_WorkGroupID BuiltIn WorkgroupId
            %4_0 = OpLabel
            %int_0 = OpTypeInt 32 1
            %int_0_n1 = OpConstant %int_0 -1
            %_ptr_Input_int_0 = OpTypePointer Input %int_0
            %gl_WorkGroupID = OpVariable %_ptr_Input_int_0 Input
        "#]]
        .assert_eq(&disassemble(&words(text), &style).text());
    }

    #[test]
    fn names_cannot_blow_the_text_up() {
        let long = format!("OpName %a \"{}\" {}", "x".repeat(200_000), "OpBranch %a ".repeat(1000));
        let doubling: String =
            (1..64).map(|n| format!("%t{n} = OpTypeArray %t{0} %t{0}\n", n - 1)).collect();
        for text in [long, doubling] {
            assert!(disassemble(&words(&text), &Style::default()).bytes.len() < 300_000);
        }
    }

    #[test]
    fn what_is_not_understood_is_shown_as_words() {
        let module = words(
            "OpDecorate %a !77777 5 OpUnknown(65000, 2) 9 OpUnknown(249, 3) %a 1 OpReturn !0x5003e \
             1",
        );
        let shown =
            disassemble(&module, &Style { header: false, indent: false, ..Style::default() });
        expect![[r#"
            OpDecorate %1 !77777 !5
            OpUnknown(65000, 2) !9
            OpUnknown(249, 3) %1 !1
            OpReturn
            !0x0005003e !1
        "#]]
        .assert_eq(&shown.text());
        assert_eq!(
            shown.problems.iter().map(|problem| problem.word).collect::<Vec<_>>(),
            [5, 9, 11, 15]
        );
        assert_eq!(words(&shown.text()), module);
    }
}
