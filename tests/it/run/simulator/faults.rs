//! Each kind of fault: its page, its words, and what is no fault.

use serde_json::json;
use spvasm_tests::{feed, judge, spvasm};
use spvasm_validate::Code;

use super::shader;
use crate::run::{Case, finish};
use crate::validation::pages::example;

#[test]
fn each_page_has_a_valid_module_with_its_fault_and_one_without() {
    for &name in spvasm_simulator::code::ALL {
        let code = Code::named(name).unwrap_or_else(|| panic!("{name} has no page"));
        for heading in ["Wrong", "Right"] {
            let assembled = feed(judge("spirv-as").args(["-o", "-", "-"]), example(code, heading));
            let judged = feed(judge("spirv-val").arg("-"), assembled.stdout);
            assert!(judged.status.success(), "{name}: {}", String::from_utf8_lossy(&judged.stderr));
        }
        let wrong = Case::new(example(code, "Wrong")).simulate(&[]);
        assert_eq!(wrong.codes(), [name]);
        assert_eq!(wrong.status, i32::from(name != "same-value-race"), "{name}");
        Case::new(example(code, "Right")).simulate(&[]).assert_clean();
    }
}

#[test]
fn a_fault_names_its_invocation_its_values_and_the_other_party() {
    let rows = [
        (
            "data-race",
            "invocation 0,0,0 reads `%tile[1]`, which invocation 1,0,0 writes with no barrier \
             between them",
        ),
        ("out-of-bounds", "invocation 3,0,0 writes element 3 of `%out`, which has 3 elements"),
        (
            "misaligned",
            "invocation 1,0,0 accesses byte 4 of `%out`, but the address must be a multiple of 16",
        ),
        (
            "uninitialized",
            "invocation 0,0,0 writes an undefined value to `%out[0]`: it comes from `%sum`, which \
             nothing has written",
        ),
        (
            "divergent-barrier",
            "invocation 0,0,0 waits at this `OpControlBarrier` for invocation 1,0,0, which has \
             gone another way",
        ),
    ];
    for (name, message) in rows {
        let wrong = Case::new(example(Code::named(name).unwrap(), "Wrong")).simulate(&[]);
        assert_eq!(wrong.first_message(), message);
    }
}

#[test]
fn a_faulty_run_still_reports_and_counts() {
    let case = shader(8, "", "b.v[60 + i] = i + 1;");
    let run = case.simulate(&["--save", "%b=b.bin"]);
    let fault = &run.report["faults"][0];
    assert_eq!(run.status, 1);
    assert_eq!(&fault["invocation"], &json!([4, 0, 0]));
    assert_eq!(&fault["count"], &json!(4));
    assert_eq!(fault["related"].as_array().unwrap().len(), 2);
    assert_eq!(case.read("b.bin")[252..], [4, 0, 0, 0]);
}

#[test]
fn a_comment_allows_a_fault() {
    shader(8, ";! allow out-of-bounds", "b.v[60 + i] = i;").simulate(&[]).assert_clean();
}

#[test]
fn a_test_with_a_fault_fails_though_its_values_are_right() {
    let case = shader(8, ";! expect %b[63] = 3", "b.v[60 + i] = i;");
    let done = case.command("test", &["--device", "sim"]);
    assert_eq!(done.status, 1, "{}", done.out);
    assert!(done.out.contains("out-of-bounds"), "{}", done.out);
}

#[test]
fn without_a_device_the_simulator_runs_and_says_so() {
    let case = shader(1, ";! expect %b[0] = 7", "b.v[0] = 7;");
    let mut command = spvasm();
    command.env_remove("SPVASM_VULKAN_PREFIX").env("XDG_DATA_HOME", case.path(""));
    command.env("VK_DRIVER_FILES", case.path("none.json"));
    let done = finish(command.arg("run").arg(case.path("case.spvasm")).args(["--trace", "0"]));
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(done.out.contains("main ran on the simulator"));
    assert!(done.out.contains("1 expectation met"));
    assert!(done.err.contains("there is no Vulkan device"), "{}", done.err);
}

