//! `--compare` and `--every-subgroup`.

use std::time::Duration;

use spvasm_job::{Backend, Control, Dispatch, Job};
use spvasm_semantics::Document;
use spvasm_simulator::Simulator;

use super::shader;

#[test]
fn a_device_that_agrees_is_said_to() {
    let done = shader(8, "", "b.v[i] = subgroupAdd(i);").command("run", &["--compare"]);
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(done.err.contains("give the same results"), "{}", done.err);
}

#[test]
fn errors_that_vulkan_allows_do_not_add_up_to_a_mismatch() {
    let body = "float x = float(i) / 64.0; for (int k = 0; k < 20; k++) x = sin(x * 3.0); b.v[i] = \
        floatBitsToUint(x);";
    let done = shader(64, "", body).command("run", &["--compare"]);
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(done.err.contains("within Vulkan's precision"), "{}", done.err);
}

#[test]
fn a_fault_of_the_shader_is_not_blamed_on_the_device() {
    let done = shader(1, "", "b.v[0] = 1u << (b.v[1] + 33);").command("run", &["--compare"]);
    assert_eq!(done.status, 1, "{}", done.err);
    assert!(done.err.contains("undefined-result"), "{}", done.err);
    assert!(!done.err.contains("device-mismatch"), "{}", done.err);
}

/// No driver at hand has a known bug, so the recording of one is made up.
#[test]
fn the_first_value_beyond_the_precision_is_named() {
    let text = "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %one = OpConstant %float 1
        %three = OpConstant %float 3
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %third = OpFDiv %float %one %three
        %sum = OpFAdd %float %third %third
        OpReturn
        OpFunctionEnd";
    let document = Document::new(text, Default::default());
    let simulator = Simulator::new(document.modules().next().unwrap());
    let dispatch = Dispatch {
        entry: "main".into(),
        groups: [1; 3],
        workgroup_size: [1; 3],
        ..Dispatch::default()
    };
    let job = Job { dispatches: vec![dispatch], trace: Some([0; 3]), ..Job::default() };
    let control = Control { timeout: Duration::from_secs(600), cancelled: &|| false };
    let departure = |third: f32, sum: f32| {
        let mut recording = simulator.run(&job, control).unwrap().recording.unwrap();
        recording.values.insert("%third".into(), vec![Some(third.to_bits().into())]);
        recording.values.insert("%sum".into(), vec![Some(sum.to_bits().into())]);
        simulator.follow(&job, &recording, &[], control).unwrap().departure.map(|it| it.message)
    };
    let near = (1.0f32 / 3.0).next_up().next_up();
    assert_eq!(departure(near, near + near), None);
    assert_eq!(
        departure(0.25, 0.5).unwrap(),
        "in invocation 0,0,0, `OpFDiv` of 1.0 and 3.0 is 0.25 on the device, but 0.33333334 on the \
         simulator"
    );
    assert!(departure(near, 0.75).unwrap().contains("`OpFAdd`"));
}

#[test]
fn results_that_depend_on_the_subgroup_size_are_a_fault() {
    let assuming =
        shader(64, "", "uint sum = subgroupAdd(1u); if (i % 32 == 0) atomicAdd(b.v[0], sum);");
    let done = assuming.command("run", &["--every-subgroup"]);
    assert_eq!(done.status, 1);
    assert!(done.err.contains("`%b[0]` is 2 with 1, but 64 with 32"), "{}", done.err);

    let portable =
        shader(64, "", "uint sum = subgroupAdd(1u); if (subgroupElect()) atomicAdd(b.v[0], sum);");
    let done = portable.command("run", &["--every-subgroup"]);
    assert_eq!(done.status, 0);
    assert!(
        done.err.contains("the same with subgroups of 1, 2, 4, 8, 16, 32, 64, 128"),
        "{}",
        done.err
    );
}
