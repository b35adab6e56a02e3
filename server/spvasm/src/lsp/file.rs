//! What a handler sees of a document, and the conversions between its offsets and the protocol's positions.

use std::ops::Deref;
use std::sync::Arc;

use lsp_types::{Location, Position, Range, TextEdit, Url};
use spvasm_ide::walk::check_cancelled;
use spvasm_semantics::{LineColumn, Snapshot, TextRange, TextSize};

use super::server::Session;

/// What is known of one version of a document. An edit starts afresh, so a field here is never stale.
#[derive(Default)]
pub struct Revision {
    /// The client's number for it.
    pub version: i32,
    /// Where the edit that made it was.
    pub focus: TextSize,
    /// What its last run left in the text.
    pub marks: std::sync::Mutex<super::run::marks::Marks>,
}

/// One state of an open document. It reads as its [`Snapshot`].
pub struct File {
    pub(super) snapshot: Snapshot,
    /// Its address.
    pub uri: Url,
    /// What is known of this version.
    pub revision: Arc<Revision>,
    /// The semantic tokens that were sent last, for any version.
    pub tokens: Arc<super::tokens::LastTokens>,
    /// The client and its settings.
    pub session: Arc<Session>,
    /// Why its `spvasm.toml` cannot be used.
    pub config_error: Option<Arc<str>>,
}

impl Deref for File {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

fn line_column(at: Position) -> LineColumn {
    LineColumn { line: at.line, column: at.character }
}

fn position(at: LineColumn) -> Position {
    Position::new(at.line, at.column)
}

/// A range of the client's, cut to the text and put in order.
pub(super) fn span(snapshot: &Snapshot, session: &Session, range: Range) -> TextRange {
    let offset = |at| snapshot.offset(line_column(at), session.encoding);
    let [start, end] = [range.start, range.end].map(offset);
    TextRange::new(start.min(end), start.max(end))
}

impl File {
    /// The offset of a position of the client's. One outside the text stands for the nearest end.
    pub fn at(&self, position: Position) -> TextSize {
        self.offset(line_column(position), self.session.encoding)
    }

    /// The offsets of a range of the client's.
    pub fn span(&self, range: Range) -> TextRange {
        span(self, &self.session, range)
    }

    /// A converter of many ranges for the client, fastest when they ascend. It stops a stale request.
    pub fn lsp_ranges(&self) -> impl FnMut(TextRange) -> Range + '_ {
        let mut positions = self.positions(self.session.encoding);
        move |range| {
            check_cancelled(self);
            Range::new(position(positions.at(range.start())), position(positions.at(range.end())))
        }
    }

    /// A range for the client.
    pub fn lsp_range(&self, range: TextRange) -> Range {
        self.lsp_ranges()(range)
    }

    /// Edits for the client.
    pub fn text_edits(&self, edits: Vec<spvasm_tree::Edit>) -> Vec<TextEdit> {
        let mut convert = self.lsp_ranges();
        edits.into_iter().map(|edit| TextEdit::new(convert(edit.range), edit.text)).collect()
    }

    /// Ranges of this document for the client.
    pub fn locations(&self, ranges: impl IntoIterator<Item = TextRange>) -> Vec<Location> {
        ranges
            .into_iter()
            .map(self.lsp_ranges())
            .map(|range| Location::new(self.uri.clone(), range))
            .collect()
    }
}
