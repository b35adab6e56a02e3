//! Drivers that hang, lose the device, run out of memory, or lack a feature.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;
use spvasm_tests::client::Client;
use spvasm_tests::{Ran, root, spvasm};

use super::{Case, finish, prefix, wait_until};

const INPUTS: &str = ";! push = 1\n;! %x = [1]\n;! %y = [2]";

/// The manifest of `fixtures/faulty_driver.rs`, which is built once.
static MANIFEST: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let library = folder.join("libfaulty_driver.so");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition", "2021", "--crate-type", "cdylib", "-o"]).arg(&library);
    let built = finish(rustc.arg(root().join("tests/fixtures/faulty_driver.rs")));
    assert_eq!(built.status, 0, "{}", built.err);
    let driver = json!({"library_path": library, "api_version": "1.4.0"});
    let manifest = folder.join("faulty_driver.json");
    let text = json!({"file_format_version": "1.0.0", "ICD": driver}).to_string();
    std::fs::write(&manifest, text).unwrap();
    manifest
});

/// The binary, with a driver that has a fault as its only one.
fn with_fault(case: &Case, fault: &str) -> Command {
    let mut command = spvasm();
    command.current_dir(case.0.path());
    command.env("VK_DRIVER_FILES", &*MANIFEST).env("LD_LIBRARY_PATH", prefix().join("lib"));
    command.env("REAL_DRIVER", prefix().join("lib/libvulkan_lvp.so"));
    command.env("FAULT", fault).env("HANGING", case.path("hanging"));
    command
}

fn run_with(case: &Case, fault: &str, args: &[&str]) -> Ran {
    finish(with_fault(case, fault).args(["run", "case.spvasm"]).args(args))
}

#[track_caller]
fn assert_fails(done: &Ran, message: &str) {
    assert_eq!(done.status, 1, "status {}: {}", done.status, done.err);
    assert!(done.err.contains(message), "status {}: {}", done.status, done.err);
    assert_eq!(done.out, "");
}

/// The folder in `/proc` of the process in which the driver hangs.
fn hanging_process(case: &Case) -> PathBuf {
    let written_id = || std::fs::read_to_string(case.path("hanging")).unwrap_or_default();
    wait_until(|| written_id().parse::<u32>().is_ok());
    Path::new("/proc").join(written_id())
}

#[test]
fn a_driver_that_hangs_is_killed_at_the_time_limit() {
    let case = Case::example("saxpy", INPUTS);
    let done = run_with(&case, "hang", &["--timeout", "4"]);
    assert_fails(&done, "stopped after 4 s; look for an endless loop");
    assert!(!hanging_process(&case).exists());
}

#[test]
fn a_driver_that_hangs_is_killed_when_the_editor_cancels() {
    let case = Case::example("saxpy", INPUTS);
    let mut client = Client::spawn_as(with_fault(&case, "hang"));
    client.request("initialize", json!({"capabilities": {}}));
    client.notify("initialized", json!({}));
    let uri = "untitled:hangs";
    client.open(uri, &case.text("case.spvasm"));
    let command = json!({"command": "spvasm.run", "arguments": [{"uri": uri}]});
    let id = client.send("workspace/executeCommand", command);
    let worker = hanging_process(&case);
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.answer(id).unwrap_err()["code"], -32800);
    wait_until(|| !worker.exists());
}

#[test]
fn a_slow_compiler_is_not_taken_for_an_endless_loop() {
    let done = run_with(&Case::example("saxpy", INPUTS), "compile-for-ever", &["--timeout", "1"]);
    assert_fails(&done, "still starting or compiling the module");
}

#[test]
fn a_lost_device_and_a_lack_of_memory_each_have_their_message() {
    let case = Case::example("saxpy", INPUTS);
    assert_fails(&run_with(&case, "lose", &[]), "error: the device was lost");
    assert_fails(&run_with(&case, "no-memory", &[]), "error: the run is out of memory");
}

#[test]
fn a_limit_on_the_address_space_is_named() {
    let case = Case::example("saxpy", INPUTS);
    for mebibytes in [100, 130, 160, 200, 300, 400] {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("ulimit -v {}; exec \"$0\" run \"$1\"", mebibytes << 10));
        shell.arg(spvasm().get_program()).arg(case.path("case.spvasm"));
        shell.env("VK_DRIVER_FILES", prefix().join("share/vulkan/icd.d"));
        let done = finish(&mut shell);
        let limit = format!("out of memory: `ulimit -v` allows only {mebibytes} MiB");
        assert!(matches!(done.status, 1 | 2) && done.err.contains(&limit), "{}", done.err);
    }
}

#[test]
fn an_image_without_a_format_needs_a_format_that_allows_it() {
    let source = "#extension GL_EXT_shader_image_load_formatted : require
        ;! %picture = { size: [1, 1] }
        layout(binding = 0) uniform image2D picture;
        layout(binding = 1) buffer B { vec4 texel; } io;";
    let reads =
        Case::glsl(&format!("{source} void main() {{ io.texel = imageLoad(picture, ivec2(0)); }}"));
    let writes =
        Case::glsl(&format!("{source} void main() {{ imageStore(picture, ivec2(0), vec4(1)); }}"));
    assert_fails(&run_with(&reads, "needs-formats", &[]), "cannot read without a declared format");
    assert_fails(
        &run_with(&writes, "needs-formats", &[]),
        "cannot write without a declared format",
    );
    reads.run(&[]);
    writes.run(&[]);
}
