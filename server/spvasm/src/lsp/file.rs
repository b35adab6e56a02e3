//! An open document, what a handler sees of it, and the conversions between its offsets and the
//! protocol's positions.

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use lsp_types::{Location, Position, Range, SemanticToken, TextEdit, Url};
use spvasm_ide::diagnostics::{Diagnostics, diagnostics};
use spvasm_ide::support::walk::check_cancelled;
use spvasm_semantics::{Document, Encoding, LineColumn, Snapshot, TextRange, TextSize};

use super::hosts::view::View;
use super::run::marks::Marks;
use super::session::Session;

/// The most findings that are sent for a file. Those nearest to the last edit are kept.
pub const MOST_FINDINGS: usize = 300;

/// What is known of one version of a document. An edit starts afresh, so a field here is never
/// stale.
#[derive(Default)]
pub struct Revision {
    /// The client's number for it.
    pub version: i32,
    /// Where the edit that made it was.
    pub focus: TextSize,
    /// What its last run left in the text.
    pub marks: Mutex<Marks>,
}

/// The semantic tokens that were sent last for a whole file.
#[derive(Default)]
pub struct SentTokens {
    /// The answer's `resultId`.
    pub number: u64,
    pub data: Vec<SemanticToken>,
}

/// A document that the client has open. Only the reading thread changes it.
pub struct OpenDocument {
    pub document: Document,
    pub revision: Arc<Revision>,
    pub tokens: Arc<Mutex<SentTokens>>,
    /// Why its `spvasm.toml` cannot be used.
    pub config_error: Option<Arc<str>>,
}

impl OpenDocument {
    pub fn new(document: Document, version: i32) -> OpenDocument {
        let revision = Arc::new(Revision { version, ..Revision::default() });
        OpenDocument { document, revision, tokens: Arc::default(), config_error: None }
    }

    /// The document as it is now.
    pub fn file(&self, uri: &Url, session: Arc<Session>) -> File {
        File {
            snapshot: self.document.snapshot(),
            uri: uri.clone(),
            revision: self.revision.clone(),
            tokens: self.tokens.clone(),
            session,
            config_error: self.config_error.clone(),
            view: None,
        }
    }
}

/// One state of an open document, or of one region of a host file. It reads as its [`Snapshot`].
pub struct File {
    pub snapshot: Snapshot,
    /// Its address.
    pub uri: Url,
    /// What is known of this version.
    pub revision: Arc<Revision>,
    /// The semantic tokens that were sent last, for any version.
    pub tokens: Arc<Mutex<SentTokens>>,
    /// The client and its settings.
    pub session: Arc<Session>,
    /// Why its `spvasm.toml` cannot be used.
    pub config_error: Option<Arc<str>>,
    /// For a region, the way to its host. The conversions below go through it, so that no handler
    /// needs to.
    pub view: Option<View>,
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
pub fn span(snapshot: &Snapshot, encoding: Encoding, range: Range) -> TextRange {
    let start = snapshot.offset(line_column(range.start), encoding);
    let end = snapshot.offset(line_column(range.end), encoding);
    TextRange::new(start.min(end), start.max(end))
}

/// A converter of many ranges for the client, fastest when they ascend. It stops a stale request.
pub fn lsp_ranges<'a>(
    snapshot: &'a Snapshot,
    view: Option<&'a View>,
    encoding: Encoding,
) -> impl FnMut(TextRange) -> Range + 'a {
    let mut positions = snapshot.positions(encoding);
    move |range| {
        check_cancelled(snapshot);
        if let Some(view) = view {
            return view.range(range);
        }
        let start = position(positions.at(range.start()));
        let end = position(positions.at(range.end()));
        Range::new(start, end)
    }
}

impl File {
    /// The offset of a position of the client's. One outside the text stands for the nearest end.
    pub fn at(&self, position: Position) -> TextSize {
        match &self.view {
            Some(view) => view.at(position),
            None => self.offset(line_column(position), self.session.encoding),
        }
    }

    /// The offsets of a range of the client's.
    pub fn span(&self, range: Range) -> TextRange {
        match &self.view {
            Some(view) => view.span(range),
            None => span(self, self.session.encoding, range),
        }
    }

    /// Its findings. Where there are too many, those nearest to `focus` are kept.
    pub fn findings(&self, focus: TextSize) -> Arc<Diagnostics> {
        match &self.view {
            Some(view) => view.diagnostics.clone(),
            None => Arc::new(diagnostics(self, MOST_FINDINGS, focus)),
        }
    }

    /// See [`lsp_ranges`].
    pub fn lsp_ranges(&self) -> impl FnMut(TextRange) -> Range + '_ {
        lsp_ranges(self, self.view.as_ref(), self.session.encoding)
    }

    /// A range for the client.
    pub fn lsp_range(&self, range: TextRange) -> Range {
        let mut convert = self.lsp_ranges();
        convert(range)
    }

    /// Edits for the client. There are none if a host's quoting cannot hold them all.
    pub fn text_edits(&self, edits: Vec<spvasm_tree::Edit>) -> Vec<TextEdit> {
        if let Some(view) = &self.view {
            return view.text_edits(&edits).unwrap_or_default();
        }
        let mut convert = self.lsp_ranges();
        edits.into_iter().map(|edit| TextEdit::new(convert(edit.range), edit.text)).collect()
    }

    /// Ranges of this document for the client.
    pub fn locations(&self, ranges: impl IntoIterator<Item = TextRange>) -> Vec<Location> {
        let mut convert = self.lsp_ranges();
        ranges.into_iter().map(|range| Location::new(self.uri.clone(), convert(range))).collect()
    }
}
