//! Changes to valid messages that tower-lsp 0.20, serde_json or lsp-types 0.94 would refuse.

use std::ops::Range;

use serde_json::{Value, json};

const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;
const LOW_SURROGATES: Range<u16> = 0xdc00..0xe000;
/// The bytes of `\uXXXX`.
const ESCAPE_LENGTH: usize = 6;

/// A message's parameters, as tower-lsp takes them.
pub fn params(method: &str, params: Option<Value>) -> Option<Value> {
    match method {
        // Clients send `null` or `{}` here, and tower-lsp refuses both.
        "shutdown" | "exit" => None,
        "initialized" => Some(json!({})),
        // lsp-types refuses some valid capabilities, so they travel in a field that takes any JSON.
        "initialize" => Some(json!({"capabilities": {}, "initializationOptions": params?})),
        // A client that expects to be asked for its settings may send nothing here.
        "workspace/didChangeConfiguration" => {
            let mut params = params.unwrap_or_default();
            let settings = params.get_mut("settings").map(Value::take);
            Some(json!({"settings": settings}))
        }
        _ => params,
    }
}

/// The JSON with U+FFFD for bad bytes and for escapes of lone surrogates, which keeps every UTF-16
/// column.
pub fn well_formed(body: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(body).into_owned();
    let mut from = 0;
    while let Some(at) = next_backslash(&text, from) {
        let is_high = escapes(&text, at, HIGH_SURROGATES);
        if is_high && escapes(&text, at + ESCAPE_LENGTH, LOW_SURROGATES) {
            from = at + 2 * ESCAPE_LENGTH;
            continue;
        }
        if is_high || escapes(&text, at, LOW_SURROGATES) {
            text.replace_range(at..at + ESCAPE_LENGTH, "\\ufffd");
        }
        // The escaped character may be another backslash.
        from = at + 2;
    }
    text
}

fn next_backslash(text: &str, from: usize) -> Option<usize> {
    let rest = text.as_bytes().get(from..)?;
    Some(from + memchr::memchr(b'\\', rest)?)
}

/// Whether the `\uXXXX` of one of these units stands at an offset.
fn escapes(text: &str, at: usize, units: Range<u16>) -> bool {
    let escape = text.get(at..at + ESCAPE_LENGTH).unwrap_or_default();
    let Some(digits) = escape.strip_prefix("\\u") else { return false };
    u16::from_str_radix(digits, 16).is_ok_and(|unit| units.contains(&unit))
}

#[test]
fn only_lone_surrogates_are_replaced() {
    let text = well_formed(br#""\ud83d\ude00 \ud800 \\ud800 \udc00\ud800\ud83d\ude00 \"#);
    assert_eq!(text, r#""\ud83d\ude00 \ufffd \\ud800 \ufffd\ufffd\ud83d\ude00 \"#);
}
