//! Each `--max-` flag refuses a module at the same value as in `spirv-val`.

use spvasm_tests::{feed, judge, spvasm};

/// A module with a little of everything that has a limit.
const MODULE: &str = r#"
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%yes = OpConstantTrue %bool
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%Inner = OpTypeStruct %uint %uint %uint
%Middle = OpTypeStruct %Inner
%Array = OpTypeArray %Middle %two
%Outer = OpTypeStruct %Array
%private = OpTypePointer Private %Outer
%word = OpTypePointer Private %uint
%local = OpTypePointer Function %uint
%g1 = OpVariable %private Private
%g2 = OpVariable %private Private
%fn = OpTypeFunction %uint %uint %uint
%f = OpFunction %uint None %fn
%a = OpFunctionParameter %uint
%b = OpFunctionParameter %uint
%entry = OpLabel
%v1 = OpVariable %local Function
%v2 = OpVariable %local Function
%v3 = OpVariable %local Function
%p = OpAccessChain %word %g1 %zero %zero %zero %zero
OpBranch %loop
%loop = OpLabel
OpLoopMerge %done %next None
OpBranchConditional %yes %body %done
%body = OpLabel
OpSelectionMerge %joined None
OpSwitch %a %joined 1 %case 2 %case 3 %case
%case = OpLabel
OpSelectionMerge %merge None
OpBranchConditional %yes %then %merge
%then = OpLabel
OpBranch %merge
%merge = OpLabel
OpBranch %joined
%joined = OpLabel
OpBranch %next
%next = OpLabel
OpBranch %loop
%done = OpLabel
OpReturnValue %b
OpFunctionEnd
"#;

/// Whether `spvasm check` passes [`MODULE`] with a limit.
fn we_pass(flag: &str, limit: u32) -> bool {
    let done = feed(spvasm().args(["check", flag, &limit.to_string(), "-"]), MODULE);
    done.status.success()
}

fn spirv_val_passes(binary: &[u8], flag: &str, limit: u32) -> bool {
    let done = feed(judge("spirv-val").args([flag, &limit.to_string(), "-"]), binary);
    done.status.success()
}

#[test]
fn each_limit_is_passed_at_the_same_value_as_in_spirv_val() {
    let binary = feed(judge("spirv-as").args(["-o", "-", "-"]), MODULE.as_bytes()).stdout;
    // `spirv-val` lists `--max-struct-depth`, but takes it only with an underscore.
    let names = [
        "struct-members",
        "struct_depth",
        "local-variables",
        "global-variables",
        "function-args",
        "control-flow-nesting-depth",
        "access-chain-indexes",
        "id-bound",
    ];
    for flag in names.map(|name| format!("--max-{name}")) {
        let least = (1..50).find(|&limit| spirv_val_passes(&binary, &flag, limit)).unwrap();
        assert!(least > 1, "{flag} {least}");
        assert!(we_pass(&flag, least), "{flag} {least}");
        assert!(!we_pass(&flag, least - 1), "{flag} {least}");
    }
}

/// `spirv-val` applies this flag to global variables, so it cannot judge.
#[test]
fn the_limit_on_switch_branches_counts_cases() {
    assert!(!we_pass("--max-switch-branches", 2));
    assert!(we_pass("--max-switch-branches", 3));
}
