//! One region of a host file, as a handler's `File` reaches it.

use std::sync::Arc;

use lsp_types::{Position, Range, TextEdit};
use spvasm_hosts::{HostFile, Refusal, Region};
use spvasm_ide::diagnostics::Diagnostics;
use spvasm_semantics::{Encoding, Settings, TextRange, TextSize};
use spvasm_tree::Edit;

use super::positions;

/// The way between a region's offsets and the positions of its host.
#[derive(Clone)]
pub struct View {
    pub host: Arc<HostFile>,
    /// Which of the host's regions it is.
    pub index: usize,
    /// The bytes of the host that the request is about.
    pub asked: TextRange,
    pub encoding: Encoding,
    /// What the region is read with.
    pub settings: Settings,
    pub diagnostics: Arc<Diagnostics>,
    /// Whether it is a whole module that is meant to be valid.
    pub is_checked_in_full: bool,
    /// Whether its unused ids are faded.
    pub shows_unused: bool,
}

impl View {
    pub fn region(&self) -> &Region {
        &self.host.regions()[self.index]
    }

    /// Whether an action on all of it is safe: no other text can use what it declares.
    pub fn stands_alone(&self) -> bool {
        let own = self.region();
        let is_lent = self.host.regions().iter().any(|other| other.borrows(own.range()));
        self.is_checked_in_full && !own.borrows_any() && !is_lent
    }

    /// The offset of a position. One outside the region stands for the end of what comes before it.
    pub fn at(&self, position: Position) -> TextSize {
        let offset = positions::offset(&self.host, self.encoding, position);
        let before = || Some(self.region().covered(TextRange::up_to(offset))?.end());
        self.region().offset(offset).or_else(before).unwrap_or_default()
    }

    /// The part of the region that lies within a range.
    pub fn span(&self, range: Range) -> TextRange {
        let covered = self.region().covered(positions::span(&self.host, self.encoding, range));
        covered.unwrap_or_else(|| TextRange::empty(self.at(range.start)))
    }

    /// A range of the region for the client.
    pub fn range(&self, range: TextRange) -> Range {
        self.host_range(self.region().host_range(range))
    }

    /// A range of the host for the client.
    pub fn host_range(&self, range: TextRange) -> Range {
        positions::range(&self.host, self.encoding, range)
    }

    /// An edit of the host for the client.
    pub fn host_edit(&self, edit: Edit) -> TextEdit {
        TextEdit::new(self.host_range(edit.range), edit.text)
    }

    /// Edits of the region for the client, in the host's quoting.
    pub fn text_edits(&self, edits: &[Edit]) -> Result<Vec<TextEdit>, Refusal> {
        let written = self.region().host_edits(self.host.text(), edits)?;
        Ok(written.into_iter().map(|edit| self.host_edit(edit)).collect())
    }

    /// A completion's edit in the host's quoting.
    pub fn completion(&self, edit: &TextEdit) -> Result<TextEdit, Refusal> {
        let word = positions::span(&self.host, self.encoding, edit.range);
        let cursor = self.asked.start();
        let written =
            self.region().host_completion(self.host.text(), cursor, word, &edit.new_text)?;
        Ok(self.host_edit(written))
    }
}
