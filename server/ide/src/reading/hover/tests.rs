use expect_test::{Expect, expect};

use crate::testing::Fixture;

fn check(declarations: &str, body: &str, expected: Expect) {
    let fixture = Fixture::compute(declarations, body);
    let shown =
        super::hover(&fixture, fixture.offset).map_or("none".into(), |hover| hover.markdown);
    expected.assert_eq(&(shown.replace("\n\n", "\n") + "\n"));
}

#[test]
fn a_variable_shows_its_type_name_binding_and_decorations() {
    let declarations = r#"OpName %v "`[x](y)\n" OpDecorate %v DescriptorSet 1 OpDecorate %v Binding 2
        %a = OpTypeRuntimeArray %vec4 %p = OpTypePointer StorageBuffer %a %v = OpVariable %p StorageBuffer"#;
    check(
        declarations,
        "%e = OpAccessChain %q %v$0 %one",
        expect![[r#"
            ```
            %v: ptr<StorageBuffer, array<vec4<f32>>>
            ```
            ```spirv
            %v = OpVariable %p StorageBuffer
            ```
            Contents: uniform in the subgroup and the workgroup; not known to be uniform in the dispatch
            Debug name: `` `[x](y)n ``
            Set 1, binding 2
            Decorations: `DescriptorSet 1`, `Binding 2`
        "#]],
    );
}

#[test]
fn a_struct_shows_offsets_sizes_and_padding() {
    let declarations = r#"OpMemberName %S 0 "scale" OpMemberDecorate %S 0 Offset 0 OpMemberDecorate %S 1 Offset 16
        OpMemberDecorate %S 1 RowMajor OpMemberDecorate %S 1 MatrixStride 16 OpMemberDecorate %S 2 Offset 76
        OpMemberDecorate %S 3 Offset 96 OpMemberDecorate %In 0 Offset 4 OpDecorate %rest ArrayStride 16
        %m = OpTypeMatrix %vec4 2 %In = OpTypeStruct %int %rest = OpTypeRuntimeArray %vec4
        $0%S = OpTypeStruct %float %m %In %rest"#;
    check(
        declarations,
        "",
        expect![[r#"
        ```
        struct %S, 96 + 16n bytes
        offset   size  member
             0      4  0 scale: f32
             4     12  (padding)
            16     64  1: mat2x4<f32>, RowMajor, MatrixStride 16
            76      4  (overlap)
            76      8  2: struct %In
            84     12  (padding)
            96    16n  3: array<vec4<f32>>
        ```
        ```spirv
        %S = OpTypeStruct %float %m %In %rest
        ```
    "#]],
    );
    check(
        "$0%S = OpTypeStruct %bool %later %vec4",
        "",
        expect![[r#"
        ```
        struct %S
          0: bool
          1: ?
          2: vec4<f32>
        ```
        ```spirv
        %S = OpTypeStruct %bool %later %vec4
        ```
    "#]],
    );
}

#[test]
fn floats_and_vectors_are_folded() {
    let operands = "%x = OpSpecConstant %float 1.5 %pair = OpTypeVector %float 2
        %xs = OpSpecConstantComposite %pair %x %x";
    let value = |folded: &str| {
        let fixture = Fixture::compute(&format!("{operands} $0%k = OpSpecConstantOp {folded}"), "");
        let markdown = super::hover(&fixture, fixture.offset).unwrap().markdown;
        markdown.lines().find(|line| line.starts_with("Default")).unwrap().to_owned()
    };
    assert_eq!(value("%float FMul %x %x"), "Default value: `2.25` (0x40100000)");
    assert_eq!(value("%pair FNegate %xs"), "Default value: `(-1.5, -1.5)`");
    assert_eq!(value("%pair VectorShuffle %xs %xs 3 0xffffffff"), "Default value: `(1.5, ?)`");
}

#[test]
fn constants_are_decoded_and_folded() {
    let folded = "%short = OpTypeInt 16 1 %n = OpSpecConstant %short 3 $0%k = OpSpecConstantOp \
        %short SNegate %n";
    check(
        folded,
        "",
        expect![[r#"
            ```
            %k: i16
            ```
            ```spirv
            %k = OpSpecConstantOp %short SNegate %n
            ```
            Default value: `-3` (0xfffd)
            Uniformity: uniform in the dispatch
        "#]],
    );
    check(
        "%f16 = OpTypeFloat 16 $0%k = OpConstant %f16 0x1.8p+0",
        "",
        expect![[r#"
            ```
            %k: f16
            ```
            ```spirv
            %k = OpConstant %f16 0x1.8p+0
            ```
            Value: `0x1.8p+0` (1.5, 0x3e00)
            Uniformity: uniform in the dispatch
        "#]],
    );
    check(
        "$0%k = OpConstantComposite %vec4 %half %k %gone",
        "",
        expect![[r#"
            ```
            %k: vec4<f32>
            ```
            ```spirv
            %k = OpConstantComposite %vec4 %half %k %gone
            ```
            Value: `(0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, (0.5, …), …), …), …), …), …), …), …), …), …), …), …)`
            Uniformity: uniform in the dispatch
        "#]],
    );
}

#[test]
fn scopes_and_semantics_show_their_names_at_uses_and_at_the_definition() {
    check(
        "%k = OpConstant %uint 72",
        "OpMemoryBarrier %one $0%k",
        expect![[r#"
            ```
            %k: u32
            ```
            ```spirv
            %k = OpConstant %uint 72
            ```
            Value: `72` (0x48)
            As MemorySemantics: `AcquireRelease|UniformMemory`
            Uniformity: uniform in the dispatch
        "#]],
    );
    check(
        "$0%k = OpConstant %uint 2",
        "OpMemoryBarrier %k %k",
        expect![[r#"
            ```
            %k: u32
            ```
            ```spirv
            %k = OpConstant %uint 2
            ```
            Value: `2` (0x2)
            As MemorySemantics: `Acquire`
            As Scope: `Workgroup`
            Uniformity: uniform in the dispatch
        "#]],
    );
}

#[test]
fn functions_and_labels_show_their_place_in_the_flow() {
    check(
        "",
        "%x = OpFunctionCall %void $0%main",
        expect![[r#"
        ```
        fn %main() -> void
        ```
        ```spirv
        %main = OpFunction %void None %fn
        ```
        Entry point: GLCompute `main`
    "#]],
    );
    check(
        "",
        "OpBranch %next$0 %next = OpLabel",
        expect![[r#"
            ```spirv
            %next = OpLabel
            ```
            Reached from `%entry`
            Control flow: uniform in the dispatch
        "#]],
    );
}

#[test]
fn instructions_show_operands_needs_and_a_link() {
    check(
        "",
        "%x = OpGroupNonUniform$0Ballot %uint",
        expect![[r#"
        ```
        %<Result> = OpGroupNonUniformBallot %<Result Type> %<Execution> %<Predicate>
        ```
        Gives a mask with a bit for each active invocation whose predicate is true.
        Needs `GroupNonUniformBallot`
        Available in SPIR-V 1.3 and later
        Opcode 339
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#OpGroupNonUniformBallot)
    "#]],
    );
    check(
        "",
        "%x = OpFma$0KHR",
        expect![[r#"
        ```
        %<Result> = OpFmaKHR %<Result Type> %<Operand 1> %<Operand 2> %<Operand 3>
        ```
        Gives `a * b + c`, with a single rounding.
        Needs `FMAKHR`
        Available in `SPV_KHR_fma`
        Opcode 4427
        [Specification](https://github.khronos.org/SPIRV-Registry/extensions/KHR/SPV_KHR_fma.html)
    "#]],
    );
    check(
        "%glsl = OpExtInstImport \"GLSL.std.450\"",
        "%x = OpExtInst %float %glsl FM$0ix %half",
        expect![[r#"
        ```
        FMix %<x> %<y> %<a>
        ```
        Blends linearly: `x * (1 - a) + y * a`.
        Available in SPIR-V 1.0 and later
        Instruction 46 of `GLSL.std.450`
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/GLSL.std.450.html#_extended_instructions)
    "#]],
    );
    check(
        "%x = OpSpecConstantOp %uint IA$0dd %one %one",
        "",
        expect![[r#"
        ```
        %<Result> = OpIAdd %<Result Type> %<Operand 1> %<Operand 2>
        ```
        Adds integers, signed or not; overflow wraps.
        Available in SPIR-V 1.0 and later
        Opcode 128
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#OpIAdd)
    "#]],
    );
    check(
        "",
        "%x = OpNo$0Such",
        expect![[r#"
        none
    "#]],
    );
}

#[test]
fn enumerants_and_literals_show_their_kind() {
    check(
        "OpCapability Geo$0metry",
        "",
        expect![[r#"
        ```
        Geometry
        ```
        `Capability` 2
        Also declares `Shader`
        Available in SPIR-V 1.0 and later
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#_capability)
    "#]],
    );
    check(
        "",
        "OpStore %p %one Volatile|Ali$0gned 4",
        expect![[r#"
        ```
        Volatile
        ```
        `MemoryAccess` 0x1
        Available in SPIR-V 1.0 and later
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#_memory_operands)
        ```
        Aligned <LiteralInteger>
        ```
        `MemoryAccess` 0x2
        Available in SPIR-V 1.0 and later
        [Specification](https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#_memory_operands)
    "#]],
    );
    check(
        "OpExecutionMode %main LocalSize 1 $02 3",
        "",
        expect![[r#"
        `y size` of `OpExecutionMode`
    "#]],
    );
}

#[test]
fn an_instruction_shows_its_source_line() {
    let shown = |code: &str| {
        let source = "%f = OpString \"a.comp\" OpSource GLSL 450 %f \"one\n```two\"";
        let fixture = Fixture::new(&format!("{source}\n%t = OpTypeBool\n{code}"));
        super::hover(&fixture, fixture.offset).unwrap().markdown
    };
    let source_line = "Line 2 of `a.comp`\n\n````\n```two\n````\n\n";
    assert_eq!(shown("OpLine %f 2$0 0"), format!("{source_line}`Line` of `OpLine`"));
    assert!(shown("OpLine %f 2 0 %x = OpUn$0def %t").starts_with(source_line));
    assert!(shown("OpLine %f 2 0 %x$0 = OpUndef %t").starts_with(source_line));
    assert!(!shown("OpLine %f 2 0 %x = OpUndef %t$0").contains("a.comp"));
}

