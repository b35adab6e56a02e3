//! One way to mend a diagnostic.

use spvasm_tree::Edit;

use crate::diagnostics::Diagnostic;

/// One way to mend a diagnostic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as a command.
    pub title: String,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
    /// Whether it is the only sensible reading, so that it may be applied without asking.
    pub is_safe: bool,
    /// What it adds to the module. Two fixes that add the same cannot be applied together.
    pub(super) introduced: Vec<String>,
}

impl Fix {
    /// The fix of a near miss, whose cause runs through the text.
    pub(super) fn of_near_miss(diagnostic: &Diagnostic) -> Option<Fix> {
        if diagnostic.edits.is_empty() {
            return None;
        }
        let advice = diagnostic.help.as_deref().unwrap_or(&diagnostic.message);
        Some(Fix {
            title: format!("Mend it throughout the file: {advice}"),
            edits: diagnostic.edits.clone(),
            is_safe: true,
            introduced: Vec::new(),
        })
    }
}
