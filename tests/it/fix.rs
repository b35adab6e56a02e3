//! `spvasm check --fix`.

use std::fs;
use std::path::Path;
use std::process::Output;

use spvasm_tests::{feed, judge, root, spvasm};

/// What fixing a file did.
struct Fixed {
    status: Option<i32>,
    stderr: String,
    /// The file afterwards.
    bytes: Vec<u8>,
}

fn saxpy() -> String {
    fs::read_to_string(root().join("examples/saxpy.spvasm")).unwrap()
}

fn run_fix(path: &Path) -> Output {
    spvasm().args(["check", "--fix"]).arg(path).output().unwrap()
}

fn fix(bytes: &[u8]) -> Fixed {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.spvasm");
    fs::write(&path, bytes).unwrap();
    let output = run_fix(folder.path());
    Fixed {
        status: output.status.code(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        bytes: fs::read(path).unwrap(),
    }
}

/// Saxpy with six mistakes, each of which has a safe fix.
fn broken() -> String {
    let mistakes = [
        ("               OpCapability Shader\n", ""),
        ("               OpSelectionMerge %done None\n", ""),
        ("\"main\" %global_id", "\"main\""),
        ("OpLoad %float %x_ptr", "OpLoad %float %x_ptr Aligned 0"),
        ("OpFMul %float", "OpFMul %uint"),
        ("OpReturn", "OpRetrun"),
    ];
    let mut text = saxpy();
    for (right, wrong) in mistakes {
        text = text.replace(right, wrong);
    }
    text
}

fn as_utf16_with_crlf(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn many_mistakes_are_mended_in_one_call_and_the_reference_agrees() {
    let fixed = fix(broken().as_bytes());
    assert_eq!(fixed.status, Some(0));
    assert_eq!(String::from_utf8_lossy(&fixed.bytes), saxpy());
    assert!(fixed.stderr.contains("a.spvasm: fixed 6 findings"), "{}", fixed.stderr);

    let target = ["--target-env", "vulkan1.1"];
    let assembled = feed(judge("spirv-as").args(target).args(["-o", "-", "-"]), fixed.bytes);
    let validated = feed(judge("spirv-val").args(target).arg("-"), assembled.stdout);
    assert!(validated.status.success(), "{validated:?}");
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    assert_eq!(fix(&as_utf16_with_crlf(&broken())).bytes, as_utf16_with_crlf(&saxpy()));
}

#[test]
fn what_has_no_safe_fix_is_reported() {
    let doubtful = saxpy().replace("OpFMul", "OpXMul");
    let fixed = fix(doubtful.replace("OpReturn", "OpRetrun").as_bytes());
    assert_eq!(fixed.status, Some(1));
    assert_eq!(fixed.bytes, doubtful.into_bytes());
}

#[test]
fn a_file_that_would_lose_bytes_is_left_alone() {
    let latin = [b"; caf\xe9\n", broken().as_bytes()].concat();
    let fixed = fix(&latin);
    assert_eq!(fixed.status, Some(2));
    assert_eq!(fixed.bytes, latin);
}

#[test]
fn standard_input_cannot_be_fixed() {
    assert_eq!(run_fix(Path::new("-")).status.code(), Some(2));
}
