use expect_test::expect;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvasm_semantics::{Document, Settings, TextSize};

use super::*;

const MODULE: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %dots %params %picture
OpExecutionMode %main LocalSize 32 1 1
OpName %dots "cloud"
OpMemberName %Dot 0 "at"
OpMemberName %Dot 1 "mass"
OpMemberName %Params 0 "scale"
OpMemberName %Params 1 "steps"
OpDecorate %n SpecId 3
OpMemberDecorate %Dot 0 Offset 0
OpMemberDecorate %Dot 1 Offset 8
OpDecorate %array ArrayStride 16
OpDecorate %Dots Block
OpMemberDecorate %Dots 0 Offset 0
OpDecorate %Params Block
OpMemberDecorate %Params 0 Offset 0
OpMemberDecorate %Params 1 Offset 4
OpDecorate %dots DescriptorSet 0
OpDecorate %dots Binding 0
OpDecorate %picture DescriptorSet 0
OpDecorate %picture Binding 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%f32 = OpTypeFloat 32
%u32 = OpTypeInt 32 0
%n = OpSpecConstant %u32 5
%vec2 = OpTypeVector %f32 2
%Dot = OpTypeStruct %vec2 %f32
%array = OpTypeRuntimeArray %Dot
%Dots = OpTypeStruct %array
%Params = OpTypeStruct %f32 %u32
%Image = OpTypeImage %f32 2D 0 0 0 1 Unknown
%Sampled = OpTypeSampledImage %Image
%p_Dots = OpTypePointer StorageBuffer %Dots
%p_Params = OpTypePointer PushConstant %Params
%p_Sampled = OpTypePointer UniformConstant %Sampled
%dots = OpVariable %p_Dots StorageBuffer
%params = OpVariable %p_Params PushConstant
%picture = OpVariable %p_Sampled UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%count = OpArrayLength %u32 %dots 0
%p = OpLoad %Params %params
%s = OpLoad %Sampled %picture
OpReturn
OpFunctionEnd
"#;

/// The module under some comments, and the offset of their `$0`.
fn fixture(comments: &str) -> (Document, TextSize) {
    let text = format!("{}\n{MODULE}", comments.replace("$0", ""));
    (
        Document::new(&text, Settings::default()),
        TextSize::new(comments.find("$0").unwrap_or(0) as u32),
    )
}

fn warnings(comments: &str) -> String {
    let (document, _) = fixture(comments);
    let found = crate::diagnostics::diagnostics(&document, 100, 0.into()).items;
    found
        .iter()
        .map(|it| format!("{:?} `{}`: {}\n", it.severity, document.slice(it.range), it.message))
        .collect()
}

