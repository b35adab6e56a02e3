//! Diagnostics by pull, and by push for a client that cannot pull.

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    DocumentDiagnosticParams, DocumentDiagnosticReport, DocumentDiagnosticReportResult,
    FullDocumentDiagnosticReport, Location, MessageType, NumberOrString, Position, Range,
    RelatedFullDocumentDiagnosticReport, Url,
};
use serde_json::json;
use spvasm_ide::diagnostics as ide;
use spvasm_validate::{Severity, code};
use tower_lsp::jsonrpc::{ErrorCode, Result};

use super::errors::{SERVER_CANCELLED, panicked};
use super::file::{File, MOST_FINDINGS};
use super::hosts::open::OpenHost;
use super::server::Server;
use super::session::Session;
use super::source_files::SourceNotes;
use super::threads::{background, lock};
use super::written::write_result;
use crate::project::binary::Flaws;

fn plain(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("spvasm".into()),
        message,
        ..Default::default()
    }
}

/// A finding for the client.
pub fn convert(file: &File, found: &ide::Diagnostic) -> Diagnostic {
    let is_error = found.severity == Severity::Error;
    let severity = if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING };
    let mut message = found.message.clone();
    if let Some(vuid) = &found.vuid {
        message += &format!(" [{vuid}]");
    }
    if let Some(help) = &found.help {
        message += &format!("\nhelp: {help}");
    }
    let mut related = Vec::new();
    for (range, note) in &found.related {
        let range = file.lsp_range(*range);
        if file.session.abilities.diagnostics.take_related_places {
            let location = Location::new(file.uri.clone(), range);
            related.push(DiagnosticRelatedInformation { location, message: note.clone() });
        } else {
            message += &format!("\nline {}: {note}", range.start.line + 1);
        }
    }
    let mut diagnostic = plain(file.lsp_range(found.range), severity, found.code.name(), message);
    if !related.is_empty() {
        diagnostic.related_information = Some(related);
    }
    diagnostic
}

fn unused_ids(file: &File) -> Vec<Diagnostic> {
    let mut convert = file.lsp_ranges();
    let mut hints = Vec::new();
    for range in ide::unused::unused(file, file.revision.focus) {
        let message = format!("`{}` is never used", file.slice(range));
        let code = code::UNUSED_ID.name();
        let mut hint = plain(convert(range), DiagnosticSeverity::HINT, code, message);
        if file.session.abilities.diagnostics.take_tags {
            hint.tags = Some(vec![DiagnosticTag::UNNECESSARY]);
        }
        hints.push(hint);
    }
    hints
}

/// A diagnostic about the whole file. It stands on the first line.
fn notice(file: &File, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    plain(file.lsp_range(file.line_range(0)), severity, code, message)
}

/// `flaws` are those of the binary that the file shows, if it shows a damaged one.
fn all(file: &File, flaws: Option<&Flaws>) -> Vec<Diagnostic> {
    let mut items = Vec::new();
    if let Some(flaws) = flaws {
        items.extend(flaws.diagnostics.iter().map(|flaw| convert(file, flaw)));
        if flaws.is_cut_short {
            return items;
        }
    }
    let mut found = Arc::unwrap_or_clone(file.findings(file.revision.focus));
    if let Some(flaws) = flaws {
        found.items.retain(|item| !flaws.explain(item.range.start().into()));
    }
    found.items.extend(lock(&file.revision.marks).failures.clone());
    let mut source_notes = SourceNotes::new(file);
    for item in &found.items {
        let mut converted = convert(file, item);
        source_notes.add(item, &mut converted);
        items.push(converted);
    }
    if file.view.as_ref().is_none_or(|view| view.shows_unused) {
        items.extend(unused_ids(file));
    }
    if found.is_cut {
        let message = format!(
            "only the {MOST_FINDINGS} findings nearest to the last edit are shown; `spvasm check` \
             lists all"
        );
        items.push(notice(file, DiagnosticSeverity::INFORMATION, "too-many-findings", message));
    }
    if let Some(error) = &file.config_error {
        let message = format!("this file is checked without its configuration: {error}");
        items.push(notice(file, DiagnosticSeverity::WARNING, "configuration", message));
    }
    items
}

/// The diagnostics of one version of a document. A closed one has neither.
#[derive(Default)]
struct Checked {
    items: Vec<Diagnostic>,
    version: Option<i32>,
}

/// The diagnostics of all of a host's regions. A string that several share has each only once.
fn check_host(host: &OpenHost, uri: &Url, session: &Arc<Session>) -> Result<Checked> {
    let mut items = lock(&host.revision.script_failures).clone();
    let mut seen = HashSet::new();
    for index in host.regions_to_diagnose()? {
        let file = host.region(index, Default::default(), uri, session)?;
        for item in all(&file, None) {
            let Position { line, character } = item.range.start;
            if seen.insert((line, character, item.message.clone())) {
                items.push(item);
            }
        }
    }
    Ok(Checked { items, version: Some(host.revision.version) })
}

async fn check(server: &Server, uri: &Url) -> Result<Checked> {
    if let Some(host) = server.host(uri) {
        let uri = uri.clone();
        let session = server.session();
        return background(move || check_host(&host, &uri, &session)).await;
    }
    let shared = server.clone();
    let work = move |file: &File| {
        let flaws = lock(&shared.damaged_binaries).flaws_of(&file.uri, file);
        Ok(Checked { items: all(file, flaws.as_deref()), version: Some(file.revision.version) })
    };
    Ok(server.read(uri, work).await?.unwrap_or_default())
}

/// Answers `textDocument/diagnostic`.
pub async fn pull(
    server: &Server,
    params: DocumentDiagnosticParams,
) -> Result<DocumentDiagnosticReportResult> {
    let items = match check(server, &params.text_document.uri).await {
        Ok(checked) => checked.items,
        Err(mut error) => {
            if error.code == ErrorCode::ContentModified {
                error.code = SERVER_CANCELLED;
                error.data = Some(json!({"retriggerRequest": true}));
            }
            return Err(error);
        }
    };
    write_result(&report(items));
    Ok(report(Vec::new()).into())
}

fn report(items: Vec<Diagnostic>) -> DocumentDiagnosticReport {
    DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id: None, items },
    })
}

/// Empties the outbox, for ever. One task does it all, so that an older set never overtakes a newer
/// one.
pub async fn push(server: Server) {
    loop {
        for uri in server.outbox.take().await {
            match AssertUnwindSafe(check(&server, &uri)).catch_unwind().await {
                Ok(Ok(Checked { items, version })) => {
                    server.client.publish_diagnostics(uri, items, version).await;
                }
                Ok(Err(_cancelled)) => server.diagnostics_changed(uri),
                Err(panic) => {
                    let message = panicked(&*panic).message;
                    server.client.log_message(MessageType::ERROR, message).await;
                }
            }
        }
    }
}
