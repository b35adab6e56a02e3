//! Happens-before, fairness and determinism.

use spvasm_job::{Backend, Control, Dispatch, Job, Kind, Resource, Slot};
use spvasm_semantics::Document;
use spvasm_simulator::Simulator;

use super::shader;

const RACE: &[&str] = &["data-race"];
const CLEAN: &[&str] = &[];

#[test]
fn only_the_memory_model_orders_the_invocations_of_a_workgroup() {
    let exchange = |between: &str| format!("b.v[i] = i; {between} s[i] = b.v[i ^ 1];");
    let control = |scopes: &str, storage: &str| {
        format!(
            "controlBarrier({scopes}, gl_StorageSemantics{storage}, gl_SemanticsAcquireRelease);"
        )
    };
    let rows = [
        (exchange(""), RACE),
        (exchange("barrier();"), RACE),
        (exchange("memoryBarrierBuffer();"), RACE),
        (exchange("memoryBarrierBuffer(); barrier();"), CLEAN),
        (exchange(&control("gl_ScopeWorkgroup, gl_ScopeWorkgroup", "Buffer")), CLEAN),
        (exchange(&control("gl_ScopeWorkgroup, gl_ScopeWorkgroup", "Image")), RACE),
        (exchange("subgroupBarrier();"), CLEAN),
        ("b.v[i] = i; subgroupBarrier(); s[i] = b.v[i ^ 32];".into(), RACE),
        ("s[i] = i; barrier(); b.v[i] = s[63 - i]; s[i] = 64;".into(), RACE),
        ("s[i] = i; barrier(); b.v[i] = s[63 - i]; barrier(); s[i] = 64;".into(), CLEAN),
        ("atomicAdd(b.v[0], 1);".into(), CLEAN),
        ("atomicAdd(b.v[0], 1); if (i == 63) s[0] = b.v[0];".into(), RACE),
        ("s[i] = b.v[0]; if (i == 63) b.v[0] = 1;".into(), RACE),
    ];
    for (body, codes) in rows {
        assert_eq!(shader(64, "shared uint s[64];", &body).simulate(&[]).codes(), codes, "{body}");
    }
}

/// Workgroup 0 waits for workgroup 1, so this also needs a fair schedule.
fn message_passing(scope: &str, release: &str, acquire: &str) -> String {
    let order = |semantics: &str| match semantics {
        "Relaxed" => "0, 0".to_owned(),
        _ => format!("gl_StorageSemanticsBuffer, gl_Semantics{semantics}"),
    };
    format!(
        "if (group == 1) {{ b.v[1] = 5; atomicStore(b.v[0], 1u, gl_Scope{scope}, {}); }}
        else {{ while (atomicLoad(b.v[0], gl_Scope{scope}, {}) == 0) {{}} b.v[2] = b.v[1]; }}",
        order(release),
        order(acquire)
    )
}

#[test]
fn workgroups_are_ordered_by_a_release_and_an_acquire_that_reach_each_other() {
    let rows = [
        (message_passing("Device", "Release", "Acquire"), CLEAN),
        (message_passing("Device", "Relaxed", "Acquire"), RACE),
        (message_passing("Device", "Release", "Relaxed"), RACE),
        (message_passing("Workgroup", "Release", "Acquire"), RACE),
    ];
    for (body, codes) in rows {
        let run = shader(1, ";! groups 2\n;! expect %b[2] = 5", &body).simulate(&[]);
        assert_eq!(run.codes(), codes, "{body}");
        assert_eq!(run.report["expectations"][0]["passed"], true);
    }
}

#[test]
fn the_vulkan_memory_model_orders_no_private_access() {
    let barrier = "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, \
        gl_SemanticsAcquireRelease);";
    let body = format!("p.v[i] = i; {barrier} b.v[i] = p.v[i ^ 1];");
    for (qualifier, codes) in [("", RACE), ("nonprivate", RACE), ("workgroupcoherent", CLEAN)] {
        let head = format!(
            ";! %p = fill(0, 2)\n#pragma use_vulkan_memory_model\nlayout(binding = 1) {qualifier} \
             buffer P {{ uint v[]; }} p;"
        );
        assert_eq!(shader(2, &head, &body).simulate(&[]).codes(), codes, "{qualifier}");
    }
}

#[test]
fn a_subgroup_that_spins_lets_another_go_on() {
    let body =
        "if (i == 0) while (atomicAdd(b.v[0], 0) == 0) {} if (i == 32) atomicExchange(b.v[0], 1);";
    shader(64, "", body).simulate(&[]).assert_clean();
}

#[test]
fn neighbouring_bytes_do_not_race() {
    let head = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        ;! %bytes = fill(0, 8)
        ;! expect %bytes = range(0, 8)
        layout(binding = 1) buffer Bytes { uint8_t v[]; } bytes;";
    shader(8, head, "bytes.v[i] = uint8_t(i); b.v[i] = 1;").simulate(&[]).assert_clean();
}

#[test]
fn the_outcome_is_the_same_on_any_number_of_threads() {
    let bodies = [
        "b.v[group] = group * group + 1000u / (group % 7);",
        "atomicAdd(b.v[group % 3], group);",
        "b.v[atomicAdd(b.v[0], 1) + 1] = group;",
        "b.v[group] = b.v[(group + 1) % 64] + group;",
    ];
    for body in bodies {
        let text = String::from_utf8(shader(1, "", body).read("case.spvasm")).unwrap();
        let document = Document::new(&text, Default::default());
        let mut simulator = Simulator::new(document.modules().next().unwrap());
        let slot = Some(Slot { set: 0, binding: 0, element: 0 });
        let buffer = Resource {
            name: "b".into(),
            slot,
            kind: Kind::Storage,
            bytes: vec![0; 256],
            addresses: Vec::new(),
        };
        let dispatch = Dispatch {
            entry: "main".into(),
            groups: [64, 1, 1],
            workgroup_size: [1; 3],
            ..Dispatch::default()
        };
        let job = Job { resources: vec![buffer], dispatches: vec![dispatch], ..Job::default() };
        let mut run = |threads| {
            simulator.threads = threads;
            let control =
                Control { timeout: std::time::Duration::from_secs(600), cancelled: &|| false };
            let outcome = simulator.run(&job, control).unwrap();
            (outcome.contents, outcome.faults)
        };
        let on_one = run(1);
        assert_ne!(on_one.0[0], [0; 256]);
        for threads in [2, 3, 8] {
            assert_eq!(run(threads), on_one, "{body}");
        }
    }
}
