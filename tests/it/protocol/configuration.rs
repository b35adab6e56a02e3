//! Settings and `spvasm.toml`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::support::{SAXPY, assert_contains, client_with, configure, file_uri, items};

fn target(client: &mut Client) -> Value {
    client.command("target", json!({})).unwrap()["env"].take()
}

/// The patterns of the server's next registration of watchers.
fn watched(client: &mut Client) -> Vec<Value> {
    let registration = client.told("client/registerCapability")["registrations"][0].take();
    let watchers = items(&registration["registerOptions"]["watchers"]);
    watchers.map(|watcher| watcher["globPattern"].clone()).collect()
}

fn save(client: &mut Client, path: &Path, text: &str) {
    fs::write(path, text).unwrap();
    let changes = json!([{"uri": file_uri(path), "type": 2}]);
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
}

#[test]
fn a_configuration_outranks_the_setting_and_both_are_read_again() {
    let capabilities = json!({
        "workspace": {
            "diagnostics": {"refreshSupport": true},
            "didChangeWatchedFiles": {"dynamicRegistration": true},
        },
        "textDocument": {"diagnostic": {}},
    });
    let options = json!({"target": "vulkan1.0"});
    let mut client =
        Client::with(json!({"capabilities": capabilities, "initializationOptions": options}));
    assert_eq!(watched(&mut client)[0], "**/spvasm.toml");
    let folder = tempfile::tempdir().unwrap();
    client.open(&file_uri(&folder.path().join("a.spvasm")), "OpCapability Shader");
    assert_eq!(target(&mut client), "vulkan1.0");

    configure(&mut client, json!({"spvasm": {"target": "vulkan1.1"}}));
    client.told("workspace/diagnostic/refresh");
    assert_eq!(target(&mut client), "vulkan1.1");

    let rows = [("target = 'opencl2.0'", "opencl2.0", false), ("target = ", "vulkan1.1", true)];
    for (text, env, is_broken) in rows {
        save(&mut client, &folder.path().join("spvasm.toml"), text);
        client.told("workspace/diagnostic/refresh");
        assert_eq!(target(&mut client), env);
        let is_reported = client.diagnostics().iter().any(|item| item["code"] == "configuration");
        assert_eq!(is_reported, is_broken);
    }
}

#[test]
fn files_outside_the_workspace_are_watched_and_a_change_is_announced() {
    let outer = tempfile::tempdir().unwrap();
    let workspace = outer.path().join("workspace");
    let config = outer.path().join("spvasm.toml");
    fs::write(&config, "[[files]]\nglob = 'other'\ngrammar = 'grammars/spin.json'").unwrap();
    let watching = json!({"dynamicRegistration": true, "relativePatternSupport": true});
    let capabilities = json!({
        "workspace": {"didChangeWatchedFiles": watching},
        "experimental": {"didReconfigure": true},
    });
    let mut client =
        Client::with(json!({"capabilities": capabilities, "rootUri": file_uri(&workspace)}));
    assert_eq!(watched(&mut client), ["**/spvasm.toml", "**/*.json"]);
    client.open(&file_uri(&workspace.join("a.spvasm")), "OpCapability Shader");
    let outside = [
        json!({"baseUri": file_uri(&outer.path().join("grammars")), "pattern": "spin.json"}),
        json!({"baseUri": file_uri(outer.path()), "pattern": "spvasm.toml"}),
    ];
    assert_eq!(watched(&mut client), outside);
    save(&mut client, &config, "target = 'opencl2.0'");
    client.told("spvasm/didReconfigure");
    assert_eq!(target(&mut client), "opencl2.0");
}

#[test]
fn a_bad_setting_is_reported_and_changes_nothing() {
    let mut client = Client::opened("OpCapability Shader");
    for settings in [json!({"target": "vulkan12"}), json!({"inlayHints": 3})] {
        configure(&mut client, json!({"spvasm": settings}));
        assert_contains(&client.told("window/showMessage")["message"], "is ignored");
        assert_eq!(target(&mut client), "spv1.6");
    }
}

#[test]
fn settings_without_our_section_leave_ours_alone() {
    let mut client = Client::opened("OpCapability Shader");
    configure(&mut client, json!({"target": "vulkan1.2", "inlayHints": null}));
    for settings in [
        Value::Null,
        json!({}),
        json!([]),
        json!({"spvasm": null}),
        json!({"python": {"target": "py312"}}),
    ] {
        configure(&mut client, settings.clone());
        assert_eq!(target(&mut client), "vulkan1.2", "{settings}");
    }
    configure(&mut client, json!({"spvasm": {"target": null}}));
    assert_eq!(target(&mut client), "spv1.6");
}

#[test]
fn a_client_that_sends_no_settings_is_asked_for_them() {
    let mut client = client_with(json!({
        "workspace": {"configuration": true},
        "experimental": {"didReconfigure": true},
    }));
    client.results.insert("workspace/configuration", json!([{"target": "vulkan1.3"}]));
    client.open("untitled:a", "OpCapability Shader");
    configure(&mut client, Value::Null);
    assert_eq!(client.told("workspace/configuration")["items"], json!([{"section": "spvasm"}]));
    client.told("spvasm/didReconfigure");
    assert_eq!(target(&mut client), "vulkan1.3");
}

#[test]
fn the_device_may_be_a_number() {
    let mut client = Client::opened(SAXPY);
    configure(&mut client, json!({"spvasm": {"run": {"device": 77}}}));
    assert_contains(&client.command("run", json!({})).unwrap()["error"], "77");
}

#[test]
fn the_target_chosen_for_a_binary_outranks_its_configuration_until_it_is_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let config = "[[files]]\nglob = '*.spv'\ntarget = 'opencl2.2'";
    fs::write(folder.path().join("spvasm.toml"), config).unwrap();
    let view = file_uri(&folder.path().join("a.spv.asm")).replace("file://", "spvasm-binary:");
    let mut client = Client::start();
    client.open(&view, "OpCapability Shader");
    let rows = [(json!({&view: "vulkan1.3"}), "vulkan1.3", true), (json!({}), "opencl2.2", false)];
    for (targets, env, is_chosen) in rows {
        configure(&mut client, json!({"spvasm": {"targets": targets}}));
        let target = client.command("target", json!({})).unwrap();
        assert_eq!(target["env"], env);
        assert_eq!(target["isChosen"], is_chosen);
    }
}
