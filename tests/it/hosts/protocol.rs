//! The language server in host files.

use serde_json::{Value, json};
use spvasm_tests::client::{Client, position};

use super::{ADDER, amber, in_cpp, quoted};

fn opened(name: &str, text: &str) -> Client {
    let mut client = Client::start();
    client.open(&format!("untitled:{name}"), text);
    client
}

fn list(answer: &Value) -> &[Value] {
    answer.as_array().unwrap_or_else(|| panic!("{answer} is not a list"))
}

fn find(answer: &Value, key: &str, start: &str) -> Value {
    let found = list(answer).iter().find(|item| item[key].as_str().unwrap().starts_with(start));
    found.unwrap_or_else(|| panic!("no {start} in {answer:#}")).clone()
}

fn marked_errors(client: &mut Client) -> Vec<String> {
    client.errors().iter().map(|error| client.slice(&error["range"]).to_owned()).collect()
}

fn actions(client: &mut Client, marked: &str) -> Value {
    let at = client.at(marked);
    client.ask(
        "codeAction",
        json!({"range": {"start": at, "end": at}, "context": {"diagnostics": []}}),
    )
}

fn apply(client: &mut Client, edit: &Value) {
    client.apply(&edit["changes"][&client.uri].clone());
}

#[test]
fn errors_follow_typing_inside_and_outside_regions() {
    let mut client = opened("a.cpp", &in_cpp(ADDER));
    assert_eq!(marked_errors(&mut client), [""; 0]);
    client.replace("%old %step", "%old %zero");
    assert_eq!(marked_errors(&mut client), ["%zero"]);
    client.replace("// 🦀", "auto piece = \"OpStroe %a %b\\n\";\n// 🦀");
    assert_eq!(marked_errors(&mut client), ["OpStroe", "%zero"]);
    client.replace("%old %zero", "%old %step");
    client.replace("auto piece = \"OpStroe %a %b\\n\";", "auto half = R\"(");
    assert_eq!(marked_errors(&mut client), [""; 0]);
    client.replace("OpReturn\\n\"", "OpReturn\\n");
    assert_eq!(marked_errors(&mut client), [""; 0]);
}

#[test]
fn reading_works_inside_a_region_and_is_silent_outside() {
    let mut client = opened("a.cpp", &in_cpp(ADDER));
    let definition = client.ask_at("definition", "\\\" %gr$0oup");
    assert_eq!(definition[0]["range"]["start"], client.at("$0%group = "));
    let at = client.at("%ol$0d =");
    let uses =
        client.ask("references", json!({"position": at, "context": {"includeDeclaration": false}}));
    assert_eq!(uses[0]["range"]["start"], client.at("$0%old %step"));
    let hover = client.ask_at("hover", "\\\" %gr$0oup");
    assert_eq!(client.slice(&hover["range"]), "%group");
    assert!(
        hover["contents"]["value"].as_str().unwrap().contains("checked as SPIR-V 1.0"),
        "{hover}"
    );

    for request in ["hover", "definition", "completion", "prepareRename", "signatureHelp"] {
        assert_eq!(client.ask_at(request, "🦀 Op$0Nop"), Value::Null, "{request}");
        assert_eq!(client.ask_at(request, "int ma$0in"), Value::Null, "{request}");
    }
    let options = json!({"options": {"tabSize": 4, "insertSpaces": true}});
    assert_eq!(client.ask("formatting", options), Value::Null);
}

#[test]
fn colours_cover_the_words_of_regions_and_no_code() {
    let mut client =
        opened("a.cpp", "f(\"%e = OpUndef \" + type + \" ; why\\n\",\n  \"OpStore %a ${b}\\n\");");
    let legend = client.initialized["capabilities"]["semanticTokensProvider"]["legend"].clone();
    let tokens = client.ask("semanticTokens/full", json!({}));
    let numbers: Vec<u64> = list(&tokens["data"]).iter().map(|it| it.as_u64().unwrap()).collect();
    let mut coloured = Vec::new();
    let mut line = 0;
    let mut column = 0;
    for token in numbers.chunks(5) {
        line += token[0];
        column = if token[0] == 0 { column + token[1] } else { token[1] };
        let at = |column| json!({"line": line, "character": column});
        let text = client.slice(&json!({"start": at(column), "end": at(column + token[2])}));
        coloured
            .push(format!("{text} {}", legend["tokenTypes"][token[3] as usize].as_str().unwrap()));
    }
    assert_eq!(
        coloured,
        [
            "%e variable",
            "OpUndef keyword",
            "; why comment",
            "OpStore keyword",
            "%a variable",
            "${b} macro"
        ]
    );
}

