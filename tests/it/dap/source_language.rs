//! Stepping through GLSL, as glslang and spirv-opt leave its debug information.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use spvasm_tests::debugging::{Adapter, fixture, line_of, shown, text};
use spvasm_tests::{judge, spvasm};
use tempfile::TempDir;

/// `lights.comp`, compiled in a folder of its own.
struct Compiled {
    folder: TempDir,
    glsl: String,
}

impl Compiled {
    fn new(flag: &str, is_optimized: bool) -> Compiled {
        let folder = TempDir::new().unwrap();
        let glsl = fs::read_to_string(fixture("lights.comp")).unwrap();
        fs::write(folder.path().join("lights.comp"), &glsl).unwrap();
        fs::write(folder.path().join("lights.spv.run"), ";! 0:0 = [1, 2, 3, 4]\n").unwrap();
        let run = |tool: &str, arguments: &[&str]| {
            let output = judge(tool).current_dir(&folder).args(arguments).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        };
        run("glslang", &["-V", flag, "lights.comp", "-o", "lights.spv"]);
        if is_optimized {
            run("spirv-opt", &["-O", "lights.spv", "-o", "lights.spv"]);
        }
        Compiled { folder, glsl }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn line(&self, words: &str) -> usize {
        line_of(&self.glsl, words)
    }

    /// Its assembly, with its statements.
    fn assembly(&self) -> String {
        let output = spvasm().arg("dis").arg(self.path("lights.spv")).output().unwrap();
        String::from_utf8(output.stdout).unwrap() + ";! 0:0 = [1, 2, 3, 4]\n"
    }

    fn stopped_at(&self, words: &str) -> Adapter {
        let mut adapter = Adapter::launch(&self.path("lights.spv"), json!({"invocation": 1}));
        adapter.set_breakpoints(&self.path("lights.comp"), json!([{"line": self.line(words)}]));
        assert_eq!(adapter.start(), "breakpoint");
        adapter.set_breakpoints(&self.path("lights.comp"), json!([]));
        adapter
    }

    #[track_caller]
    fn assert_steps(&self, adapter: &mut Adapter, rows: &[(&str, &[&str])]) {
        for (command, frames) in rows {
            adapter.go(command);
            let lines: Vec<usize> = frames.iter().map(|words| self.line(words)).collect();
            assert_eq!(adapter.lines(), lines, "{command} to {frames:?}");
        }
    }
}

#[test]
fn steps_frames_and_names_are_the_source_s_even_where_calls_are_inlined() {
    for (flag, is_optimized) in [("-g", false), ("-gVS", false), ("-gVS", true)] {
        let compiled = Compiled::new(flag, is_optimized);
        let mut adapter = compiled.stopped_at("total +=");
        assert_eq!(adapter.frames()[0]["source"]["path"], json!(compiled.path("lights.comp")));
        compiled.assert_steps(
            &mut adapter,
            &[
                ("next", &["for ("]),
                ("next", &["total +="]),
                ("stepIn", &["float share", "total +="]),
                ("stepIn", &["float ratio", "float share", "total +="]),
                ("next", &["if (ratio", "float share", "total +="]),
                ("next", &["return 1.0", "float share", "total +="]),
            ],
        );
        let names: Vec<String> =
            adapter.frames().iter().map(|frame| text(&frame["name"])).collect();
        assert_eq!(names, ["falloff", "shade", "main"]);
        assert_eq!(
            shown(&adapter.scope(0, "Locals")),
            ["distance = 2.0", "range = 8.0", "ratio = 0.25"]
        );
        let mut outer = shown(&adapter.scope(2, "Locals"));
        outer.sort();
        let light = "light = { power: 8.0, range: 8.0 }";
        assert_eq!(outer, ["distance = 2.0", "index = 1", light, "total = 6.0", "turn = 1"]);
        assert_eq!(adapter.value("data[gl_GlobalInvocationID.x] + ratio"), "2.25");
        let inline = adapter.ask("spvasm/inlineValues", json!({}))["values"].take();
        let ratio = json!({"line": compiled.line("return 1.0"), "name": "ratio", "value": "0.25"});
        assert!(inline.as_array().unwrap().contains(&ratio), "{inline}");

        adapter.command("view assembly");
        assert_eq!(adapter.frames()[0]["source"]["name"], "lights.spv.spvasm");
        adapter.command("view source");
        adapter.go("stepOut");
        assert_eq!(adapter.frames()[0]["name"], "shade");
        adapter.command(&format!("until {}", compiled.line("if (total")));
        compiled.assert_steps(
            &mut adapter,
            &[("stepBack", &["for ("]), ("stepBack", &["total +="]), ("stepBack", &["for ("])],
        );

        let asked = json!({"breakpoints": [{"name": "falloff", "condition": "range == 8"}]});
        adapter.ask("setFunctionBreakpoints", asked);
        assert_eq!(adapter.go("continue"), "function breakpoint");
        assert_eq!(adapter.frames()[0]["name"], "falloff");
    }
}

#[test]
fn optimized_code_with_lines_alone_steps_by_line() {
    let compiled = Compiled::new("-g", true);
    let mut adapter = compiled.stopped_at("float ratio");
    compiled
        .assert_steps(&mut adapter, &[("next", &["if (ratio"]), ("stepBack", &["float ratio"])]);
    assert_eq!(adapter.value("data[1]"), "2.0");
}

#[test]
fn a_variable_whose_value_depends_on_the_way_is_not_guessed() {
    let compiled = Compiled::new("-gVS", true);
    let mut adapter = compiled.stopped_at("data[index] = total");
    assert_eq!(adapter.value("total"), "10.0");

    // Without the `DebugValue` where the ways join, the last that every way passes is outdated.
    let assembly = compiled.assembly();
    let joining = assembly.lines().rfind(|line| line.contains("DebugValue")).unwrap();
    let arguments = json!({"text": assembly.replace(joining, ""), "invocation": 1});
    let mut adapter = Adapter::launch(&compiled.path("lights.spvasm"), arguments);
    let line = compiled.line("data[index] = total");
    adapter.set_breakpoints(&compiled.path("lights.comp"), json!([{"line": line}]));
    adapter.start();
    assert_eq!(adapter.value("total"), "error: optimized away");
}

/// Slang writes a `DebugValue` beside each store, and none where ways join.
#[test]
fn a_variable_that_has_memory_is_read_from_there() {
    let compiled = Compiled::new("-gVS", false);
    let assembly = compiled.assembly();
    let declare =
        assembly.lines().find(|it| it.contains("DebugDeclare") && it.contains(" %total ")).unwrap();
    let (_, operation) = declare.split_once('=').unwrap();
    let stated = operation.replace("DebugDeclare", "DebugValue").replace("%total ", "%float_0 ");
    let arguments =
        json!({"text": assembly.replace(declare, &format!("{declare}\n%stated ={stated}"))});
    let mut adapter = Adapter::launch(&compiled.path("lights.spvasm"), arguments);
    adapter.set_breakpoints(
        &compiled.path("lights.comp"),
        json!([{"line": compiled.line("if (total")}]),
    );
    adapter.start();
    assert_eq!(adapter.value("total"), "5.25");
}

#[test]
fn a_breakpoint_switches_to_the_language_that_it_is_set_in() {
    let compiled = Compiled::new("-gVS", false);
    let assembly = compiled.assembly();
    let path = compiled.path("lights.spvasm");
    fs::write(&path, &assembly).unwrap();
    let mut adapter = Adapter::launch(&path, json!({}));
    let division = line_of(&assembly, "OpFDiv");
    adapter.set_breakpoints(&path, json!([{"line": division}]));
    let asked = json!([
        {"line": compiled.line("struct Light")},
        {"line": compiled.line("if (total"), "condition": "total > 5"},
    ]);
    let answers = adapter.set_breakpoints(&compiled.path("lights.comp"), asked);
    assert_eq!(answers[0]["line"], compiled.line("float ratio"));

    adapter.start();
    assert_eq!(adapter.lines()[0], compiled.line("float ratio"));
    adapter.go("continue");
    assert_eq!(adapter.lines()[0], division);
    adapter.go("continue");
    assert_eq!(adapter.lines(), [compiled.line("if (total")]);
}

#[test]
fn a_file_is_shown_only_within_the_workspace_or_once_the_user_opens_it() {
    let compiled = Compiled::new("-g", false);
    let inner = compiled.path("project");
    fs::create_dir(&inner).unwrap();
    let embedding =
        compiled.assembly().replace("OpString \"lights.comp\"", "OpString \"../lights.comp\"");
    let (head, rest) = embedding.split_once("OpSource").unwrap();
    let bare = format!("{head}{}", &rest[rest.find("OpName").unwrap()..]);
    let first_source = |text: &str, workspace: &PathBuf| {
        let arguments =
            json!({"text": text, "view": "source", "stopOnEntry": true, "workspace": [workspace]});
        let mut adapter = Adapter::launch(&inner.join("a.spvasm"), arguments);
        adapter.start();
        (adapter.frames()[0]["source"].take(), adapter)
    };

    let (source, _) = first_source(&bare, &compiled.path(""));
    assert_eq!(source["path"], json!(compiled.path("lights.comp")));

    let (source, mut adapter) = first_source(&embedding, &inner);
    assert_eq!(source["path"], Value::Null);
    let asked = json!({"sourceReference": source["sourceReference"]});
    assert_eq!(adapter.ask("source", asked)["content"], compiled.glsl);

    let (source, mut adapter) = first_source(&bare, &inner);
    assert_eq!(source["name"], "a.spvasm");
    let by_path = json!({"source": {"path": compiled.path("lights.comp")}, "sourceReference": 0});
    assert_eq!(adapter.refusal("source", by_path), "the module holds no such text");
    adapter.set_breakpoints(
        &compiled.path("lights.comp"),
        json!([{"line": compiled.line("total +=")}]),
    );
    adapter.go("continue");
    assert_eq!(adapter.frames()[0]["source"]["path"], json!(compiled.path("lights.comp")));

    // A file that has changed since it was compiled gives way to the embedded text.
    fs::write(compiled.path("lights.comp"), format!("\n{}", compiled.glsl)).unwrap();
    let (source, _) = first_source(&embedding, &compiled.path(""));
    assert_eq!(source["origin"], "embedded in the module");
}

#[test]
fn lines_that_mean_nothing_leave_the_assembly() {
    let sums = super::Subject::sums()
        .edited("OpMemberName %Params 0", "%file = OpString \"/dev/zero\"\nOpMemberName %Params 0")
        .edited("%ids =", "OpLine %file 4294967295 0\n%ids =")
        .edited("%before =", "OpLine %file 0 0\n%before =");
    let mut adapter = sums.launch(json!({"view": "source", "stopOnEntry": true}));
    adapter.start();
    assert_eq!(
        adapter.console,
        ["note: no source of the module can be shown, so this is its assembly"]
    );
    adapter.go("next");
    sums.assert_at(&mut adapter, &["%unset ="]);
    assert!(adapter.refusal("spvasm/view", json!({})).starts_with("the module embeds no source"));
}
