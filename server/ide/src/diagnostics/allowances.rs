//! Which findings the file's `;! allow` comments silence.

use std::cell::OnceCell;

use spvasm_semantics::{Snapshot, TextRange};
use spvasm_validate::Code;

/// A file's `;! allow` comments. They are read when they are first needed.
pub(crate) struct Allowances<'a> {
    snapshot: &'a Snapshot,
    all: OnceCell<spvasm_semantics::Allowances>,
}

impl<'a> Allowances<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Allowances { snapshot, all: OnceCell::new() }
    }

    /// Whether a comment silences a code at a range.
    pub fn allows(&self, code: Code, range: TextRange) -> bool {
        let all = self.all.get_or_init(|| spvasm_semantics::Allowances::of(self.snapshot));
        all.allow(code.name(), range.into())
    }
}
