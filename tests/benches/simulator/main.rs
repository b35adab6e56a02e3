//! Times the simulator beside Oclgrind and lavapipe, in one run, and prints Markdown tables.
//!
//! docs/simulator.md has the command. It needs `glslang`, `spirv-dis`, `oclgrind-kernel` and GNU
//! `time` on `PATH`. Arguments choose the algorithms, `growth` or `frame`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use spvasm_tests::{binary, judge, root};
use tempfile::TempDir;

/// An algorithm from a buffer `x` to a buffer `y`.
#[derive(Clone, Copy)]
struct Algorithm {
    name: &'static str,
    scalar: &'static str,
    groups: [u32; 2],
    local: [u32; 2],
    /// The elements of `x` and of `y`.
    lengths: [u32; 2],
}

const fn linear(name: &'static str, scalar: &'static str, groups: u32, outputs: u32) -> Algorithm {
    Algorithm {
        name,
        scalar,
        groups: [groups, 1],
        local: [256, 1],
        lengths: [groups * 256, outputs],
    }
}

const fn saxpy(groups: u32) -> Algorithm {
    linear("saxpy", "float", groups, groups * 256)
}

const ALGORITHMS: [Algorithm; 4] = [
    saxpy(4096),
    Algorithm {
        name: "matmul",
        scalar: "float",
        groups: [16, 16],
        local: [16, 16],
        lengths: [131_072, 65_536],
    },
    linear("reduction", "uint", 1024, 1024),
    linear("histogram", "uint", 1024, 256),
];

struct Measured {
    seconds: f64,
    megabytes: f64,
}

/// Runs a command that must succeed and find nothing.
fn measure(program: impl AsRef<Path>, args: &[String]) -> Measured {
    let start = Instant::now();
    let output =
        judge("time").arg("--format=%M").arg(program.as_ref()).args(args).output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    let kilobytes: f64 = said.trim().parse().unwrap_or_else(|_| panic!("{said}"));
    Measured { seconds, megabytes: kilobytes / 1024.0 }
}

fn source(name: &str) -> PathBuf {
    root().join("tests/benches/simulator").join(name)
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

/// The median of three whole runs of glslang's output.
fn run(folder: &Path, shader: &str, glslang: &[&str], flags: &str) -> Measured {
    let binary_path = folder.join("module.spv");
    let text = folder.join("module.spvasm");
    succeed(
        judge("glslang")
            .args(["-V", "--target-env", "vulkan1.2"])
            .args(glslang)
            .arg(source(shader))
            .arg("-o")
            .arg(&binary_path),
    );
    succeed(judge("spirv-dis").arg(&binary_path).arg("-o").arg(&text));
    let mut args = vec!["run".to_owned(), text.display().to_string()];
    args.extend(flags.split(' ').map(String::from));
    let mut runs: Vec<Measured> = (0..3).map(|_| measure(binary(), &args)).collect();
    runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    runs.swap_remove(1)
}

fn on_device(folder: &Path, algorithm: Algorithm, device: &str) -> Measured {
    let [across, down] = algorithm.groups;
    let [x, y] = algorithm.lengths;
    let flags = format!(
        "--device {device} --groups {across},{down} --input 0:0=range(0,{x}) --input \
         0:1=fill(0,{y})"
    );
    run(folder, &format!("{}.comp", algorithm.name), &[], &flags)
}

fn on_oclgrind(folder: &Path, algorithm: Algorithm) -> Measured {
    let Algorithm { name, scalar, groups, local: [width, height], lengths: [x, y] } = algorithm;
    let description = [
        source("algorithms.cl").display().to_string(),
        name.into(),
        format!("{} {} 1", groups[0] * width, groups[1] * height),
        format!("{width} {height} 1"),
        format!("<size={} {scalar} range=0:1:{}>", 4 * x, x - 1),
        format!("<size={} {scalar} fill=0>", 4 * y),
    ];
    let path = folder.join("kernel.sim");
    std::fs::write(&path, description.join("\n") + "\n").unwrap();
    measure(
        "oclgrind-kernel",
        &["--data-races".into(), "--uninitialized".into(), path.display().to_string()],
    )
}

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|it| it == name);
    let folder = TempDir::new().unwrap();
    let folder = folder.path();

    println!(
        "| Algorithm | Simulator | Oclgrind | Oclgrind / simulator | lavapipe | Simulator / \
         lavapipe |"
    );
    println!("|---|---|---|---|---|---|");
    for algorithm in ALGORITHMS.into_iter().filter(|it| is_chosen(it.name)) {
        let ours = on_device(folder, algorithm, "sim").seconds;
        let oclgrind = on_oclgrind(folder, algorithm).seconds;
        let lavapipe = on_device(folder, algorithm, "llvmpipe").seconds;
        println!(
            "| {} | {ours:.2} s | {oclgrind:.1} s | {:.0}x | {lavapipe:.2} s | {:.1}x |",
            algorithm.name,
            oclgrind / ours,
            ours / lavapipe
        );
    }

    if is_chosen("growth") {
        println!(
            "\n| saxpy over | Buffers | Time | Peak memory | Memory / buffers |\n\
             |---|---|---|---|---|"
        );
        for algorithm in [saxpy(4096), saxpy(40_960)] {
            let [elements, _] = algorithm.lengths;
            let buffers = f64::from(elements) * 8.0 / f64::from(1 << 20);
            let Measured { seconds, megabytes } = on_device(folder, algorithm, "sim");
            println!(
                "| {elements} | {buffers} MB | {seconds:.2} s | {megabytes:.0} MB | {:.1}x |",
                megabytes / buffers
            );
        }
    }

    if is_chosen("frame") {
        let photo = "--device sim --input 0:0={size:[256,256],texels:random(0,1),filter:linear}";
        let fragment = run(
            folder,
            "shading.glsl",
            &["-S", "frag", "-DFRAGMENT"],
            &format!("{photo} --size 512,512"),
        );
        let flags = format!("{photo} --groups 64,64 --input 0:1=fill(0,262144)");
        let compute = run(folder, "shading.glsl", &["-S", "comp"], &flags);
        let ratio = fragment.seconds / compute.seconds;
        println!(
            "\nA frame takes {:.2} s, which is {ratio:.1}x the same work as a compute shader.",
            fragment.seconds
        );
    }
}
