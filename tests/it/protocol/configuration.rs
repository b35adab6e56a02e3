//! Settings and `spvasm.toml`.

use serde_json::{Value, json};
use spvasm_tests::client::Client;

use super::file_uri;

fn target(client: &mut Client) -> Value {
    client.command("target", json!({})).unwrap()["env"].take()
}

#[test]
fn a_configuration_outranks_the_setting_and_both_are_read_again() {
    let workspace = json!({"diagnostics": {"refreshSupport": true}, "didChangeWatchedFiles": {"dynamicRegistration": true}});
    let capabilities = json!({"workspace": workspace, "textDocument": {"diagnostic": {}}});
    let mut client = Client::with(
        json!({"capabilities": capabilities, "initializationOptions": {"target": "vulkan1.0"}}),
    );
    let watchers = client.told("client/registerCapability")["registrations"][0]["registerOptions"]
        ["watchers"]
        .take();
    assert_eq!(watchers[0]["globPattern"], "**/spvasm.toml");
    let folder = tempfile::tempdir().unwrap();
    client.open(&file_uri(&folder.path().join("a.spvasm")), "OpCapability Shader");
    assert_eq!(target(&mut client), "vulkan1.0");

    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"spvasm": {"target": "vulkan1.1"}}}),
    );
    client.told("workspace/diagnostic/refresh");
    assert_eq!(target(&mut client), "vulkan1.1");

    let path = folder.path().join("spvasm.toml");
    for (text, env, is_broken) in
        [("target = 'opencl2.0'", "opencl2.0", false), ("target = ", "vulkan1.1", true)]
    {
        std::fs::write(&path, text).unwrap();
        client.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": file_uri(&path), "type": 2}]}),
        );
        client.told("workspace/diagnostic/refresh");
        assert_eq!(target(&mut client), env);
        assert_eq!(
            client.diagnostics().iter().any(|item| item["code"] == "configuration"),
            is_broken
        );
    }
}

#[test]
fn a_bad_setting_is_reported_and_changes_nothing() {
    let mut client = Client::opened("OpCapability Shader");
    for settings in [json!({"target": "vulkan12"}), json!({"inlayHints": 3})] {
        client
            .notify("workspace/didChangeConfiguration", json!({"settings": {"spvasm": settings}}));
        assert!(
            client.told("window/showMessage")["message"].as_str().unwrap().contains("is ignored")
        );
        assert_eq!(target(&mut client), "spv1.6");
    }
}
