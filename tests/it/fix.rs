//! `spvasm check --fix`.

use std::fs;
use std::path::Path;
use std::process::Output;

use spvasm_tests::{feed, judge, root, spvasm};

fn saxpy() -> String {
    fs::read_to_string(root().join("examples/saxpy.spvasm")).unwrap()
}

fn fix(path: &Path) -> Output {
    spvasm().args(["check", "--fix"]).arg(path).output().unwrap()
}

/// The outcome of fixing a file with these bytes, and its bytes afterwards.
fn fixed(bytes: &[u8]) -> (Output, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.spvasm");
    fs::write(&path, bytes).unwrap();
    (fix(folder.path()), fs::read(path).unwrap())
}

fn broken() -> String {
    let slips = [
        ("               OpCapability Shader\n", ""),
        ("               OpSelectionMerge %done None\n", ""),
        ("\"main\" %global_id", "\"main\""),
        ("OpLoad %float %x_ptr", "OpLoad %float %x_ptr Aligned 0"),
        ("OpFMul %float", "OpFMul %uint"),
        ("OpReturn", "OpRetrun"),
    ];
    slips.into_iter().fold(saxpy(), |text, (old, new)| text.replace(old, new))
}

#[test]
fn many_mistakes_are_mended_in_one_call_and_the_reference_agrees() {
    let (output, after) = fixed(broken().as_bytes());
    assert_eq!((output.status.code(), String::from_utf8_lossy(&after)), (Some(0), saxpy().into()));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("a.spvasm: fixed 6 findings"),
        "{output:?}"
    );
    let words =
        feed(judge("spirv-as").args(["--target-env", "vulkan1.1", "-o", "-", "-"]), after).stdout;
    assert!(
        feed(judge("spirv-val").args(["--target-env", "vulkan1.1", "-"]), words).status.success()
    );
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let saved = |text: String| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    assert_eq!(fixed(&saved(broken())).1, saved(saxpy()));
}

#[test]
fn what_has_no_safe_fix_is_reported() {
    let doubtful = saxpy().replace("OpFMul", "OpXMul");
    let (output, after) = fixed(doubtful.replace("OpReturn", "OpRetrun").as_bytes());
    assert_eq!((output.status.code(), after), (Some(1), doubtful.into_bytes()));
}

#[test]
fn a_file_that_would_lose_bytes_is_left_alone() {
    let latin = [b"; caf\xe9\n", broken().as_bytes()].concat();
    let (output, after) = fixed(&latin);
    assert_eq!((output.status.code(), after), (Some(2), latin));
    assert_eq!(fix("-".as_ref()).status.code(), Some(2));
}
