//! OpenCL C that clang and llvm-spirv compile gives the same results on the simulator as on PoCL.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use spvasm_tests::{judge, root};

use super::{Case, first_difference};

/// OpenCL allows some of its functions an error of 16 ulp.
const TOLERANCE: f32 = 1e-5;
/// The results of one work-item, of each type.
const RESULTS: usize = 32;

/// The arguments that `kernels.cl` describes, and `pocl.py` gives too.
const COMMENTS: &str = "
;! target spv1.2
;! groups 2, 2
;! local 8, 2
;! arg:0 = @ints.bin
;! arg:1 = @floats.bin
;! arg:2 = fill(0, 2048)
;! arg:3 = fill(0, 2048)
;! arg:4 = local(256)
;! arg:5 = { 0: -3, 1: [1, 2, 3], 2: 0.75, 3: 300 }
;! arg:6 = { size: [4, 4], format: Rgba32f, texels: @picture.bin }
";

/// Each kernel's results on PoCL.
static REFERENCE: LazyLock<Vec<Results>> = LazyLock::new(run_on_pocl);

struct Results {
    kernel: String,
    ints: Vec<u32>,
    floats: Vec<f32>,
}

impl Case {
    fn with_kernel_inputs() -> Case {
        // Numbers from -1000 to 1000 in no simple order.
        let numbers = || (0..128).map(|n: i32| (n * n * 7919 + n * 104_729) % 2001 - 1000);
        let floats = || numbers().map(|number| (number as f32 + 0.37) / 251.0);
        let case = Case::new("");
        case.write("ints.bin", numbers().flat_map(i32::to_le_bytes).collect::<Vec<_>>());
        case.write("floats.bin", floats().flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        case.write("picture.bin", floats().take(64).flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        case
    }

    fn results(&self, kernel: &str) -> Results {
        Results {
            kernel: kernel.into(),
            ints: self.words(&format!("{kernel}.ints.bin")),
            floats: self.floats(&format!("{kernel}.floats.bin")),
        }
    }

    /// Runs a tool in the folder.
    fn succeed(&self, command: &mut Command) {
        let output = command.current_dir(self.path("")).output().unwrap();
        assert!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

fn fixture(name: &str) -> PathBuf {
    root().join("tests/fixtures/opencl").join(name)
}

fn run_on_pocl() -> Vec<Results> {
    let prefix =
        std::env::var_os("OPENCL_PREFIX").expect("OPENCL_PREFIX is not set; use tests/run");
    let case = Case::with_kernel_inputs();
    // `arg:5` in OpenCL's layout.
    let settings = [-3, 0, 0, 0, 1, 2, 3, 0, 0.75f32.to_bits() as i32, 300, 0, 0];
    case.write("settings.bin", settings.map(i32::to_le_bytes).concat());
    case.succeed(
        Command::new(PathBuf::from(prefix).join("bin/python"))
            .args([fixture("pocl.py"), fixture("kernels.cl")])
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")),
    );
    let source = std::fs::read_to_string(fixture("kernels.cl")).unwrap();
    let kernels = source.lines().filter_map(|line| line.strip_prefix("KERNEL(")?.split(')').next());
    kernels.map(|kernel| case.results(kernel)).collect()
}

fn compile(target: &str, optimization: &str) -> Case {
    let case = Case::with_kernel_inputs();
    case.succeed(
        judge("clang-15")
            .args(["-target", target, optimization, "-cl-std=CL2.0", "-emit-llvm", "-c"])
            .args(["-Xclang", "-finclude-default-header", "-o", "kernels.bc"])
            .arg(fixture("kernels.cl")),
    );
    case.succeed(judge("llvm-spirv-15").args(["--spirv-max-version=1.2", "kernels.bc"]));
    case.succeed(judge("spirv-dis").args(["kernels.spv", "-o", "kernels.spvasm"]));
    case.write("case.spvasm", [COMMENTS.as_bytes(), &case.read("kernels.spvasm")].concat());
    case
}

/// How a kernel's run on the simulator differs from the reference, if it does.
fn difference(case: &Case, reference: &Results) -> Option<String> {
    let kernel = &reference.kernel;
    let save_ints = format!("--save=arg:2={kernel}.ints.bin");
    let save_floats = format!("--save=arg:3={kernel}.floats.bin");
    let done = case.command("run", &["--entry", kernel, &save_ints, &save_floats]);
    if done.status != 0 {
        return Some(format!("{kernel}: {}", done.err));
    }
    let Results { ints, floats, .. } = case.results(kernel);
    let describe = |index: usize, have: String, want: String| {
        let item = index / RESULTS;
        let result = index % RESULTS;
        format!("{kernel}: result {result} of work-item {item} is {have}, and on PoCL {want}")
    };
    if let Some(index) = (0..ints.len()).find(|&index| ints[index] != reference.ints[index]) {
        let [have, want] = [&ints, &reference.ints].map(|ints| (ints[index] as i32).to_string());
        return Some(describe(index, have, want));
    }
    let index = first_difference(&floats, &reference.floats, TOLERANCE)?;
    Some(describe(index, format!("{:?}", floats[index]), format!("{:?}", reference.floats[index])))
}

fn compare(target: &str, optimization: &str) {
    let case = compile(target, optimization);
    assert!(!REFERENCE.is_empty());
    let differences: Vec<_> = REFERENCE.iter().filter_map(|it| difference(&case, it)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn physical64_optimized() {
    compare("spir64", "-O2");
}

#[test]
fn physical32_unoptimized() {
    compare("spir", "-O0");
}
