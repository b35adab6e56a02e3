//! Findings, hovers and traces in terms of the source that glslang compiled.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use spvasm_tests::client::Client;
use spvasm_tests::{judge, spvasm};
use tempfile::TempDir;

const SHADER: &str = "#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { float y[]; };
float twice(float v) {
    float r = v * 2.0;
    return r;
}
void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = twice(y[i]);
}
";

/// The line and the text that `OpFMul` comes from.
const PRODUCT_LINE: u32 = 5;
const PRODUCT: &str = "float r = v * 2.0;";

/// A folder with `a.comp`, and with what it compiles to as `a.spvasm`.
struct Compiled {
    folder: TempDir,
    assembly: String,
}

impl Compiled {
    fn new(debug_flag: &str, is_optimized: bool) -> Compiled {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.comp"), SHADER).unwrap();
        let run = |tool: &str, args: &[&str]| {
            let output = judge(tool).current_dir(folder.path()).args(args).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        run("glslang", &["-V", debug_flag, "a.comp", "-o", "a.spv"]);
        if is_optimized {
            run("spirv-opt", &["-O", "a.spv", "-o", "a.spv"]);
        }
        let assembly = run("spirv-dis", &["a.spv"]);
        fs::write(folder.path().join("a.spvasm"), &assembly).unwrap();
        Compiled { folder, assembly }
    }

    fn each() -> impl Iterator<Item = Compiled> {
        let ways = [("-g", false), ("-g", true), ("-gVS", false), ("-gVS", true)];
        ways.into_iter().map(|(flag, is_optimized)| Compiled::new(flag, is_optimized))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn with_error(&self) -> String {
        self.assembly.replace("OpFMul", "OpIMul")
    }
}

fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/'))
}

/// What a command prints on both of its streams, when it is run in a folder.
fn printed(folder: &Path, args: &[&str]) -> String {
    let output = spvasm().current_dir(folder).args(args).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// The first JSON object that a command prints.
fn printed_json(folder: &Path, args: &[&str]) -> Value {
    let text = printed(folder, &[args, &["--format", "json"]].concat());
    let mut objects = serde_json::Deserializer::from_str(&text).into_iter();
    objects.next().and_then(Result::ok).unwrap_or_else(|| panic!("{text}"))
}

#[test]
fn an_error_gives_its_source_line_from_the_embedded_text() {
    for compiled in Compiled::each() {
        let folder = compiled.folder.path();
        fs::remove_file(compiled.path("a.comp")).unwrap();
        fs::write(compiled.path("a.spvasm"), compiled.with_error()).unwrap();
        let source = &printed_json(folder, &["check", "a.spvasm"])["source"];
        let expected =
            json!({"file": "a.comp", "line": PRODUCT_LINE, "column": null, "text": PRODUCT});
        assert_eq!(*source, expected);
        let human = printed(folder, &["check", "a.spvasm"]);
        assert!(human.contains(&format!("from a.comp:{PRODUCT_LINE}: {PRODUCT}")), "{human}");
    }
}

#[test]
fn a_file_is_read_only_within_the_folders_of_the_work() {
    let outer = tempfile::tempdir().unwrap();
    let work = outer.path().join("work");
    fs::create_dir(&work).unwrap();
    fs::write(work.join("a.comp"), "one\ntwo").unwrap();
    let secret = outer.path().join("secret");
    fs::write(&secret, "one\ntwo").unwrap();
    let absolute = secret.to_str().unwrap().replace('\\', "/");
    for (name, text) in
        [("a.comp", json!("two")), ("../secret", json!(null)), (&absolute, json!(null))]
    {
        let module = format!(
            "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
             %f = OpString \"{name}\" OpLine %f 2 0 %t = OpTypeFloat 33"
        );
        fs::write(work.join("a.spvasm"), module).unwrap();
        let source = &printed_json(&work, &["check", "a.spvasm"])["source"];
        assert_eq!(*source, json!({"file": name, "line": 2, "column": null, "text": text}));
    }
}

#[test]
fn the_editor_shows_the_source_line_and_goes_both_ways() {
    let compiled = Compiled::new("-gVS", true);
    let source_uri = uri(&compiled.path("a.comp"));
    let mut client = Client::start();
    client.open(&uri(&compiled.path("a.spvasm")), &compiled.with_error());

    let message = client.errors()[0]["message"].to_string();
    assert!(message.contains(&format!("from a.comp:{PRODUCT_LINE}: {PRODUCT}")), "{message}");
    let hover = client.ask_at("hover", "OpIMul").to_string();
    assert!(hover.contains(PRODUCT), "{hover}");

    let position = json!({"line": PRODUCT_LINE - 1, "character": 0});
    let in_source = json!({"uri": source_uri, "range": {"start": position, "end": position}});
    assert_eq!(client.ask_at("definition", "OpIMul"), json!([in_source]));
    let argument = json!({"position": client.at("OpIMul")});
    assert_eq!(client.command("sourceLine", argument), Ok(in_source));

    let from_embedded = client.ask_at("definition", PRODUCT);
    let starts_line = client.slice(&from_embedded[0]["range"]);
    assert!(starts_line.contains("OpIMul"), "{starts_line}");
    let arguments = [json!({"uri": source_uri, "position": position})];
    let command = json!({"command": "spvasm.instructions", "arguments": arguments});
    assert_eq!(client.request("workspace/executeCommand", command), from_embedded);
}

#[test]
fn a_trace_has_the_names_of_the_source() {
    let args = ["run", "a.spvasm", "--device=sim", "--buffer=0:0=[1, 2, 3, 4]", "--trace=2"];
    for compiled in [Compiled::new("-g", false), Compiled::new("-gVS", true)] {
        let trace = printed(compiled.folder.path(), &args);
        for comment in ["; i = 2", "; r = 6.0"] {
            assert!(trace.contains(comment), "{trace}");
        }
    }
}

#[test]
fn a_fault_gives_its_source_line() {
    let args = ["run", "a.spvasm", "--device=sim", "--buffer=0:0=[1, 2, 3]"];
    for compiled in Compiled::each() {
        let fault = &printed_json(compiled.folder.path(), &args)["faults"][0];
        assert_eq!(fault["code"], "out-of-bounds");
        assert_eq!(fault["source"]["text"], "y[i] = twice(y[i]);");
    }
}
