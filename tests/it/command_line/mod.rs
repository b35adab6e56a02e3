//! `check`, `as`, `dis`, `fmt` and `explain`, as a person or a script uses them.

mod files;

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};
use spvasm_tests::{Ran, feed, spvasm};
use tempfile::TempDir;

const VALID: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\
                     OpName %int \"größe 🦀\" ; ключ\n%int = OpTypeInt 32 1\n%one = OpConstant %int 1\n";

/// One mistake, after some wide characters on its line.
fn faulty() -> String {
    VALID.replace("; ключ", "OpNmae %one \"x\"")
}

/// A folder to run commands in.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn feed(&self, line: &str, input: &str) -> Ran {
        feed(spvasm().current_dir(&self.0).env("NO_COLOR", "1").args(line.split(' ')), input).into()
    }

    fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    #[track_caller]
    fn expect(&self, line: &str, status: i32, words: &str) {
        let ran = self.run(line);
        assert!(
            ran.status == status && (ran.out.contains(words) || ran.err.contains(words)),
            "{line}: {ran:#?}"
        );
    }
}

#[test]
fn each_format_places_the_finding() {
    let folder = Folder::with(&[("a b.spvasm", &faulty())]);
    let shown = |format: &str| {
        let ran = folder.feed(&format!("check --format {format} -"), &faulty());
        assert_eq!(ran.status, 1);
        ran.out + &ran.err
    };
    expect![[r#"
        error[unknown-opcode]: `OpNmae` is not an instruction
         --> <stdin>:4:23
          |
        4 | OpName %int "größe 🦀" OpNmae %one "x"
          |                        ^^^^^^
          |
          = help: did you mean `OpName`?

        checked 1 file: 1 error, no warnings
        <stdin>:4:23: error[unknown-opcode]: `OpNmae` is not an instruction; did you mean `OpName`?
        ::error file=<stdin>,line=4,endLine=4,col=23,endColumn=29,title=unknown-opcode::`OpNmae` is not an instruction; did you mean `OpName`?
        {"file":"<stdin>","line":4,"column":23,"end_line":4,"end_column":29,"severity":"error","code":"unknown-opcode","message":"`OpNmae` is not an instruction","related":[],"vuid":null,"help":"did you mean `OpName`?"}
    "#]].assert_eq(&["human", "short", "github", "json"].map(shown).concat());

    let log: Value = serde_json::from_str(&folder.run("check --format sarif .").out).unwrap();
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    let result = &log["runs"][0]["results"][0];
    assert_eq!([&rule["id"], &result["ruleId"]], ["unknown-opcode"; 2]);
    let region = json!({"startLine": 4, "startColumn": 23, "endLine": 4, "endColumn": 29});
    let place = json!({"artifactLocation": {"uri": "a%20b.spvasm"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

#[test]
fn a_folder_is_checked_in_order_and_a_missing_file_does_not_stop_it() {
    let faulty = faulty();
    let folder = Folder::with(&[
        ("b/z.spv.asm", &faulty),
        ("a.spvasm64", &faulty),
        ("c.spvasm", VALID),
        ("d/notes.txt", "?"),
    ]);
    let ran = folder.run("check --format short gone.spvasm .");
    let names: Vec<_> =
        ran.out.lines().map(|line| line.split(':').next().unwrap().replace('\\', "/")).collect();
    assert_eq!(
        (ran.status, names),
        (2, vec!["./a.spvasm64".to_owned(), "./b/z.spv.asm".to_owned()])
    );
    assert!(ran.err.starts_with("error: cannot read gone.spvasm"), "{ran:?}");
    folder.expect("check c.spvasm", 0, "checked 1 file: no errors");
    folder.expect("check d", 2, "d holds no modules");
    folder.expect("check --target-env vulkan12 c.spvasm", 2, "did you mean `vulkan1.2`?");
    folder.expect("check --max-id-bound lots c.spvasm", 2, "it takes a number");
}

#[test]
fn as_writes_each_module_and_nothing_after_an_error() {
    let two = format!("; SPIR-V\n{VALID}").repeat(2);
    let folder =
        Folder::with(&[("one", VALID), ("two", &two), ("bad", &faulty()), ("out.spv", "old")]);
    folder.expect("as bad", 1, "did you mean `OpName`?");
    assert_eq!(folder.read("out.spv"), b"old");
    folder.expect("as one", 0, "");
    folder.expect("as two", 0, "wrote module 2 of 2 to out.2.spv");
    folder.expect("as two --module 2 -o second.spv", 0, "");
    assert_eq!(
        ["out.1.spv", "out.2.spv", "second.spv"].map(|name| folder.read(name)),
        ["out.spv"; 3].map(|name| folder.read(name))
    );
    folder.expect("as two -o -", 1, "choose one with `--module`");
    folder.expect("as two --module 3", 2, "1 to 2");
}

#[test]
fn binaries_are_checked_and_their_damage_is_named() {
    let folder = Folder::with(&[
        ("a.spvasm", VALID),
        ("b.spvasm", &VALID.replace("Shader", "Kernel")),
        ("empty.spv", ""),
    ]);
    folder.expect("as b.spvasm", 0, "");
    folder.expect("check out.spv", 1, "Shader");
    folder.expect("as a.spvasm", 0, "");
    folder.expect("check out.spv", 0, "no errors");
    folder.expect("as out.spv", 1, "this is a SPIR-V binary");
    folder.expect("dis a.spvasm", 1, "this is SPIR-V assembly");
    folder.expect("check empty.spv", 1, "the file is empty");

    let sound = folder.read("out.spv");
    let patched =
        |at: usize, word: u32| [&sound[..at], &word.to_le_bytes(), &sound[at + 4..]].concat();
    let rows = [
        (sound[..sound.len() - 4].to_vec(), "ends within an instruction"),
        ([&sound[..], b"\n"].concat(), "1 of a word's 4 bytes"),
        (patched(4, 0x2_0000), "SPIR-V 2.0"),
        (patched(4, 0x1_0001), "no version"),
        (patched(12, 2), "the id 2 is not"),
        (patched(12, u32::MAX), "the id bound is 4294967295"),
        (patched(20, 17), "word count of 0"),
    ];
    for (bytes, cause) in &rows {
        folder.write("hurt.spv", bytes);
        folder.expect("check hurt.spv", 1, cause);
        folder.expect("check hurt.spv", 1, " 1 error");
    }
    folder.write("hurt.spv", &rows[0].0);
    folder.expect("dis hurt.spv", 1, "OpTypeInt 32 1");
}

const SPIN: &str = r#"{"instructions": [{"opname": "OpTypeSpinEXT", "opcode": 60000, "class": "Type-Declaration",
    "operands": [{"kind": "IdResult"}, {"kind": "IdRef"}]}]}"#;

#[test]
fn a_preview_extension_needs_a_grammar_or_leave() {
    let text = format!("{VALID}%spin = OpTypeSpinEXT %int\n%ptr = OpTypePointer Private %spin\n");
    let folder =
        Folder::with(&[("new/a.spvasm", &text), ("spin.json", SPIN), ("broken.json", "{")]);
    folder.expect("check new", 1, "1 error");
    folder.expect("check --allow-unknown new", 0, "warning[unknown-opcode]");
    folder.expect("check --grammar spin.json new", 0, "no errors");
    folder.expect("check --grammar broken.json new", 2, "broken.json is not a grammar file");
    folder.write("spvasm.toml", "grammar = 'spin.json'");
    folder.expect("as new/a.spvasm", 0, "");
    folder.expect("dis out.spv", 0, "= OpTypeSpinEXT %");
    folder.write("spvasm.toml", "gramar = 'spin.json'");
    folder.expect(
        "check new",
        2,
        "spvasm.toml:1:1: `gramar` is not a setting; did you mean `grammar`?",
    );
}

#[test]
fn the_target_is_the_first_source_that_names_one() {
    let folder =
        Folder::with(&[("spvasm.toml", "[[files]]\nglob = '*.spvasm'\ntarget = 'spv1.0'")]);
    let needs_1_3 = VALID.replace("Linkage", "Linkage OpCapability GroupNonUniform");
    let run = "; RUN: spirv-as --target-env spv1.1 %s\n";
    let comment = ";! target spv1.2\n";
    let rows = [
        (String::new(), "", "`spvasm.toml`"),
        (run.to_owned(), "", "`RUN:`"),
        (format!("{run}{comment}"), "", "`;! target`"),
        (comment.to_owned(), " --target-env spv1.0", "`--target-env`"),
    ];
    for (head, flag, origin) in rows {
        folder.write("a.spvasm", head + &needs_1_3);
        folder.expect(&format!("check a.spvasm{flag}"), 1, origin);
    }
    folder.write("unmatched.spvasm64", needs_1_3);
    folder.expect("check unmatched.spvasm64", 0, "no errors");
}

#[test]
fn it_describes_itself() {
    let folder = Folder::with(&[]);
    folder.expect("--version", 0, spvasm_grammar::REVISION);
    folder.expect("explain", 0, "\nsyntax  ");
    folder.expect("explain operand-type", 0, "# operand-type");
    folder.expect("explain operand-typ", 2, "did you mean `operand-type`?");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder.expect(&format!("completions {shell}"), 0, "scalar-block-layout");
    }
}

#[test]
fn the_manual_names_every_flag() {
    let folder = Folder::with(&[]);
    let manual = include_str!("../../../docs/command-line.md");
    for command in ["check", "as", "dis", "fmt"] {
        let help = folder.run(&format!("{command} -h")).out;
        let flags =
            help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help");
        flags.for_each(|flag| {
            assert!(manual.contains(flag), "docs/command-line.md lacks `{command} {flag}`")
        });
    }
}
