//! A kernel's arguments, workgroup and target.

use serde_json::json;

use super::Case;

const INPUTS: &str = ";! local 4\n;! arg:0 = [1, 2, 3, 4]\n;! arg:1 = local(16)\n;! arg:2 = 9";

/// The example that reverses a buffer, under other comments.
fn reverse(comments: &str) -> Case {
    let text = include_str!("../../../../examples/reverse.spvasm");
    let code: Vec<_> = text.lines().filter(|line| !line.starts_with(';')).collect();
    Case::new(&format!("{comments}\n{}\n", code.join("\n")))
}

#[test]
fn flags_give_the_arguments() {
    let case = reverse("");
    case.write("values.bin", [1f32, 2.0].map(f32::to_le_bytes).concat());
    case.write("limit.bin", 1.5f32.to_le_bytes());
    let inputs = ["arg:0=@values.bin", "arg:1=local(8)", "%limit=@limit.bin"];
    let inputs = inputs.map(|input| ["--input", input]).concat();
    let report = case.json(&[&inputs[..], &["--local", "2", "--save", "arg:0=saved.bin"]].concat());
    assert_eq!(report["buffers"][0]["slot"], json!("arg:0"));
    assert_eq!(case.floats("saved.bin"), [1.5, 1.0]);
}

#[test]
fn dispatches_of_a_kernel_share_its_arguments() {
    let sequence = ";! dispatch reverse\n;! dispatch reverse\n;! expect arg:0 = [1, 2, 3, 4]";
    reverse(&format!("{INPUTS}\n{sequence}")).meets(1);
}

#[test]
fn the_target_is_never_moved() {
    // OpenCL 1.2 lacks the capability, and Vulkan has no kernels.
    let case = reverse(&format!("{INPUTS}\nOpCapability Pipes"));
    case.run(&["--target-env", "spv1.0"]);
    case.refuses(&["--target-env", "opencl1.2"], 1, "Pipes");
}

#[test]
fn too_little_local_memory_is_a_fault() {
    reverse(&format!("{INPUTS}\n;! arg:1 = local(12)")).refuses(&[], 1, "error[out-of-bounds]");
}

#[test]
fn mistakes_in_the_arguments_are_named() {
    let refuses = |line, message| reverse(&format!("{INPUTS}\n{line}")).refuses(&[], 1, message);
    refuses(";! arg:3 = 0", "nothing starts at `arg:3`");
    refuses(";! arg:1 = [1, 2]", "write it as `local(BYTES)`");
    refuses(";! arg:0 = local(16)", "`local(BYTES)` is only for");
    refuses(";! local 0", "cannot be a side of a workgroup");
    reverse("").refuses(&[], 1, "`;! arg:0 = fill(0.0, 64)`");
    reverse(INPUTS).refuses(&["--device", "cpu"], 1, "`reverse` is an OpenCL kernel");
}

#[test]
fn init_writes_arguments_that_run() {
    let case = reverse("");
    case.run(&["--init"]);
    assert_eq!(case.json(&[])["faults"], json!([]));
}

#[test]
fn an_integer_takes_negative_numbers_since_it_has_no_sign() {
    let module = "
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main \"main\"
        %void = OpTypeVoid
        %int = OpTypeInt 32 0
        %pointer = OpTypePointer CrossWorkgroup %int
        %signature = OpTypeFunction %void %pointer %int
        %main = OpFunction %void None %signature
        %values = OpFunctionParameter %pointer
        %first = OpFunctionParameter %int
        %start = OpLabel
        OpStore %values %first
        OpReturn
        OpFunctionEnd
        ;! arg:0 = range(-2, 2)";
    let run = ";! arg:1 = -7\n;! expect arg:0 = [-7, 0xffffffff, 0, 1]";
    Case::new(&format!("{module}\n{run}\n")).meets(1);
    Case::new(&format!("{module}\n;! arg:1 = -2147483649\n")).refuses(&[], 1, "does not fit i32");
}
