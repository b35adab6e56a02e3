//! `spvasm test` on Amber scripts.

use std::fs;

use spvasm_tests::Ran;
use tempfile::TempDir;

use super::ADDER;
use crate::run::validated;

const PIPELINE: &str = "
BUFFER step DATA_TYPE float DATA 0.5 END
BUFFER data DATA_TYPE float SIZE 4 SERIES_FROM 1 INC_BY 2
PIPELINE compute add
  ATTACH adder SPECIALIZE 7 AS float 10
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 1
  BIND BUFFER step AS push_constant
END
";

pub fn script(commands: &str) -> String {
    format!("#!amber\nSHADER compute adder SPIRV-ASM\n{ADDER}END{PIPELINE}{commands}\n")
}

fn test(files: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    validated().current_dir(&folder).arg("test").args(arguments).output().unwrap().into()
}

#[test]
fn vkscript_runs_whatever_its_file_is_called() {
    let shader = ADDER.replace("OpReturn\n", "# a comment\nOpReturn\n");
    let script = format!(
        "# Adds.\n[require]\nshaderInt64\n[compute shader spirv]\n{shader}[test]
ssbo 1 4
ssbo 0:1 subdata vec2 0 1 2
uniform float 0 0.5
compute entrypoint main
compute 4 1 1
probe ssbo vec4 0:1 0 == 1.5 2.5 0.5 0.5
uniform float 0 10
compute 1 1 1
tolerance 1%
probe ssbo float 0:1 0 ~= 11.6
probe ssbo uint 0:1 4 > 0x40000000
probe ssbo float 0:1 4 == 2.51
"
    );
    let drawing = format!("{script}draw rect -1 -1 2 2\n");
    let files = [("a.amber", &*script), ("b.vkscript", &script), ("c.amber", &drawing)];
    let ran = test(&files, &["--device", "sim", "a.amber", "b.vkscript", "c.amber"]);
    assert!(ran.out.contains("6 passed, 2 failed"), "{}{}", ran.out, ran.err);
    assert!(ran.out.contains("0:1 at byte 4 is 2.5, not 2.51"), "{}", ran.out);
    assert!(ran.out.contains("`draw rect -1 -1 2 2` needs a graphics pipeline"), "{}", ran.out);
}

#[test]
fn a_script_runs_its_commands_in_order() {
    let commands = "
BUFFER copy DATA_TYPE float SIZE 4 FILL 0
BUFFER listed DATA_TYPE float SIZE 4 FILE TEXT listed.txt
BUFFER long DATA_TYPE vec4<float> SIZE 17 FILL 1
DERIVE_PIPELINE tail FROM add
  BIND BUFFER long AS storage DESCRIPTOR_SET 0 BINDING 1 DESCRIPTOR_OFFSET 256
END
RUN add 4 1 1
COPY data TO copy
REPEAT 3
  RUN add 2 1 1
END
RUN tail 1 1 1
EXPECT copy EQ_BUFFER listed
EXPECT data IDX 0 EQ 43 45 15.5 17.5
EXPECT data IDX 8 TOLERANCE 1% EQ 15.6
EXPECT data IDX 12 GT 17
EXPECT data RMSE_BUFFER copy TOLERANCE 23
EXPECT long IDX 252 EQ 1 11.5 1";
    let ran = test(
        &[("a.amber", &script(commands)), ("listed.txt", "11.5 13.5\n15.5 17.5")],
        &["a.amber"],
    );
    assert!(ran.out.contains("6 passed, 0 failed"), "{}{}", ran.out, ran.err);
    assert_eq!(ran.status, 0);
    assert_eq!(ran.err.as_str(), "");
}

#[test]
fn a_failure_names_its_line_and_its_values() {
    let ran = test(
        &[("a.amber", &script("RUN add 4 1 1\nEXPECT data IDX 0 TOLERANCE 0.1 EQ 11.5 13"))],
        &["a.amber"],
    );
    let failure = "a.amber:56: EXPECT data IDX 0 TOLERANCE 0.1 EQ 11.5 13\n    1 of 2 values \
        differs\n    data at byte 4 is 13.5, not 13.0\n";
    assert!(ran.out.contains(failure), "{}{}", ran.out, ran.err);
    assert_eq!(ran.status, 1);
}

#[test]
fn a_faulty_shader_or_pipeline_is_not_dispatched() {
    let rows = [
        ("OpReturn", "OpRetrun", "a.amber:45: the module cannot run"),
        ("BINDING 1", "BINDING 2", "a.amber:55: `add` binds nothing to `%data`"),
        ("AS storage", "AS uniform", "a.amber:52: `%data` is a storage buffer"),
    ];
    for (old, new, message) in rows {
        let ran = test(&[("a.amber", &script("RUN add 4 1 1").replace(old, new))], &["a.amber"]);
        assert!(ran.out.contains(message), "{}{}", ran.out, ran.err);
        assert_eq!(ran.status, 1);
    }
}

#[test]
fn a_script_that_needs_more_is_not_run_and_fails_nothing() {
    let files = [
        ("a.amber", &*script("RUN add 1 1 1")),
        ("b.amber", &*script("PIPELINE graphics draw\nEND")),
    ];
    let both = test(&files, &["--hosts", "--junit", "-", "."]);
    assert!(both.out.contains("<skipped message=\"`PIPELINE graphics draw` needs"), "{}", both.out);
    assert_eq!(both.status, 0);
    let alone = test(&files, &["b.amber"]);
    assert!(
        alone
            .out
            .contains("not run b.amber:55: `PIPELINE graphics draw` needs a graphics pipeline")
    );
    assert_eq!(alone.status, 2);
}

#[test]
fn a_fault_on_the_simulator_fails_a_script_and_a_module_whose_expectations_hold() {
    let amber = script("RUN add 5 1 1\nEXPECT data IDX 0 EQ 11.5");
    let module =
        format!("{ADDER};! target vulkan1.0\n;! groups 2\n;! %data = [1]\n;! expect %data = [1]\n");
    let files = [("a.amber", &*amber), ("b.spvasm", &*module)];
    let ran = test(&files, &["--device", "sim", "a.amber", "b.spvasm"]);
    for fact in
        ["a.amber:41: fault[out-of-bounds]", "b.spvasm:39: fault[out-of-bounds]", "2 passed"]
    {
        assert!(ran.out.contains(fact), "{}{}", ran.out, ran.err);
    }
    assert_eq!(ran.status, 1);
}
