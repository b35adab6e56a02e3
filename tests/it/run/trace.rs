//! Traced values equal ones that the tests compute, and instrumented modules are valid.

use serde_json::Value;
use spvasm_tests::judge;

use super::{Case, finish};

pub fn values<'a>(result: &'a Value, id: &str) -> Vec<&'a str> {
    let traced = result["trace"]["values"].as_array().unwrap();
    let Some(found) = traced.iter().find(|value| value["id"] == id) else { return Vec::new() };
    found["values"].as_array().unwrap().iter().map(|value| value.as_str().unwrap()).collect()
}

/// The first value of each id in a trace.
fn first_values(result: &Value) -> Vec<&str> {
    let traced = result["trace"]["values"].as_array().unwrap();
    traced.iter().map(|value| value["values"][0].as_str().unwrap()).collect()
}

fn entered(result: &Value, label: &str) -> u64 {
    let blocks = result["trace"]["blocks"].as_array().unwrap();
    blocks.iter().find(|it| it["label"] == label).unwrap()["entered"].as_u64().unwrap()
}

/// Traces an invocation, and asserts that spirv-val takes the instrumented module.
fn trace(case: &Case, env: &str, invocation: &str) -> Value {
    let result = case.json(&["--trace", invocation, "--emit", "probed.spvasm"]);
    let succeeds = |tool: &str, args: &[&str]| {
        let mut command = judge(tool);
        command.current_dir(case.0.path()).args(["--target-env", env]).args(args);
        let done = finish(&mut command);
        assert_eq!(done.status, 0, "{}", done.err);
    };
    succeeds("spirv-as", &["probed.spvasm", "-o", "probed.spv"]);
    succeeds("spirv-val", &["probed.spv"]);
    result
}

#[test]
fn a_loop_in_a_call() {
    let case =
        Case::example("matmul", ";! %n = 4\n;! %a = range(0, 16)\n;! %b = range(8, 0, -0.5)");
    let result = trace(&case, "vulkan1.1", "3,1,0");
    let mut sum = 0.0f32;
    let mut sums = vec![format!("{sum:?}")];
    for k in 0..4 {
        let of_a = (4 + k) as f32;
        let of_b = 8.0 - 0.5 * (4 * k + 3) as f32;
        sum += of_a * of_b;
        sums.push(format!("{sum:?}"));
    }
    assert_eq!(values(&result, "%sum"), sums);
    assert_eq!(values(&result, "%element"), sums[4..]);
    assert_eq!(values(&result, "%more"), ["true", "true", "true", "true", "false"]);
    assert_eq!(values(&result, "%id"), vec!["[3, 1, 0]"]);
    assert_eq!(values(&result, "%j"), vec!["3"]);
    assert_eq!(entered(&result, "%loop"), 5);
    assert_eq!(entered(&result, "%body"), 4);
}

#[test]
fn branches_between_barriers() {
    let case =
        Case::example("reduce", ";! groups 2\n;! push = [0, 128]\n;! %values = range(0, 130)");
    let result = trace(&case, "vulkan1.1", "69");
    // Invocation 69 is number 5 of the second workgroup.
    let mut shared: Vec<u32> = (64..128).collect();
    let mut sums = Vec::new();
    for width in [32, 16, 8, 4, 2, 1] {
        for lane in 0..width {
            shared[lane] += shared[lane + width];
        }
        if 5 < width {
            sums.push(shared[5].to_string());
        }
    }
    assert_eq!(values(&result, "%sum"), sums);
    assert_eq!(entered(&result, "%add"), 3);
    assert_eq!(entered(&result, "%added"), 6);
    assert_eq!(entered(&result, "%write"), 0);
    assert!(values(&result, "%total").is_empty());
    assert_eq!(
        result["buffers"][0]["value"][129], shared[0],
        "tracing leaves the results as they are"
    );
}

#[test]
fn every_type_of_value() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        ;! %from = { h: [0.1, -2], b: [-3, 4, 5], l: [-9000000000, 1], d: 0.1, m: range(0, 4),
        ;!           s: { on: 1, pair: [7, 8] } }
        struct S { uint16_t on; int pair[2]; };
        layout(binding = 0) buffer A {
            f16vec2 h; i8vec3 b; i64vec2 l; double d; mat2 m; S s;
        } from;
        layout(binding = 1) buffer B {
            f16vec2 h; i8vec3 b; i64vec2 l; double d; mat2 m; S s; bvec2 c;
        } to;
        void main() {
            to.h = from.h; to.b = from.b; to.l = from.l;
            to.d = from.d; to.m = from.m; to.s = from.s;
            to.c = lessThan(from.m[0], vec2(0.5));
        }";
    let result = trace(&Case::glsl(source), "vulkan1.2", "0");
    let all = first_values(&result);
    let wanted = [
        "[0.1, -2.0]",
        "[-3, 4, 5]",
        "[-9000000000, 1]",
        "0.1",
        "[[0.0, 1.0], [2.0, 3.0]]",
        "{ on: 1, pair: [7, 8] }",
        "[true, false]",
    ];
    assert!(wanted.iter().all(|it| all.contains(it)), "{all:?}");
}

