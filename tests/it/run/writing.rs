//! Writing a test: `--init`, `--record`, `--expect`, and a binary with its statements beside it.

use serde_json::json;
use spvasm_tests::Ran;

use super::{Case, finish, validated};

const DOUBLING: &str = "layout(local_size_x = 8) in;
    layout(constant_id = 4) const uint FACTOR = 2;
    layout(push_constant) uniform P { uint offset; };
    layout(binding = 0) buffer A { uint from[]; };
    layout(binding = 1) buffer B { uint to[]; };
    void main() { uint i = gl_GlobalInvocationID.x; to[i] = from[i] * FACTOR + offset + 1; }";

impl Case {
    fn statements(&self, name: &str) -> Vec<String> {
        let text = self.text(name);
        text.lines().filter_map(|line| line.strip_prefix(";! ")).map(Into::into).collect()
    }

    pub(super) fn spvasm(&self, args: &[&str]) -> Ran {
        finish(validated().current_dir(self.0.path()).args(args))
    }
}

#[test]
fn the_starter_fits_what_pointers_point_to_and_constants_that_share_an_id() {
    let case = Case::glsl(
        "#extension GL_EXT_buffer_reference : require
        layout(local_size_x_id = 0) in;
        layout(constant_id = 0) const uint SIDE = 32;
        shared float halves[SIDE / 2];
        layout(buffer_reference) buffer One { vec4 v; };
        layout(buffer_reference) buffer Many { float all[]; };
        layout(push_constant) uniform P { One one; Many many; };
        void main() { halves[0] = 1; many.all[0] = one.v.x + halves[0]; }",
    );
    case.run(&["--init"]);
    let expected = ["%SIDE = 32", "push = { one: &fill(0), many: &fill(0, 64) }"];
    assert_eq!(case.statements("case.spvasm")[2..], expected);
    case.run(&[]);
}

#[test]
fn a_computed_length_is_refused_only_where_it_overlaps() {
    let block = |members: &str| {
        Case::glsl(&format!(
            "layout(constant_id = 0) const int N = 4;
            layout(binding = 0) buffer B {{ {members} }} io;
            void main() {{ io.a[7] = 1; io.b = 2; }}"
        ))
    };
    assert_eq!(block("float b; float a[N * 2];").json(&[])["buffers"][0]["value"]["a"][7], 1.0);
    block("float a[N * 2]; float b;").refuses(&[], 1, "put such an array last");
}

#[test]
fn the_starter_names_slots_and_covers_its_buffer() {
    let case = Case::glsl(DOUBLING);
    case.run(&["--init"]);
    let expected = [
        "target vulkan1.2",
        "groups 8",
        "%FACTOR = 2",
        "0:1 = fill(0, 64)",
        "0:0 = fill(0, 64)",
        "push = { offset: 0 }",
    ];
    assert_eq!(case.statements("case.spvasm"), expected);
    assert_eq!(case.json(&[])["buffers"][1]["value"], json!(vec![1; 64]));
    let once = case.read("case.spvasm");
    case.run(&["--init"]);
    assert_eq!(case.read("case.spvasm"), once);
}

#[test]
fn the_starter_covers_its_image() {
    let case = Case::glsl(
        "layout(local_size_x = 8, local_size_y = 16) in;
        layout(binding = 0, r32ui) uniform writeonly uimage2D picture;
        void main() { imageStore(picture, ivec2(gl_GlobalInvocationID.xy), uvec4(7)); }",
    );
    case.run(&["--init"]);
    assert!(case.statements("case.spvasm").contains(&"groups 8, 4".into()));
    case.run(&["--expect", "%picture = fill(7)"]);
}

#[test]
fn the_starter_keeps_a_files_encoding_and_refuses_a_typo() {
    let case = Case::example("saxpy", ";! %x = [1]");
    let windows = format!("\u{feff}{}", case.text("case.spvasm").replace('\n', "\r\n"));
    case.write("case.spvasm", &windows);
    case.run(&["--init"]);
    let text = case.text("case.spvasm");
    assert!(text.starts_with("\u{feff};! %x = [1]\r\n"));
    assert!(text.contains(";! %y = fill(0.0, 64)\r\n"));
    assert_eq!(text.matches("%x = [").count() + text.matches("%x = fill").count(), 1);

    Case::example("saxpy", ";! %x = [1").refuses(&["--init"], 1, "expected `,` or `]`");
    case.refuses(&["--init", "--entry", "mian"], 1, "did you mean `main`?");
}

#[test]
fn an_expectation_can_be_a_flag() {
    let case =
        Case::example("saxpy", ";! push = 2\n;! %x = [1, 2]\n;! %y = [0, 0]\n;! expect %y[0] = 2");
    let both = case.json(&["--expect", "%y[1] = 4.1 within 0.2"]);
    assert_eq!(both["expectations"].as_array().unwrap().len(), 2);
    let own = case.json(&["--input", "%x=[5, 6]", "--expect", "%y=[10, 12]"]);
    assert_eq!(own["expectations"], json!([{"line": null, "passed": true, "message": null}]));
    case.refuses(&["--expect", "%y[1]=5"], 1, "--expect %y[1]=5: %y[1] is 4.0, not 5.0");
    case.refuses(&["--expect", "%z=5"], 2, "`%z` is not a resource");
}