#[test]
fn completion_and_fixes_write_in_the_quoting_of_the_host() {
    let mut client = opened(
        "a.cpp",
        &in_cpp(&ADDER.replace("OpMemoryModel", "%glsl = OpExtInstImport \nOpMemoryModel")),
    );
    let item = find(&client.ask_at("completion", "OpExtInstImport $0")["items"], "label", "\"GLSL");
    client.apply(&json!([item["textEdit"]]));
    assert!(
        client.text.contains(r#""%glsl = OpExtInstImport \"GLSL.std.450\"\n""#),
        "{}",
        client.text
    );

    client.replace("%void = OpTypeVoid", "%void = OpTypeVoid\\n%long = OpTypeInt 64 0");
    let before = client.text.clone();
    let fix = find(&actions(&mut client, "OpTypeInt $064"), "kind", "quickfix");
    apply(&mut client, &fix["edit"]);
    assert_eq!(
        client.text,
        before.replace("Shader\\n\"", "Shader\\n\"\n    \"OpCapability Int64\\n\"")
    );
}

#[test]
fn an_id_of_a_shared_string_is_renamed_in_every_module_that_names_it() {
    let (head, body) = ADDER.split_at(ADDER.find("%main = ").unwrap());
    let head = quoted(head);
    let body = quoted(body);
    let other = "h(\"OpStore %zero %a\\n\");";
    let text =
        format!("const std::string head = {head};\nf(head + {body});\ng(head + {body});\n{other}");
    let mut client = opened("a.cpp", &text);
    let at = client.at("%data %ze$0ro");
    let edit = client.ask("rename", json!({"position": at, "newName": "first"}));
    apply(&mut client, &edit);
    assert_eq!(client.text, text.replace("%zero", "%first").replace("Store %first", "Store %zero"));
    assert!(list(&actions(&mut client, "%data %fi$0rst")).iter().all(|it| it["edit"].is_null()));
}

#[test]
fn a_region_opens_as_a_file_with_its_target() {
    let mut client =
        opened("a.cpp", &(in_cpp(ADDER) + "auto m = build(adder, SPV_ENV_VULKAN_1_1);"));
    let command = find(&actions(&mut client, "Op$0Return"), "title", "Open this")["command"].take();
    let opened = client.request("workspace/executeCommand", command);
    let path =
        std::path::Path::new(opened["uri"].as_str().unwrap().strip_prefix("file://").unwrap());
    assert_eq!(std::fs::read_to_string(path).unwrap(), format!(";! target vulkan1.1\n{ADDER}"));
    std::fs::remove_dir_all(path.parent().unwrap()).unwrap();
}

#[test]
fn the_lens_of_a_whole_module_runs_it_and_marks_its_failure() {
    let module = format!(";! %data = [1]\n;! push = [2]\n;! expect %data = [4]\n{ADDER}");
    let piece = format!("auto piece = {} + rest;\n", quoted(ADDER));
    let mut client = opened("a.cpp", &(piece + &in_cpp(&module)));
    let lenses = client.ask("codeLens", json!({}));
    let entry_point = position(&client.text, client.text.rfind("OpEntryPoint").unwrap());
    assert!(list(&lenses).iter().all(|lens| lens["range"]["start"] == entry_point), "{lenses:#}");
    let ran = client.request("workspace/executeCommand", lenses[0]["command"].clone());
    assert_eq!(ran["expectations"][0]["line"], client.at("expect")["line"], "{ran:#}");
    assert_eq!(marked_errors(&mut client), ["expect %data = [4]"]);
}

#[test]
fn an_amber_script_lists_and_runs_its_expectations() {
    let text = amber::script("RUN add 1 1 1\nEXPECT data IDX 0 EQ 11.5\nEXPECT data IDX 4 EQ 0");
    let mut client = opened("a.amber", &text);
    let listed = client.command("expectations", json!({})).unwrap();
    assert_eq!(
        listed[1],
        json!({"line": client.at("IDX 4")["line"], "text": "EXPECT data IDX 4 EQ 0"})
    );
    let lens = client.ask("codeLens", json!({}))[0]["command"].take();
    let ran = client.request("workspace/executeCommand", lens);
    assert_eq!([&ran["expectations"][0]["passed"], &ran["ok"]], [true, false], "{ran:#}");
    assert_eq!(marked_errors(&mut client), ["EXPECT data IDX 4 EQ 0"]);
}
