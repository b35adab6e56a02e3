//! The binary under the reference tools' names, beside those tools.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use spvasm_tests::{binary, feed, judge};

use super::support::{Folder, VALID, patched};

/// What a build can see of a command.
#[derive(Debug, PartialEq)]
struct Seen {
    status: i32,
    is_silent: bool,
    /// Standard output after a success, and the files `out.spv` and `o`.
    outputs: [Option<Vec<u8>>; 3],
}

/// Each assembler has its own generator word.
fn without_generator(mut bytes: Vec<u8>) -> Vec<u8> {
    if spvasm_binary::is_binary(&bytes) {
        bytes[8..12].fill(0);
    }
    bytes
}

fn take_file(folder: &Folder, name: &str) -> Option<Vec<u8>> {
    let bytes = fs::read(folder.path(name)).ok()?;
    fs::remove_file(folder.path(name)).unwrap();
    Some(without_generator(bytes))
}

/// In `arguments`, `<FILE` is the standard input and `''` an empty argument.
fn see(folder: &Folder, tool: Command, arguments: &str) -> Seen {
    let mut command = folder.prepare(tool);
    let mut input = Vec::new();
    for argument in arguments.split_whitespace() {
        match argument.strip_prefix('<') {
            Some(name) => input = folder.read(name),
            None => _ = command.arg(argument.replace("''", "")),
        }
    }
    let output = feed(&mut command, input);
    let is_silent = output.stdout.is_empty() && output.stderr.is_empty();
    let printed =
        if output.status.success() { Some(without_generator(output.stdout)) } else { None };
    let outputs = [printed, take_file(folder, "out.spv"), take_file(folder, "o")];
    Seen { status: output.status.code().unwrap(), is_silent, outputs }
}

fn link(folder: &Folder, tool: &str) -> Command {
    if !folder.path(tool).exists() {
        std::os::unix::fs::symlink(binary(), folder.path(tool)).unwrap();
    }
    Command::new(folder.path(tool))
}

fn compare(folder: &Folder, tool: &str, lines: &[&str]) {
    for arguments in lines {
        let theirs = see(folder, judge(tool), arguments);
        let ours = see(folder, link(folder, tool), arguments);
        assert_eq!(ours, theirs, "{tool} {arguments}");
    }
}

fn assembled(text: &str, env: &str) -> Vec<u8> {
    feed(judge("spirv-as").args(["--target-env", env, "-o", "-"]), text).stdout
}

/// Sound and damaged binaries, under a configuration that no stand-in may read.
fn binaries() -> Folder {
    let folder = Folder::with(&[("spvasm.toml", "broken"), ("text", VALID), ("empty", "")]);
    let sound = assembled(VALID, "spv1.3");
    let last_result = sound.len() - 8;
    folder.write("a.spv", &sound);
    folder.write("stray.spv", [&sound[..], b"xx"].concat());
    folder.write("cut.spv", &sound[..sound.len() - 4]);
    folder.write("magic.spv", patched(&sound, 0, 1));
    folder.write("version.spv", patched(&sound, 4, 0x2_0000));
    folder.write("bound.spv", patched(&sound, 12, 1));
    folder.write("unknown.spv", patched(&sound, 20, 0x2_ffff));
    folder.write("zero.spv", patched(&sound, last_result, 0));
    folder.write("twice.spv", patched(&sound, last_result, 1));
    folder.write("invalid.spv", assembled(&VALID.replace("32 1", "33 1"), "spv1.3"));
    folder
}

const EACH_BINARY: &[&str] = &[
    "a.spv",
    "<a.spv",
    "- <a.spv",
    "",
    "empty",
    "gone",
    "stray.spv",
    "cut.spv",
    "magic.spv",
    "version.spv",
    "bound.spv",
    "unknown.spv",
    "zero.spv",
    "twice.spv",
    "invalid.spv",
    "a.spv a.spv",
    "a.spv --bogus",
];

#[test]
fn spirv_as() {
    let folder = Folder::with(&[
        ("spvasm.toml", "broken"),
        ("a", &format!("{VALID}%7 = OpTypeVoid")),
        (
            "headers",
            &format!("; SPIR-V\n; Version: 1.3\n{VALID}; SPIR-V\n%two = OpConstant %int 2"),
        ),
        ("opcode", "OpNopp"),
        ("operand", "OpCapability Shadr"),
        ("word", "nop"),
    ]);
    let lines = [
        "a",
        "<a",
        "- <a",
        "-- a",
        "",
        "gone",
        "headers",
        "opcode",
        "operand",
        "word",
        "a a",
        "a -o o",
        "-o - a",
        "a -o ''",
        "a -o no/o",
        "a -o",
        "a -oo",
        "a -o o -o o",
        "a --target-env vulkan1.1spv1.4",
        "a --target-env=spv1.0",
        "a --target-env ''",
        "a --target-env spv1.2x",
        "a --target-env bogus",
        "a --preserve-numeric-ids",
        "--preserve-numeric-ids=true a",
        "--preserve-numeric-ids=false a",
        "--preserve-numeric-ids=1 a",
        "a -V",
    ];
    compare(&folder, "spirv-as", &lines);
}

#[test]
fn spirv_dis() {
    let folder = binaries();
    compare(&folder, "spirv-dis", EACH_BINARY);
    let lines = [
        "a.spv -o o",
        "cut.spv -o o",
        "a.spv -o no/o",
        "a.spv --raw-id",
        "--raw-id=true a.spv",
        "--raw-id=false a.spv",
        "--raw-id=TRUE a.spv",
        "--raw-id --raw-id a.spv",
        "a.spv --no-header=true --no-indent --offsets=false --comment --nested-indent=true",
        "a.spv --color",
        "a.spv --color -o -",
        "a.spv --color -o o",
        "a.spv --no-color --color",
        "a.spv --color --no-color=false",
        "unknown.spv --handle-unknown-opcodes",
        "a.spv --target-env spv1.0",
    ];
    compare(&folder, "spirv-dis", &lines);
}

#[test]
fn spirv_val() {
    let folder = binaries();
    compare(&folder, "spirv-val", EACH_BINARY);
    folder.write("good/a.spv", folder.read("a.spv"));
    folder.write("good/b.spvasm", "OpNopp");
    folder.write("bad/.ignore", "*");
    folder.write("bad/.hidden/a.spv", folder.read("invalid.spv"));
    folder.write("none/a.txt", "");
    let lines = [
        "text",
        "good",
        "bad",
        "none",
        "a.spv --target-env spv1.3",
        "a.spv --target-env spv1.2",
        "a.spv --target-env vulkan1.1",
        "a.spv --target-env spv1.0 --target-env spv1.3",
        "a.spv --target-env=spv1.3",
        "a.spv --target-env bogus",
        "a.spv --relax-block-layout --relax-block-layout --scalar-block-layout",
        "a.spv --relax-block-layout=true",
        "a.spv --max-id-bound 2",
        "a.spv --max-id-bound 3 --max-struct_depth 5 --buffer-descriptor-layout 8:8",
        "a.spv --max-id-bound x",
    ];
    compare(&folder, "spirv-val", &lines);
}

#[test]
fn each_says_what_it_is() {
    let folder = Folder::with(&[]);
    for tool in ["spirv-as", "spirv-dis", "spirv-val"] {
        for flag in ["-h", "--help", "--version"] {
            let output = link(&folder, tool).arg(flag).output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{tool} {flag}");
            assert!(printed.contains(tool), "{printed}");
            assert!(printed.contains("spvasm"), "{printed}");
        }
    }
}
