//! Any text as an Amber script: it is read, or it stops at a place within the text.

#![no_main]

use spvasm_amber::Script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let spans = match Script::parse(&text) {
        Ok(script) => script.checks(),
        Err(stop) => vec![stop.span],
    };
    assert!(spans.into_iter().all(|span| text.get(span).is_some()));
});
