//! The flaws of the binaries that were disassembled last.
//!
//! A view shows a binary as text, which cannot have a stray byte or too small a bound. So the
//! flaws are kept here, and a view finds its own by its text.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use lsp_types::Url;
use spvasm_semantics::Snapshot;

use crate::project::binary::Flaws;

/// The most damaged binaries whose flaws are kept.
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct DamagedBinaries {
    /// The oldest first.
    kept: VecDeque<Damaged>,
}

struct Damaged {
    /// The binary's address, if the client gave it.
    uri: Option<Url>,
    text_length: usize,
    text_hash: u64,
    flaws: Arc<Flaws>,
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

impl DamagedBinaries {
    /// Keeps a binary's flaws in place of its earlier ones. It tells whether there were or are any.
    pub fn record(&mut self, uri: Option<Url>, text: &str, flaws: Flaws) -> bool {
        let count = self.kept.len();
        self.kept.retain(|damaged| damaged.uri != uri);
        if flaws.diagnostics.is_empty() {
            return self.kept.len() < count;
        }
        let flaws = Arc::new(flaws);
        self.kept.push_back(Damaged { uri, text_length: text.len(), text_hash: hash(text), flaws });
        if self.kept.len() > MOST_KEPT {
            self.kept.pop_front();
        }
        true
    }

    /// The flaws of the binary that a document shows. A file on disk is text, and shows none.
    pub fn flaws_of(&self, view: &Url, document: &Snapshot) -> Option<Arc<Flaws>> {
        if view.scheme() == "file" {
            return None;
        }
        let length = usize::from(document.len());
        let mut candidates = self.kept.iter().rev().filter(|damaged| {
            let has_path =
                damaged.uri.as_ref().is_none_or(|uri| view.path().starts_with(uri.path()));
            has_path && damaged.text_length == length
        });
        let damaged = candidates.find(|damaged| damaged.text_hash == hash(&document.text()))?;
        Some(damaged.flaws.clone())
    }
}
