//! Flags, grammar files and `spvasm.toml`.

use super::support::{Folder, VALID};

const SPIN: &str = r#"{"instructions": [{
    "opname": "OpTypeSpinEXT",
    "opcode": 60000,
    "class": "Type-Declaration",
    "operands": [{"kind": "IdResult"}, {"kind": "IdRef"}]
}]}"#;

#[test]
fn a_preview_extension_needs_a_grammar_or_allow_unknown() {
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
fn a_bad_value_of_a_flag_is_explained() {
    let folder = Folder::with(&[("a.spvasm", VALID)]);
    folder.expect("check --target-env vulkan12 a.spvasm", 2, "did you mean `vulkan1.2`?");
    folder.expect("check --max-id-bound lots a.spvasm", 2, "it takes a number");
}

#[test]
fn a_warning_is_allowed_or_denied_by_its_code() {
    let text = format!(";Version: 1.3\n{VALID}");
    let folder = Folder::with(&[("a.spvasm", &text)]);
    folder.expect("check a.spvasm", 0, "warning[ignored-version]");
    folder.expect("check --deny literal,ignored-version a.spvasm", 1, "error[ignored-version]");
    folder.expect("check --deny ignored-versoin a.spvasm", 2, "did you mean `ignored-version`?");
    folder.write("spvasm.toml", "deny = 'warnings'");
    folder.expect("check a.spvasm", 1, "error[ignored-version]");
    assert_eq!(folder.run("check --format short --allow ignored-version a.spvasm").out, "");
    folder.write("a.spvasm", format!(";! warn ignored-version\n{text}"));
    folder.expect("check --allow ignored-version a.spvasm", 0, "warning[ignored-version]");
    folder.write("a.spvasm", format!("{VALID}OpNmae"));
    folder.expect("check --allow unknown-opcode a.spvasm", 1, "error[unknown-opcode]");
}
