//! What Vulkan forbids gets a sentence instead of a dispatch, and what is left out gets a note.

use serde_json::json;

use super::Case;

#[test]
fn a_float_exchange_turns_on_its_feature_in_each_storage_class() {
    let case = Case::glsl(
        "#extension GL_EXT_shader_atomic_float : require
        ;! %io = [1.5, 0]
        ;! expect %io = [4, 1.5]
        layout(binding = 0) buffer B { float value; float old; } io;
        shared float kept;
        void main() { atomicExchange(kept, atomicExchange(io.value, 4.0)); io.old = kept; }",
    );
    case.meets(1);
}

#[test]
fn a_format_must_allow_what_is_done_with_it() {
    let integers = ";! %picture = { size: [1, 1], format: R32ui }
        ;! %how = { filter: linear }
        layout(binding = 0) uniform utexture2D picture;
        layout(binding = 1) uniform sampler how;
        layout(binding = 2) buffer B { uvec4 texel; } io;
        void main() { io.texel = textureLod(usampler2D(picture, how), vec2(0), 0); }";
    let case = Case::glsl(integers);
    case.refuses(&[], 1, "cannot filter linearly in the format `R32ui`");
    case.run(&["--input", "%how={ filter: nearest }"]);
    case.refuses(
        &["--input", "%picture={ size: [1, 1], format: R32i }"],
        2,
        "cannot be its format",
    );

    let compared = Case::glsl(
        ";! %picture = { size: [1, 1] }
        layout(binding = 0) uniform sampler2DShadow picture;
        layout(binding = 1) buffer B { float lit; } io;
        void main() { io.lit = textureLod(picture, vec3(0), 0); }",
    );
    compared.run(&[]);
    let colours = compared.command("run", &["--input", "%picture={ size: [1, 1], format: Rgba8 }"]);
    assert!(colours.status != 0, "{}", colours.err);
    assert!(colours.err.contains("format"), "{}", colours.err);
}

#[test]
fn a_workgroup_must_be_able_to_have_the_required_subgroups() {
    let case = Case::glsl(
        "layout(local_size_x = 1024) in;
        layout(binding = 0) buffer B { uint size; } io;
        void main() { io.size = 1; }",
    );
    let devices = super::finish(super::validated().arg("devices")).out;
    let size = devices.trim_end().trim_end_matches(')').rsplit(' ').next().unwrap();
    case.refuses(&["--subgroup", size], 1, "`maxComputeWorkgroupSubgroups`");
}

#[test]
fn cooperative_matrices_get_full_subgroups() {
    let source = "#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        ;! expect %io = fill(2)
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer B { float data[64]; } io;
        void main() {
            coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m =
                coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(2.0);
            coopMatStore(m, io.data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
        }";
    Case::glsl(source).meets(1);
    Case::glsl(&source.replace("x = 32", "x = 3")).refuses(&[], 1, "need to be full");
}

#[test]
fn a_uniform_buffer_may_end_inside_a_word() {
    Case::glsl(
        "#extension GL_EXT_shader_16bit_storage : require
        ;! %one = 7
        ;! %three = [1, 2, 30]
        ;! expect %io = 37
        layout(binding = 0) uniform A { uint16_t value; } one;
        layout(binding = 1) uniform B { uint16_t a; uint16_t b; uint16_t c; } three;
        layout(binding = 2) buffer C { uint sum; } io;
        void main() { io.sum = uint(one.value) + uint(three.c); }",
    )
    .meets(1);
}

#[test]
fn a_module_is_checked_as_it_is_specialized() {
    let case = Case::glsl(
        "layout(constant_id = 0) const int N = 1;
        layout(binding = 0) buffer B { uint a[N]; uint b; } io;
        void main() { io.b = 9; }",
    );
    case.run(&[]);
    case.refuses(&["--spec", "0=2"], 1, "not valid as it is specialized");
    let matmul = Case::example("matmul", ";! %n = 17");
    matmul.refuses(&[], 1, "not valid as it is specialized");
}

#[test]
fn inputs_left_at_zero_and_empty_dispatches_are_noted() {
    let case = Case::glsl(
        "layout(push_constant) uniform P { uint scale; } params;
        layout(binding = 0) buffer A { uint value; } from;
        layout(binding = 1) buffer B { uint value; } to;
        void main() { to.value = params.scale * from.value; }",
    );
    let both = "`%from` and `%params` have no value, so they were left at zero";
    assert_eq!(case.json(&[])["notes"], json!([both]));
    let one = "`%params` has no value, so it was left at zero";
    assert_eq!(case.json(&["--input", "%from=1"])["notes"], json!([one]));
    let given = ["--input", "%from=0", "--push", "0", "--groups"];
    assert_eq!(case.json(&[&given[..], &["1"]].concat())["notes"], json!([]));
    let nothing = "`main` ran nothing with 2 x 0 x 1 workgroups";
    assert_eq!(case.json(&[&given[..], &["2,0"]].concat())["notes"], json!([nothing]));
}

#[test]
fn printing_follows_c_and_leaves_nothing_for_a_layer_to_print() {
    let case = Case::glsl(
        r#"#extension GL_EXT_debug_printf : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        ;! %io = [255, inf]
        layout(binding = 0) buffer B { uint64_t big; float endless; } io;
        void main() {
            debugPrintfEXT("%ul %lu %.4d %.2a [%08f]", io.big, io.big, -42, 0.1, io.endless);
        }"#,
    );
    let printed = &case.json(&["--emit", "emitted.spvasm"])["printed"];
    assert_eq!(*printed, json!(["ff 255 -0042 0x1.9ap-4 [     inf]"]));
    assert!(!case.text("emitted.spvasm").contains("DebugPrintf"));
}
