//! Edits and diagnostics.

use spvasm_tests::client::Client;

use super::SAXPY;

#[test]
fn a_mistake_shows_on_its_token_and_goes_when_mended() {
    let mut client = Client::opened(SAXPY);
    assert!(client.errors().is_empty());
    client.replace("OpFMul %float", "OpFMul %flaot");
    let [error] = &client.errors()[..] else { panic!("one error") };
    assert_eq!((client.slice(&error["range"]), error["code"].as_str()), ("%flaot", Some("undefined-id")));
    assert!(error["message"].as_str().unwrap().contains("did you mean `%float`?"));
    client.replace("%flaot", "%float");
    assert!(client.errors().is_empty());
}