#[test]
fn recording_adds_and_renews_expectations() {
    let comments = ";! push = 2\n;! %x = range(0, 40)\n;! %y = fill(0.5, 40)
;! expect %y[1] = 2.4 within 0.2 ; holds
;! expect %y[2..4] = [0,
;!   0] within 1 ulp ; fails";
    let case = Case::example("saxpy", comments);
    case.run(&["--record"]);
    let statements = case.statements("case.spvasm");
    assert_eq!(statements[3], "expect %y[1] = 2.4 within 0.2 ; holds");
    assert_eq!(statements[4], "expect %y[2..4] = [4.5, 6.5] within 1 ulp ; fails");
    assert!(statements[6].starts_with("expect %y = [0.5, 2.5, 4.5,"), "{statements:?}");
    case.meets(3);
    let once = case.read("case.spvasm");
    case.run(&["--record"]);
    assert_eq!(case.read("case.spvasm"), once);
    case.refuses(&["--record", "--push", "3"], 2, "cannot be used with");
}

#[test]
fn a_large_result_is_recorded_in_a_file_and_an_address_is_left_out() {
    let case = Case::example(
        "saxpy",
        ";! groups 16\n;! push = 2\n;! %x = range(0, 1000)\n;! %y = fill(0, 1000)",
    );
    case.run(&["--record"]);
    assert_eq!(case.statements("case.spvasm")[5], "expect %y = @\"case.y.expected.bin\"");
    assert_eq!(case.read("case.y.expected.bin")[3996..], 1998f32.to_le_bytes());
    case.meets(1);

    let linked = Case::glsl(
        "#extension GL_EXT_buffer_reference : require
        ;! %io = { word: &{ value: 4 } }
        layout(buffer_reference) buffer Word { uint value; };
        layout(binding = 0) buffer B { Word word; uint old; } io;
        void main() { io.old = io.word.value++; }",
    );
    linked.run(&["--record"]);
    assert_eq!(
        linked.statements("case.spvasm")[2..],
        ["expect %io = { old: 4 }", "expect %io.word = 5"]
    );
    linked.meets(2);
}

#[test]
fn a_binary_runs_with_flags_or_with_the_statements_beside_it() {
    let case = Case::glsl(DOUBLING);
    let binary = case.read("case.spv");
    let flags = ["--input", "0:0=range(0, 8)", "--input", "0:1=fill(0, 8)", "--expect", "0:1[3]=7"];
    let done = case.spvasm(&[&["run", "case.spv"], &flags[..]].concat());
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(done.out.contains("1 expectation met"), "{}", done.err);

    assert_eq!(case.spvasm(&["run", "case.spv", "--init"]).status, 0);
    assert_eq!(case.spvasm(&["run", "case.spv", "--record"]).status, 0);
    let statements = case.statements("case.spv.run");
    assert!(
        statements.iter().any(|line| line.starts_with("expect 0:1 = [1, 1,")),
        "{statements:?}"
    );
    assert_eq!(case.read("case.spv"), binary);

    case.write("case.spv.run", ";! 0:0 = fill(0, 8)\n;! 0:1 = fill(0, 8)\n;! expect 0:1[0] = 5");
    let failed = case.spvasm(&["run", "case.spv"]);
    assert_eq!(failed.status, 1, "{}", failed.err);
    assert!(failed.err.contains("case.spv.run:3:4"), "{}", failed.err);
    case.write("case.spv.run", ";! groups 1\n0:0 = fill(0, 8)");
    assert!(case.spvasm(&["run", "case.spv"]).err.contains("case.spv.run:2: expected a statement"));
    case.write("case.spv", &binary[..binary.len() - 10]);
    assert!(case.spvasm(&["run", "case.spv"]).err.contains("case.spv cannot run"));
}

#[test]
fn a_folder_is_searched_for_binaries_that_have_statements() {
    let case = Case::glsl(DOUBLING);
    case.write("case.spv.run", ";! 0:0 = [1]\n;! 0:1 = [0]\n;! push = 0\n;! expect 0:1[0] = 5");
    let failed = case.spvasm(&["test", "."]);
    assert_eq!(failed.status, 1, "{}", failed.out);
    assert!(failed.out.contains("case.spv.run:4: expect 0:1[0] = 5"), "{}", failed.out);
    let passed = case.spvasm(&["test", "case.spv", "--input", "0:0=[2]", "--expect", "0:1=[5]"]);
    assert_eq!(passed.status, 0, "{}", passed.out);
    assert!(passed.out.contains("1 passed, 0 failed"), "{}", passed.out);
}
