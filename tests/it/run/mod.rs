//! `spvasm run` and `spvasm test`, on lavapipe and under Khronos's validation layer.

#[cfg(target_os = "linux")]
mod drivers;
mod editor;
mod failures;
mod loops;
mod resources;
mod set_ups;
mod simulator;
mod stages;
mod testing;
mod trace;
mod tutorial;
mod values;
mod writing;

use std::path::PathBuf;
use std::process::Command;

use spvasm_tests::{Ran, feed, judge, root, spvasm};
use tempfile::TempDir;

fn prefix() -> PathBuf {
    std::env::var_os("SPVASM_VULKAN_PREFIX")
        .expect("SPVASM_VULKAN_PREFIX is not set; use tests/run")
        .into()
}

/// The binary, with lavapipe as its only device and the validation layer on.
pub fn validated() -> Command {
    let mut command = spvasm();
    command.env("VK_DRIVER_FILES", prefix().join("share/vulkan/icd.d"));
    command.env("VK_ADD_LAYER_PATH", prefix().join("share/vulkan/explicit_layer.d"));
    command
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_VALIDATE_SYNC", "1");
    command.env("LD_LIBRARY_PATH", prefix().join("lib"));
    command
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().expect("the command starts");
    assert!(str::from_utf8(&output.stdout).is_ok(), "it prints UTF-8");
    assert!(str::from_utf8(&output.stderr).is_ok(), "it prints UTF-8");
    output.into()
}

/// Waits up to a minute for something to happen.
#[cfg(target_os = "linux")]
fn wait_until(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it did not happen within a minute");
}

/// A folder with one module, `case.spvasm`.
struct Case(TempDir);

impl Case {
    fn new(text: &str) -> Case {
        let case = Case(TempDir::new().unwrap());
        case.write("case.spvasm", text);
        case
    }

    /// An example without its `;!` comments, under others.
    fn example(name: &str, comments: &str) -> Case {
        let text = std::fs::read_to_string(root().join(format!("examples/{name}.spvasm"))).unwrap();
        let mut code = String::new();
        for line in text.lines().filter(|line| !line.starts_with(';')) {
            code += line;
            code += "\n";
        }
        Case::new(&format!("{comments}\n;! target vulkan1.1\n{code}"))
    }

    /// A compute shader that glslang compiles, so that its offsets are not ours. Its `;!` lines
    /// become the comments.
    fn glsl(source: &str) -> Case {
        Case::glsl_for("vulkan1.2", source)
    }

    fn glsl_for(env: &str, source: &str) -> Case {
        Case::compiled(env, "comp", source)
    }

    /// A shader of the stage that glslang knows by this file extension.
    fn compiled(env: &str, stage: &str, source: &str) -> Case {
        let (comments, code): (Vec<_>, Vec<_>) =
            source.lines().map(str::trim).partition(|line| line.starts_with(";!"));
        let case = Case::new("");
        let mut glslang = judge("glslang");
        glslang
            .args(["-V", "--target-env", env, "--stdin", "-S", stage, "-o"])
            .arg(case.path("case.spv"));
        let compiled = feed(&mut glslang, format!("#version 460\n{}\n", code.join("\n")));
        assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
        let text = finish(judge("spirv-dis").arg(case.path("case.spv"))).out;
        case.write("case.spvasm", format!("{}\n;! target {env}\n{text}", comments.join("\n")));
        case
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The case with every `from` in its module replaced.
    fn replacing(self, from: &str, to: &str) -> Case {
        self.write("case.spvasm", self.text("case.spvasm").replace(from, to));
        self
    }

    fn command(&self, verb: &str, args: &[&str]) -> Ran {
        let done =
            finish(validated().current_dir(self.0.path()).args([verb, "case.spvasm"]).args(args));
        assert!(!done.err.contains("vulkan:"), "{}", done.err);
        done
    }

    /// The output of a run that succeeds.
    fn run(&self, args: &[&str]) -> String {
        let done = self.command("run", args);
        assert_eq!(done.status, 0, "{}{}", done.out, done.err);
        done.out
    }

    fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.run(&[args, &["--format", "json"]].concat())).unwrap()
    }

    /// Runs it, and asserts that it has this many expectations, which all hold.
    fn meets(&self, expectations: usize) {
        assert_eq!(self.json(&[])["expectations"].as_array().unwrap().len(), expectations);
    }

    /// Asserts that a run ends with a status and says something.
    #[track_caller]
    fn refuses(&self, args: &[&str], status: i32, message: &str) {
        let done = self.command("run", args);
        assert_eq!(done.status, status, "{}", done.err);
        assert!(done.err.contains(message), "{}", done.err);
    }
}

#[test]
fn the_examples_pass_without_a_word_from_the_validation_layer() {
    let done = finish(validated().arg("test").arg(root().join("examples")));
    assert_eq!(done.err, "", "{}", done.out);
    assert_eq!(done.status, 0, "{}", done.out);
    assert!(!done.out.contains("without expectations"), "{}", done.out);
}

/// The loader skips a layer that it cannot find in silence, which would make every other test here
/// prove less.
#[test]
fn the_validation_layer_is_loaded_and_heard() {
    let mut command = validated();
    command
        .env("VK_LAYER_VALIDATE_BEST_PRACTICES", "1")
        .env("VK_LAYER_REPORT_FLAGS", "error,warn,perf");
    let done = finish(command.arg("run").arg(root().join("examples/saxpy.spvasm")));
    assert!(done.err.contains("vulkan: Validation"), "{}", done.err);
    assert!(done.err.contains("BestPractices"), "{}", done.err);
}

#[test]
fn the_installed_prefix_is_found_when_the_system_has_no_device() {
    let home = TempDir::new().unwrap();
    let devices = || {
        let mut command = spvasm();
        command.env_remove("SPVASM_VULKAN_PREFIX").env("XDG_DATA_HOME", home.path());
        finish(command.env("VK_DRIVER_FILES", home.path().join("none.json")).arg("devices"))
    };
    let without = devices();
    assert_eq!(without.status, 1, "{}", without.err);
    assert!(without.err.contains("./quickstart"), "{}", without.err);
    #[cfg(unix)]
    {
        std::fs::create_dir(home.path().join("spvasm")).unwrap();
        std::os::unix::fs::symlink(prefix(), home.path().join("spvasm/vulkan")).unwrap();
        assert!(devices().out.starts_with("0: llvmpipe"));
    }
}
