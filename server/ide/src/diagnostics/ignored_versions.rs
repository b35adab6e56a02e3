//! Warns of a `; Version:` comment that assemblers do not read.

use spvasm_semantics::{IgnoredVersion, Snapshot};
use spvasm_validate::{Severity, code};

use super::diagnostic::Diagnostic;

/// At most one warning for each module.
pub(super) fn ignored_versions(snapshot: &Snapshot) -> impl Iterator<Item = Diagnostic> {
    snapshot.modules().filter_map(|module| module.ignored_version()).map(warning)
}

fn warning(ignored: IgnoredVersion) -> Diagnostic {
    let IgnoredVersion { range, version, is_misspelt, is_late } = ignored;
    let message = format!("this comment does not set the module's version to {version}");
    let help = if !is_misspelt {
        "move it above the module's first instruction".to_owned()
    } else if is_late {
        format!("write exactly `; Version: {version}`, above the module's first instruction")
    } else {
        format!("write exactly `; Version: {version}`")
    };
    let warning = Diagnostic::new(code::IGNORED_VERSION, Severity::Warning, range, message);
    Diagnostic { help: Some(help), ..warning }
}

#[test]
fn a_comment_that_assemblers_ignore_sets_nothing_and_is_warned_of() {
    use spvasm_semantics::{Document, Settings};

    let rows = [
        ("; Version: 1.3\nOpNop", "1.3", None),
        (";Version: 1.3\nOpNop", "1.6", Some("write exactly `; Version: 1.3`")),
        ("OpNop\n; Version: 1.3", "1.6", Some("move it above the module's first instruction")),
        (";Version: 1.3\n; Version: 1.2\nOpNop", "1.2", None),
    ];
    for (text, version, help) in rows {
        let document = Document::new(text, Settings::default());
        assert_eq!(document.modules().next().unwrap().target().version.to_string(), version);
        let found = ignored_versions(&document).next().and_then(|warning| warning.help);
        assert_eq!(found.as_deref(), help, "{text}");
    }
}
