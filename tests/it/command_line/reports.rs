//! The formats of `check`.

use expect_test::expect;
use serde_json::{Value, json};

use super::support::{Folder, VALID, faulty};

#[test]
fn each_format_places_the_finding() {
    let folder = Folder::with(&[]);
    let mut shown = String::new();
    for format in ["human", "short", "github", "json"] {
        let ran = folder.feed(&format!("check --format {format} -"), faulty());
        assert_eq!(ran.status, 1);
        shown += &ran.out;
        shown += &ran.err;
    }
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
    "#]].assert_eq(&shown);
}

fn sarif(name: &str, text: &str) -> Value {
    let folder = Folder::with(&[(name, text)]);
    serde_json::from_str(&folder.run("check --format sarif .").out).unwrap()
}

#[test]
fn sarif_names_its_schema_describes_the_rule_and_places_the_result() {
    let log = sarif("a b.spvasm", &faulty());
    assert!(log["$schema"].as_str().unwrap().ends_with("/sarif-schema-2.1.0.json"));
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    let result = &log["runs"][0]["results"][0];
    assert_eq!(rule["id"], "unknown-opcode");
    assert_eq!(result["ruleId"], "unknown-opcode");
    let short = rule["shortDescription"]["text"].as_str().unwrap();
    let full = rule["fullDescription"]["text"].as_str().unwrap();
    assert!(!short.is_empty(), "{rule}");
    assert!(full.starts_with(short), "{rule}");
    let region = json!({"startLine": 4, "startColumn": 23, "endLine": 4, "endColumn": 29});
    let place = json!({"artifactLocation": {"uri": "a%20b.spvasm"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

#[test]
fn a_modules_text_makes_no_placeholder_or_link_in_sarif() {
    let log = sarif("a.spvasm", &VALID.replace("%int 1", "%int {0}[a]"));
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"{{0}}\[a\]"), "{message}");
}