#[test]
fn an_index_is_held_against_its_own_array() {
    let head = "struct S { uint a[2]; uint after; }; shared S s;";
    let body = "s.a[0] = 1; s.a[1] = 1; s.after = 1; b.v[0] = s.a[b.v[1] + 2];";
    let run = shader(1, head, body).simulate(&[]);
    assert_eq!(
        run.first_message(),
        "invocation 0,0,0 reads element 2 of `%s.a`, which has 2 elements"
    );
}

#[test]
fn a_texel_outside_its_image_may_be_written_but_not_read() {
    let head = ";! %image = { size: [2, 2] }\nlayout(binding = 1, r32ui) uniform uimage2D image;";
    shader(1, head, "imageStore(image, ivec2(2, 0), uvec4(1)); b.v[0] = 1;")
        .simulate(&[])
        .assert_clean();
    let run = shader(1, head, "b.v[0] = imageLoad(image, ivec2(2, 0)).x;").simulate(&[]);
    assert_eq!(
        run.first_message(),
        "invocation 0,0,0 reads texel 2,0 of `%image`, whose size is 2 x 2"
    );
}

#[test]
fn an_undefined_value_matters_only_where_it_has_an_effect() {
    let rows: [(&str, &[&str]); 8] = [
        ("uvec2 v; v.x = 1; uvec2 w = v.yx; b.v[0] = w.y;", &[]),
        ("uvec2 v; v.x = 1; uvec2 w = v.yx; b.v[0] = w.x;", &["uninitialized"]),
        ("uint u; b.v[0] = u & b.v[1];", &[]),
        ("uint u; b.v[0] = mix(u, 1u, b.v[1] == 0);", &[]),
        ("uint u; b.v[u] = 1;", &["uninitialized"]),
        ("uint u; if (u > 0) b.v[0] = 1;", &["uninitialized"]),
        ("uint u = 1u << (b.v[1] + 32); b.v[0] = 1;", &[]),
        ("uint u = 1u / b.v[1]; b.v[0] = 1;", &["undefined-result"]),
    ];
    for (body, codes) in rows {
        assert_eq!(shader(1, "", body).simulate(&[]).codes(), codes, "{body}");
    }
}

#[test]
fn a_barrier_must_be_one_dynamic_instance_across_subgroups() {
    let rows: [(&str, &[&str]); 4] = [
        ("if (i >= 32) return; barrier(); b.v[i] = 1;", &["divergent-barrier"]),
        (
            "for (uint k = 0; k < 2; k++) if (k == i / 32) barrier(); b.v[i] = 1;",
            &["divergent-barrier"],
        ),
        ("for (uint k = 0; k < i; k++) b.v[i]++; barrier();", &[]),
        ("if (i < 32) subgroupBarrier(); b.v[i] = 1;", &[]),
    ];
    for (body, codes) in rows {
        assert_eq!(shader(64, "", body).simulate(&[]).codes(), codes, "{body}");
    }
}

#[test]
fn the_loop_that_does_not_end_is_blamed_and_not_the_one_inside_it() {
    let case = shader(1, "", "while (b.v[0] == 0) { for (uint k = 0; k < 9; k++) b.v[1] = 1; }");
    let run = case.simulate(&[]);
    let text = String::from_utf8(case.read("case.spvasm")).unwrap();
    let outer = text.lines().position(|line| line.contains("OpLoopMerge")).unwrap() + 1;
    assert_eq!(run.codes(), ["endless-loop"]);
    assert_eq!(run.report["faults"][0]["line"], outer);
}

#[test]
fn a_loop_that_never_repeats_is_blamed_at_the_time_limit() {
    let run = shader(1, "", "while (b.v[0] == 0) b.v[1]++;").simulate(&["--timeout", "2"]);
    assert!(
        run.first_message().contains("was still in this loop at the time limit"),
        "{}",
        run.report
    );
}