fn labels(comments: &str) -> String {
    let (document, offset) = fixture(comments);
    complete(&document, offset)
        .unwrap()
        .items
        .iter()
        .map(|it| &*it.label)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn mistakes_are_warnings_on_their_words() {
    let found = warnings(
        ";! target vulkan1.9\n\
         ;! allow undefind-id\n\
         ;! entry mian\n\
         ;! %dost = fill(0, 4)\n\
         ;! %n = 1.5\n\
         ;! %params = { scael: 2 }\n\
         ;! %dots = range(0, 7)\n\
         ;! %picture = { size: [2, 2], filter: smooth }\n\
         ;!!!! a banner",
    );
    expect![[r#"
        Warning `vulkan1.9`: `vulkan1.9` is not a target environment; did you mean `vulkan1.0`?
        Warning `undefind-id`: `undefind-id` is not a code; did you mean `undefined-id`?
        Warning `mian`: there is no entry point `mian`; did you mean `main`?
        Warning `%dost`: `%dost` is not a resource or a specialization constant of this module; did you mean `%dots`?
        Warning `1.5`: 1.5 is not a whole number, which u32 needs
        Warning `scael`: %Params has no member `scael`; did you mean `scale`?
        Warning `range(0, 7)`: 7 numbers do not make whole elements of [%Dot], which have 3 each
        Warning `smooth`: this cannot be its filter; use `nearest`, `linear`
    "#]]
    .assert_eq(&found);
}

#[test]
fn expectations_are_held_against_the_inputs() {
    let found = warnings(
        ";! %cloud = fill(0, 4)\n\
         ;! expect %dots[4] = [0, 0, 0]\n\
         ;! expect %dots[1].mas = 1\n\
         ;! expect %dots[0..2] = [1, 2, 3]\n\
         ;! expect %params.scale = 1\n\
         ;! expect 0:7 = 1\n\
         ;! expect %dots[3].at = [1, 2] within 2 ulp",
    );
    expect![[r#"
        Warning `[4]`: this is outside [%Dot; 4], whose indexes are below 4
        Warning `.mas`: %Dot has no member `mas`; did you mean `mass`?
        Warning `[1, 2, 3]`: this has 3 numbers, but [%Dot; 2] has 6
        Warning `%params`: `%params` holds push constants, which a run cannot change
        Warning `0:7`: nothing has set 0 and binding 7; use `0:0`, `0:1`
    "#]]
    .assert_eq(&found);
}

#[test]
fn checking_allocates_nothing_and_reads_no_file() {
    assert_eq!(
        warnings(
            ";! %dots = fill(1, 60000000)\n;! %picture = @missing.png\n;! expect %picture[9][9] = \
             [0, 0, 0, 0]"
        ),
        ""
    );
    assert_eq!(warnings(";! %dots = @missing.npy\n;! expect %dots[100].mass = 1"), "");
    assert!(warnings(";! %dots = fill(1, 18446744073709551615)").contains("too large"));
}

#[test]
fn completes_by_context() {
    assert!(labels(";! $0").starts_with("%dots %params %picture %n target"));
    assert!(labels(";! exp$0").ends_with(" expect"));
    assert_eq!(labels(";! expect %$0"), "%dots %picture");
    assert_eq!(labels(";! %dots = [1, 2\n;! exp$0"), labels(";! $0"));
    assert_eq!(labels(";! %dots = [1, 2\n;! expect %d$0"), "%dots %picture");
    assert!(labels(";! target vulkan1.$0").contains("vulkan1.2"));
    assert_eq!(labels(";! entry $0"), "main");
    assert_eq!(labels(";! expect %d$0"), "%dots %picture");
    assert_eq!(labels(";! expect %dots[0].$0"), "at mass");
    assert_eq!(labels(";! expect %dots[0].mass = 1 $0"), "within");
    assert_eq!(labels(";! %params = { scale: 1, s$0 }"), "scale steps");
    assert_eq!(labels(";! dispatch main push { $0"), "scale steps");
    assert_eq!(labels(";! %dots = [{ at: [1, 2] },\n;!   { $0"), "at mass");
    assert_eq!(labels(";! %picture = { filter: $0"), "nearest linear");
    assert!(labels(";! %dots = $0").starts_with("range fill random "));
    let (document, offset) = fixture("; plain $0");
    assert!(complete(&document, offset).is_none());
}

#[test]
fn the_starting_set_is_clean_and_complete() {
    let (document, _) = fixture("; A module");
    let spvasm_tree::Edit { range, text: lines } =
        starter(document.modules().next().unwrap()).unwrap();
    assert_eq!(range.start(), TextSize::of("; A module\n"));
    expect![[r#"
        ;! target vulkan1.3
        ;! groups 1
        ;! %n = 5
        ;! %dots = fill(0.0, 64)
        ;! %params = { scale: 0.0, steps: 0 }
        ;! %picture = { size: [64, 64] }
    "#]]
    .assert_eq(&lines);
    assert_eq!(warnings(&lines), "");
    assert_eq!(starter(fixture(&lines).0.modules().next().unwrap()), None);
}

#[test]
fn names_lead_to_their_definitions() {
    for comment in [";! %dots$0 = fill(0, 1)", ";! expect $0%cloud[0].mass = 1"] {
        let (document, offset) = fixture(comment);
        let (module, _, id) = id_at(&document, offset).unwrap();
        assert_eq!(module.name(id), "dots");
    }
    let (document, offset) = fixture(";! %dots = fi$0ll(0, 1)");
    let (_range, text) = hover(&document, offset).unwrap();
    assert!(text.contains("fill(VALUE[, COUNT])"));
}

/// Statements that are mostly well formed, so that they get past the parser.
fn statements() -> impl Strategy<Value = String> {
    let words =
        |words: &'static str| select(Vec::from_iter(words.split(' '))).prop_map(String::from);
    let number = || {
        words(
            "0 1 2 3 6 -1 0.5 -0 1e300 nan -inf 0x1p9999 0xffffffff 18446744073709551615 true \
             linear R32f",
        )
    };
    let leaf = prop_oneof![
        4 => number(),
        1 => words("@none.npy @none.png &%dots &%picture [] {}"),
        2 => (words("range random fill"), vec(number(), 1..5))
            .prop_map(|(name, all)| format!("{name}({})", all.join(", "))),
    ];
    let value = leaf.prop_recursive(3, 12, 3, move |inner| {
        let member = (words("at mass scale 0 1 size texels format filter"), inner.clone());
        prop_oneof![
            vec(inner.clone(), 1..4).prop_map(|all| format!("[{}]", all.join(",\n;! "))),
            vec(member.prop_map(|(name, value)| format!("{name}: {value}")), 1..3)
                .prop_map(|all| format!("{{ {} }}", all.join(", "))),
            (words("fill( f16( u64( &("), inner, words(") ,2)"))
                .prop_map(|(open, inner, close)| open + &inner + &close),
        ]
    });
    let head = words("%dots= %picture= %params= %n= 0:0:0= push= expect expect expect");
    let place = (
        words("%dots %dots %picture 0:1 %params"),
        vec(words("[0] [1] [1..] [..2] [2..1] .at .0 [999999999]"), 0..4),
    );
    let statement = (head, place, value).prop_map(|(head, (root, steps), value)| match &*head {
        "expect" => format!(";! expect {root}{} = {value}\n", steps.concat()),
        _ => format!(";! {head}{value}\n"),
    });
    vec(statement, 1..4).prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_comments_give_answers_inside_the_text(
        text in statements(),
        at: Index,
        slip in "[ ;!%.:,=@&\"é\\[\\](){}\r\n]{0,2}",
    ) {
        let (before, after) = text.split_at(at.index(text.len()));
        let inputs = ";! %dots = fill(0, 2)\n;! %picture = { size: [2, 3] }";
        let comments = format!("{inputs}\n{before}{slip}$0{after}");
        let (document, offset) = fixture(&comments);
        for found in diagnose(&document, false) {
            prop_assert!(!document.slice(found.range).is_empty(), "{found:?}");
        }
        if let Some(suggestions) = complete(&document, offset) {
            prop_assert_eq!(suggestions.range.end(), offset);
        }
        if let Some((range, _text)) = hover(&document, offset) {
            prop_assert!(range.contains_inclusive(offset));
        }
        let module = document.modules().next().unwrap();
        let statements = spvasm_script::Script::of(module).statements;
        let files = Some(&Default::default());
        let settings = spvasm_script::Settings { statements: &statements, entry: None, files };
        let plan = spvasm_script::Plan::new(module, settings);
        prop_assert!(!plan.problems.is_empty() || !plan.job.dispatches.is_empty());
    }
}