#[test]
fn narrow_types_that_may_only_be_stored() {
    let source = "#extension GL_EXT_shader_16bit_storage : require
        ;! %io = { from: [1.5, 2] }
        layout(binding = 0) buffer B { f16vec2 from; vec2 to; } io;
        void main() { io.to = vec2(io.from); }";
    let result = trace(&Case::glsl_for("vulkan1.0", source), "vulkan1.0", "0");
    assert_eq!(result["trace"]["values"][0]["values"][0], "[1.5, 2.0]");
}

#[test]
fn entry_points_that_do_not_run_stay_valid() {
    let result =
        trace(&Case::new(include_str!("../../fixtures/two-entries.spvasm")), "vulkan1.2", "0");
    assert_eq!(values(&result, "%5"), ["3", "1"]);
}

#[test]
fn a_full_record_says_that_it_was_cut() {
    let case = Case::glsl(
        ";! expect %io = [[60000, 0, 0, 0], fill(0), fill(0), fill(0)]
        layout(binding = 0) buffer B { mat4 m; } io;
        void main() { for (int i = 0; i < 60000; i++) { mat4 m = io.m; m[0][0] += 1; io.m = m; } }",
    );
    let done = case.command("run", &["--trace", "0"]);
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(done.err.contains("the trace was cut short"), "{}", done.err);
}

/// A loop of more turns than a trace holds. It adds 2 to `%sum` at each.
pub fn long_loop() -> Case {
    let case = Case::example("matmul", ";! %n = 1\n;! %a = fill(1)\n;! %b = fill(2)");
    let text = case
        .text("case.spvasm")
        .replace("%bool %k %n", "%bool %k %turns")
        .replace("%uint_0 %i %k", "%uint_0 %i %j")
        .replace("%uint_0 %k %j", "%uint_0 %i %j")
        .replace("%float_0 =", "%turns = OpConstant %uint 150000\n%float_0 =");
    case.write("case.spvasm", text);
    case
}

#[test]
fn a_turn_after_the_cut_is_recorded_by_a_second_run() {
    let case = long_loop();
    for device in ["cpu", "sim"] {
        let listing = case.run(&["--trace", "0", "--turn", "149000", "--device", device]);
        let said = |start: &str| {
            let line = listing.lines().find(|line| line.contains(start)).unwrap();
            line.split("; ").nth(1).unwrap()
        };
        assert_eq!(said("%sum = OpPhi"), "297998.0 (149000 of 150001)", "{listing}");
        assert_eq!(said("%loop = OpLabel"), "entered 150001 times");
        assert_eq!(said("%element = "), "300000.0");
    }
}

#[test]
fn the_listing_has_values_beside_instructions() {
    let case = Case::example("saxpy", ";! push = 2\n;! %x = [1, 2]\n;! %y = [5, 6]");
    let line = |invocation: &str, start: &str| {
        let out = case.run(&["--trace", invocation]);
        out.lines().find(|line| line.contains(start)).unwrap().split("; ").nth(1).map(String::from)
    };
    assert_eq!(line("1,0,0", "%sum = OpFAdd").as_deref(), Some("10.0"));
    assert_eq!(line("2,0,0", "%body = OpLabel").as_deref(), Some("not entered"));
    case.refuses(&["--trace", "64,0,0"], 2, "the dispatch has 64 x 1 x 1");
}

#[test]
fn values_that_are_only_moved_equal_those_of_the_device() {
    let case = Case::glsl(
        ";! %io = { from: [1, 2, 3, 4], index: 1 }
        struct Pair { vec2 v; int n; };
        layout(binding = 0) buffer B { vec4 from; int index; vec4 to; } io;
        void twice(inout float x) { x *= 2; }
        void main() {
            vec4 v = io.from.wzyx;
            v.y = 9;
            Pair pair = Pair(v.xy, -5);
            float picked[2] = float[](pair.v.y, 0.5);
            picked[io.index] = 6;
            float doubled = v.z;
            twice(doubled);
            Pair never_set;
            Pair copy = never_set;
            io.to = vec4(pair.v.x, picked[1], doubled, pair.n);
        }",
    );
    let result = trace(&case, "vulkan1.2", "0");
    assert_eq!(result["buffers"][0]["value"]["to"], serde_json::json!([4.0, 6.0, 4.0, -5.0]));
    let all = first_values(&result);
    for wanted in [
        "[4.0, 9.0, 2.0, 1.0]",
        "{ v: [4.0, 9.0], n: -5 }",
        "[9.0, 0.5]",
        "{ v: [undefined, undefined], n: undefined }",
        "[4.0, 6.0, 4.0, -5.0]",
    ] {
        assert!(all.contains(&wanted), "{wanted} is not among {all:?}");
    }
}

#[test]
fn probes_are_not_unrolled_and_blocks_in_a_row_share_one() {
    let case = Case::glsl(
        "#extension GL_EXT_control_flow_attributes : require
        layout(binding = 0) buffer B { float data[16]; } io;
        void main() { [[unroll]] for (int i = 0; i < 16; i++) io.data[i] = float(i) * 2 + 1; }",
    );
    let result = trace(&case, "vulkan1.2", "0");
    assert!(result["compile_ms"].as_f64().unwrap() > 0.0);
    let probed = case.text("probed.spvasm");
    assert!(!probed.contains(" Unroll"));
    // The header shares one with the condition, and the body with the step. One more call is that
    // of the entry point's own function.
    assert_eq!(result["trace"]["blocks"].as_array().unwrap().len(), 6);
    assert_eq!(probed.matches("OpFunctionCall").count(), 4 + 1);
}
