//! Any `;!` comments over a sound module: they are checked, and become a job or problems within the text.

#![no_main]

use spvasm_run::data::Files;
use spvasm_run::{Options, Prepared, Script, load, module_for};
use spvasm_semantics::Settings;

const MODULE: &str = include_str!("../../../examples/saxpy.spvasm");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let comments = String::from_utf8_lossy(bytes).replace('\0', "");
    let code = MODULE.lines().filter(|line| !line.starts_with(';')).map(|line| format!("{line}\n"));
    let text: String =
        comments.split(['\n', '\r']).map(|line| format!(";! {line}\n")).chain(code).collect();
    let document = load(&text, Settings::default());
    let module = module_for(&document, None);
    let mut problems = Script::of(module).check(module);
    // Filling a buffer as large as a run may have would leave no time for anything else.
    if !bytes.windows(5).any(|five| five.iter().all(u8::is_ascii_hexdigit)) {
        let files = Files { base: Default::default(), roots: Some(Vec::new()) };
        problems.extend(
            Prepared::new(module, &Options { files, ..Options::default() })
                .err()
                .into_iter()
                .flatten(),
        );
    }
    assert!(
        problems
            .into_iter()
            .filter_map(|problem| problem.span)
            .all(|span| text.get(span).is_some())
    );
});