#[test]
fn a_value_a_block_and_a_variable_show_their_uniformity() {
    let text = r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %height %kind %total
        OpDecorate %kind Flat OpDecorate %Total Block
        %void = OpTypeVoid %bool = OpTypeBool %float = OpTypeFloat 32 %uint = OpTypeInt 32 0
        %first = OpConstant %uint 0 %one = OpConstant %float 1 %Total = OpTypeStruct %float
        %input = OpTypePointer Input %float %own = OpTypePointer Function %float
        %block = OpTypePointer StorageBuffer %Total %field = OpTypePointer StorageBuffer %float
        %height = OpVariable %input Input %kind = OpVariable %input Input
        %total = OpVariable %block StorageBuffer
        %fn = OpTypeFunction %void %unary = OpTypeFunction %float %float
        %negate = OpFunction %float None %unary %x = OpFunctionParameter %float %start = OpLabel
        %minus = OpFNegate %float %x OpReturnValue %minus OpFunctionEnd
        %main = OpFunction %void None %fn %entry = OpLabel %slot = OpVariable %own Function
        %h = OpLoad %float %height %k = OpLoad %float %kind OpStore %slot %k
        %at = OpAccessChain %field %total %first %sum = OpLoad %float %at
        %fixed = OpFunctionCall %float %negate %one %flat = OpFunctionCall %float %negate %k
        %low = OpFOrdLessThan %bool %h %one OpSelectionMerge %done None
        OpBranchConditional %low %then %done %then = OpLabel OpBranch %done
        %done = OpLabel OpReturn OpFunctionEnd"#;
    let mut shown = String::new();
    for name in "one h k sum fixed flat minus slot kind then done float".split(' ') {
        let fixture =
            Fixture::new(&text.replacen(&format!("%{name} ="), &format!("%$0{name} ="), 1));
        let markdown = super::hover(&fixture, fixture.offset).unwrap().markdown;
        let line = markdown.lines().find(|line| line.contains("in the "));
        shown += &format!("{name}: {}\n", line.unwrap_or("none"));
    }
    expect![[r#"
        one: Uniformity: uniform in the dispatch
        h: Uniformity: divergent in the quad, since `%height` is an input of each vertex or fragment
        k: Uniformity: uniform in the quad and the primitive; divergent in the subgroup, since `%kind` is different in each primitive
        sum: Uniformity: not known to be uniform in the quad, the primitive, the subgroup or the dispatch
        fixed: Uniformity: uniform in the dispatch
        flat: Uniformity: uniform in the quad and the primitive; divergent in the subgroup, since `%kind` is different in each primitive
        minus: Uniformity: uniform in the quad and the primitive; divergent in the subgroup, since `%kind` is different in each primitive
        slot: Contents: uniform in the quad and the primitive; divergent in the subgroup, since `%kind` is different in each primitive
        kind: Contents: uniform in the quad and the primitive; divergent in the subgroup, since `%kind` is different in each primitive
        then: Control flow: divergent in the quad, since `%height` is an input of each vertex or fragment
        done: Control flow: uniform in the dispatch
        float: none
    "#]].assert_eq(&shown);
}
