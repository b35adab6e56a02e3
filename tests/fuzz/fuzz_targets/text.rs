//! Any text: the tree gives it back, errors lie within it, and formatting changes only whitespace.

#![no_main]

use spvasm_binary::{Options, assemble};
use spvasm_tree::{
    SyntaxKind, SyntaxNode, apply_edits, format, format_edits, lex, near_miss, parse,
};

fn tokens(text: &str) -> Vec<&str> {
    lex(text).filter(|token| token.kind != SyntaxKind::Whitespace).map(|token| token.text).collect()
}

fn words(text: &str) -> Option<Vec<Vec<u32>>> {
    match assemble(text, &Options { preserve_numeric_ids: true, ..Options::default() }) {
        Ok(modules) => Some(modules.into_iter().map(|module| module.words).collect()),
        Err(errors) => {
            assert!(
                errors.iter().all(|error| text.get(std::ops::Range::from(error.range)).is_some())
            );
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    assert_eq!(SyntaxNode::new_root(parse(text)).to_string(), text);
    let before = words(text);
    if let Some(miss) = near_miss(text).filter(|miss| !miss.fix.is_empty()) {
        assert_ne!(apply_edits(text, &miss.fix), text);
    }
    if let Ok(once) = format(text) {
        assert_eq!(tokens(&once), tokens(text));
        assert!(before.is_none() || before == words(&once));
        assert_eq!(apply_edits(text, &format_edits(text, None).unwrap()), once);
        assert_eq!(format(&once), Ok(once));
    }
});
