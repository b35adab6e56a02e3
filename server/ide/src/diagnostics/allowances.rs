//! Which findings the file's `;! allow` comments silence.

use std::cell::LazyCell;

use spvasm_semantics::{Allowances, Snapshot, TextRange};
use spvasm_validate::Code;

/// A test of whether a file's comments silence a code at a range. It reads them only once it is asked.
pub(crate) fn allowances(snapshot: &Snapshot) -> impl Fn(Code, TextRange) -> bool {
    let allowances = LazyCell::new(|| Allowances::of(snapshot));
    move |code, range| allowances.allow(code.name(), range.into())
}
