//! Any `;!` comments over a sound module: they are checked, and become a job or problems within the
//! text.

#![no_main]

use spvasm_run::{Options, Prepared, load, module_for};
use spvasm_script::Script;
use spvasm_script::data::Files;
use spvasm_semantics::Settings;

const MODULE: &str = include_str!("../../../examples/saxpy.spvasm");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let comments = String::from_utf8_lossy(bytes).replace('\0', "");
    let mut text = String::new();
    for line in comments.split(['\n', '\r']) {
        text += &format!(";! {line}\n");
    }
    for line in MODULE.lines().filter(|line| !line.starts_with(';')) {
        text += &format!("{line}\n");
    }
    let document = load(&text, Settings::default());
    let module = module_for(&document, None);
    let mut problems = Script::of(module).check(module);
    // Filling a buffer as large as a run may have would leave no time for anything else.
    let has_large_number = bytes.windows(5).any(|five| five.iter().all(u8::is_ascii_hexdigit));
    if !has_large_number {
        let files = Files { base: Default::default(), roots: Some(Vec::new()) };
        if let Err(more) = Prepared::new(module, &Options { files, ..Options::default() }) {
            problems.extend(more);
        }
    }
    for span in problems.into_iter().filter_map(|problem| problem.span) {
        assert!(text.get(span).is_some());
    }
});
