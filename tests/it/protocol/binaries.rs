//! Assembling, and the views of binaries.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use spvasm_tests::client::Client;

use super::support::{SAXPY, assert_contains, assert_no_errors};

#[test]
fn unsaved_text_assembles_and_comes_back() {
    let mut client = Client::opened(SAXPY);
    client.replace("OpFMul", "OpFDiv");
    let binary = client.command("assemble", json!({})).unwrap();
    assert_eq!(binary["errorCount"], 0);
    let text = client.command("disassemble", binary).unwrap()["text"].take();
    assert_contains(&text, "; Version: 1.3");
    assert_contains(&text, "OpFDiv");

    client.replace("OpFDiv", "OpUDiv");
    let error_count = client.errors().len();
    assert!(error_count > 0);
    assert_eq!(client.command("assemble", json!({})).unwrap()["errorCount"], error_count);
    client.replace("; y = ", "OpWhat ;");
    assert_contains(&client.command("assemble", json!({})).unwrap_err()["message"], "on line 1,");
    for base64 in ["", "AAAAAAAA", "not base64"] {
        assert!(client.command("disassemble", json!({"base64": base64})).is_err(), "{base64}");
    }
}

/// Opens a binary as an editor does.
fn open_view(client: &mut Client, bytes: &[u8]) {
    client.uri = "file:///no/such/a.spv".into();
    let argument = json!({"base64": BASE64_STANDARD.encode(bytes), "forView": true});
    let text = client.command("disassemble", argument).unwrap()["text"].take();
    client.open("spvasm-binary:/no/such/a.spv.asm#file", text.as_str().unwrap());
}

#[test]
fn the_view_of_a_damaged_binary_has_one_error_that_names_the_damage() {
    let mut client = Client::opened(SAXPY);
    let assembled = client.command("assemble", json!({})).unwrap();
    let sound = BASE64_STANDARD.decode(assembled["base64"].as_str().unwrap()).unwrap();
    let patched =
        |at: usize, word: u32| [&sound[..at], &word.to_le_bytes(), &sound[at + 4..]].concat();
    let rows = [
        (patched(12, 5), "below the bound, 5"),
        ([&sound[..], &[0; 2]].concat(), "2 of a word's 4 bytes"),
        ([&sound[..], &[0; 16]].concat(), "word count of 0"),
        ([&sound[..], &[0xff; 16]].concat(), "ends within an instruction"),
        (sound[..sound.len() - 12].to_vec(), "ends within an instruction"),
        (sound[..sound.len() - 8].to_vec(), "ends within a function"),
        (sound[..20].to_vec(), "ends after its header"),
        (sound[..10].to_vec(), "ends within its 20-byte header"),
        (Vec::new(), "the file is empty"),
        // This one has the text of the sound binary.
        (patched(4, 0x1_0301), "no version of SPIR-V"),
    ];
    for (bytes, cause) in rows {
        open_view(&mut client, &bytes);
        let errors = client.errors();
        assert_eq!(errors.len(), 1, "{cause}: {errors:#?}");
        assert_eq!(errors[0]["code"], "malformed-binary");
        assert_contains(&errors[0]["message"], cause);
    }
    open_view(&mut client, &sound);
    assert_no_errors(&mut client);
}
