//! The hosts that are made of lines.

use super::{load, texts};

#[test]
fn amber_has_a_region_for_each_shader_in_assembly() {
    let script = "#!amber\n\
        SHADER vertex v PASSTHROUGH\n\
        SHADER fragment f GLSL\n\
        void main() {}\n\
        END\n\
        # spvasm: invalid\n\
        SHADER compute a \\\n SPIRV-ASM TARGET_ENV spv1.3 # note\r\n\
        OpNop\r\n  END # a\n\
        SHADER compute b SPIRV-ASM FILE b.spvasm\n\
        VIRTUAL_FILE c.spvasm\n\
        OpKill\n\
        END\n\
        SHADER compute c SPIRV-ASM VIRTUAL_FILE c.spvasm\n\
        SHADER compute d SPIRV-ASM\n\
        OpReturn\n\
        BUFFER x DATA_TYPE uint32 DATA 1 END\n";
    let file = load("a.amber", script);
    let facts = file.regions().iter().map(|it| {
        let target = it.target().map(|target| target.env.name);
        (it.name().unwrap(), it.text(), target, it.is_whole(), it.is_marked_invalid())
    });
    let expected = [
        ("a", "OpNop\r\n", Some("spv1.3"), true, true),
        ("c", "OpKill\n", None, true, false),
        ("d", "OpReturn\n", None, false, false),
    ];
    assert_eq!(facts.collect::<Vec<_>>(), expected);
}

#[test]
fn an_amber_file_may_hold_vkscript() {
    let script = "# SHADER compute s SPIRV-ASM\n\n[compute shader spirv]\nOpNop\n[test]\n";
    assert_eq!(texts("a.amber", script), ["OpNop\n"]);
}

#[test]
fn a_vkscript_section_leaves_out_its_comments() {
    let script = "[require]\n\
        x\n\
        [compute shader spirv]\n\
        OpNop\n\
        # note\n\
        OpKill\n\
        [vertex shader spirv hex]\n\
        0x1\n\
        [fragment shader spirv]\n\
        OpReturn";
    assert_eq!(texts("a.vkscript", script), ["OpNop\nOpKill\n", "OpReturn"]);
}

#[test]
fn a_fence_loses_the_margin_of_its_list_or_quotation() {
    let page = "```spvasm\r\n\
        OpNop\r\n\
        OpKill\r\n\
        ```\n\
        \n\
        - item\n  > ~~~spvasm title\n  > OpNop\n  >  OpKill\n  > ~~~\n\
        \n\
        ````md\n\
        ```spvasm\n\
        OpReturn\n\
        ```\n\
        ````\n\
        <!-- spvasm: invalid -->\n\
        ```spvasm\n\
        OpFoo\n\
        ```\n";
    assert_eq!(texts("a.md", page), ["OpNop\r\nOpKill\r\n", "OpNop\n OpKill\n", "OpFoo\n"]);
    let file = load("a.md", page);
    let marks: Vec<bool> = file.regions().iter().map(|it| it.is_marked_invalid()).collect();
    assert_eq!(marks, [false, false, true]);
}
