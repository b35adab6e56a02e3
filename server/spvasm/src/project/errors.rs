//! Where a file's errors are.

use spvasm_ide::diagnostics::diagnostics;
use spvasm_semantics::{Snapshot, TextSize};
use spvasm_validate::Severity;

/// The start of each error among the `limit` diagnostics nearest to `focus`.
pub fn error_offsets(file: &Snapshot, limit: usize, focus: TextSize) -> Vec<TextSize> {
    let found = diagnostics(file, limit, focus).items;
    let errors = found.iter().filter(|item| item.severity == Severity::Error);
    errors.map(|error| error.range.start()).collect()
}
