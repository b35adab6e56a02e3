//! When a module cannot run, one sentence says why.

use super::Case;

const INPUTS: &str = ";! %x = [1]\n;! %y = [2]";

/// It counts for ever.
fn endless() -> Case {
    Case::glsl(
        ";! groups 65535, 30000
        layout(binding = 0) coherent buffer B { uint stop; uint turns; } io;
        void main() { while (io.stop == 0) io.turns++; }",
    )
}

fn edited(from: &str, to: &str) -> Case {
    Case::example("saxpy", INPUTS).replacing(from, to)
}

#[test]
fn a_module_with_errors_is_not_dispatched() {
    edited("OpFMul %float %scale", "OpFMul %float %i").refuses(&[], 1, "error[operand-type]");
}

#[test]
fn other_stages_are_named() {
    edited("GLCompute", "Geometry").refuses(&[], 1, "`main` is a `Geometry` entry point");
    Case::example("saxpy", INPUTS).refuses(&["--entry", "mian"], 1, "did you mean `main`?");
}

#[test]
fn a_missing_input_shows_the_line_to_add() {
    Case::example("saxpy", ";! %x = [1]").refuses(&[], 1, "`;! %y = fill(0.0, 64)`");
}

#[test]
fn bad_inputs() {
    let case = Case::example("saxpy", INPUTS);
    case.write("bad.json", "[1, 2");
    case.write("bad.npy", "\u{93}NUMPY");
    for (flag, value, message) in [
        ("--buffer", "%x={ date: [1] }", "did you mean `data`?"),
        ("--buffer", "%x=[[1, 2], [3, 4]]", "this has 2 numbers, but f32 has 1"),
        ("--buffer", "%x=fill(0, 99999999999)", "1024 MiB in all"),
        ("--buffer", "%x=range(0, 1e30)", "1024 MiB in all"),
        ("--buffer", "%x=[]", "cannot bind an empty buffer"),
        ("--push", "fill(0, 4)", "leave the count out"),
        ("--buffer", "%x=@none.bin", "cannot read"),
        ("--buffer", "%x=@.", "not a regular file"),
        ("--buffer", "%x=@bad.json", "line 1 column 5"),
        ("--buffer", "%x=@bad.npy", "not a `.npy` file"),
        ("--buffer", "3:3=[1]", "nothing has set 3 and binding 3"),
        ("--buffer", "%x", "expected `NAME=VALUE`"),
        ("--push", "{ scale: 1e99 }", "too large for f32"),
        ("--groups", "1,2,3,4", "expected the end of the line"),
        ("--save", "%z=z.bin", "`%z` is not a resource"),
        ("--save", "%y=y.png", "a PNG needs an array of rows"),
        ("--device", "no such", "choose one of 0 (llvmpipe"),
        ("--timeout", "nan", "seconds above 0"),
    ] {
        case.refuses(&[flag, value], 2, message);
    }
    assert!(!case.path("y.png").exists());
    Case::example("saxpy", ";! %x = [1\n;! %y = [2]").refuses(&[], 1, "case.spvasm:1:10");
}

#[test]
fn what_the_device_lacks_is_named() {
    Case::example("saxpy", INPUTS).refuses(
        &["--groups", "1,4000000000"],
        1,
        "`maxComputeWorkGroupCount`",
    );
    let qcom = "OpCapability Shader
        OpCapability TextureBoxFilterQCOM
        OpExtension \"SPV_QCOM_image_processing\"";
    let lack = "lacks `textureBoxFilter`, which the capability `TextureBoxFilterQCOM` needs";
    Case::glsl("void main() {}").replacing("OpCapability Shader", qcom).refuses(&[], 1, lack);
}

#[test]
fn an_endless_loop_times_out() {
    endless().refuses(&["--timeout", "1"], 1, "stopped after 1 s");
}

#[test]
fn a_wild_address_crashes_only_the_worker() {
    Case::glsl(
        "#extension GL_EXT_buffer_reference : require
        ;! push = 0x10
        layout(buffer_reference) buffer Word { uint value; };
        layout(push_constant) uniform P { Word word; };
        void main() { word.value = 1; }",
    )
    .refuses(&[], 1, "the driver crashed");
}

#[cfg(target_os = "linux")]
mod worker {
    use std::path::{Path, PathBuf};

    use super::endless;
    use crate::run::{validated, wait_until};

    /// What `/proc` says of a process.
    struct Status {
        is_zombie: bool,
        parent: u32,
        threads: u32,
    }

    fn status(process: &Path) -> Option<Status> {
        let text = std::fs::read_to_string(process.join("stat")).ok()?;
        let (_id_and_name, rest) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        Some(Status {
            is_zombie: fields[0] == "Z",
            parent: fields[1].parse().unwrap(),
            threads: fields[17].parse().unwrap(),
        })
    }

    /// The child of a process in which the driver has started its threads.
    fn busy_child(parent: u32) -> Option<PathBuf> {
        let is_busy_child = |status: Status| status.parent == parent && status.threads > 4;
        let mut processes = std::fs::read_dir("/proc").ok()?.flatten().map(|entry| entry.path());
        processes.find(|process| status(process).is_some_and(is_busy_child))
    }

    #[test]
    fn the_worker_ends_when_its_parent_is_killed() {
        let case = endless();
        let mut parent = validated().arg("run").arg(case.path("case.spvasm")).spawn().unwrap();
        let mut worker = None;
        wait_until(|| {
            worker = busy_child(parent.id());
            worker.is_some()
        });
        let worker = worker.unwrap();
        parent.kill().unwrap();
        parent.wait().unwrap();
        wait_until(|| status(&worker).is_none_or(|status| status.is_zombie));
    }
}

#[test]
fn variables_may_share_a_binding_only_if_they_are_of_one_kind() {
    let source = ";! %floats = [1, 0]
        ;! expect %words = [0x3f800000, 0x3f800000]
        layout(binding = 0) buffer A { float data[2]; } floats;
        layout(binding = 0) buffer B { uint data[]; } words;
        void main() { words.data[1] = floatBitsToUint(floats.data[0]); }";
    Case::glsl(source).meets(1);
    Case::glsl(&source.replace("buffer A", "uniform A")).refuses(
        &[],
        1,
        "different kinds of resource",
    );
}
