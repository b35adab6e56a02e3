//! `check` and `regions` on host files.

use std::fs;

use serde_json::Value;
use spvasm_tests::{Ran, spvasm};
use tempfile::TempDir;

use super::{ADDER, in_cpp};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Ran {
    spvasm().current_dir(folder).args(arguments.split(' ')).output().unwrap().into()
}

#[test]
fn a_mistake_is_at_the_line_and_column_of_each_host() {
    let wrong = ADDER.replace("\"main\" %group", "\"é\" %gruop");
    let quotation: String = wrong.lines().map(|line| format!("> {line}\n")).collect();
    let rows = [
        ("a.cpp", in_cpp(&wrong), 5, 41),
        ("a.amber", format!("#!amber\nSHADER compute s SPIRV-ASM\n{wrong}END\n"), 5, 34),
        ("a.vkscript", format!("[compute shader spirv]\n# note\n{wrong}[test]\n"), 5, 34),
        ("a.md", format!("> ```spvasm\n{quotation}> ```\n"), 4, 36),
        ("assembly.inc", wrong.clone(), 3, 34),
    ];
    for (name, text, line, column) in rows {
        for ending in ["\n", "\r\n"] {
            let folder = folder(&[(name, &text.replace('\n', ending))]);
            let ran = run(&folder, &format!("check --format sarif {name}"));
            let report: Value = ran.out.parse().unwrap();
            let first = &report["runs"][0]["results"][0];
            let region = &first["locations"][0]["physicalLocation"]["region"];
            assert_eq!(first["ruleId"], "undefined-id", "{name}");
            assert_eq!([&region["startLine"], &region["startColumn"]], [line, column], "{name}");
            assert_eq!(ran.status, 1);
        }
    }
}

#[test]
fn a_folder_includes_its_host_files_only_when_asked() {
    let wrong = in_cpp(&ADDER.replace("OpReturn", "OpRetrun"));
    let module = format!(";! target spv1.0\n{ADDER}");
    let folder = folder(&[("a.spvasm", &module), ("wrong.cpp", &wrong), ("plain.cpp", "int x;")]);
    assert_eq!(run(&folder, "check .").status, 0);
    assert_eq!(run(&folder, "check plain.cpp").status, 0);
    assert_eq!(run(&folder, "check --hosts .").status, 1);

    let configure = |text: &str| fs::write(folder.path().join("spvasm.toml"), text).unwrap();
    configure("include = ['*.cpp']");
    assert_eq!(run(&folder, "check .").status, 1);
    configure("include = ['*.cpp']\n[[files]]\nglob = 'wrong*'\ninvalid-on-purpose = true");
    assert_eq!(run(&folder, "check .").status, 0);
}

#[test]
fn fixing_keeps_the_quotes_and_the_line_ends() {
    let right = in_cpp(ADDER).replace('\n', "\r\n");
    let wrong =
        right.replace("    \"%zero = OpConstant %uint 0\\n\"\r\n", "").replace("%zero", "%uint_0");
    let folder = folder(&[("a.cc", &wrong.replace("OpLabel", "OpLable"))]);
    assert_eq!(run(&folder, "check --fix a.cc").status, 0);
    let constant = "    \"%uint_0 = OpConstant %uint 0\\n\"\r\n";
    let fixed = fs::read_to_string(folder.path().join("a.cc")).unwrap();
    assert!(fixed.contains(constant), "{fixed}");
    assert_eq!(fixed.replace(constant, ""), wrong);
}

#[test]
fn regions_are_listed_and_printed() {
    let text = in_cpp(ADDER) + "void f() { g(\"OpStore %a \" + value, SPV_ENV_VULKAN_1_2); }\n";
    let folder = folder(&[("a.cpp", &text)]);
    let list =
        "   1  lines 3-46: module `adder`\n   2  lines 49-49: piece with 1 hole for vulkan1.2\n";
    assert_eq!(run(&folder, "regions a.cpp").out, list);
    assert_eq!(run(&folder, "regions a.cpp --print 1").out, ADDER);
    assert_eq!(run(&folder, "regions a.cpp --line 49").out, "OpStore %a ${value}");
    let missing = run(&folder, "regions a.cpp --print 3");
    assert!(missing.err.contains("has 2 regions"), "{}", missing.err);
    assert_eq!(missing.status, 2, "{}", missing.err);
}
