//! Diagnostics by pull, and by push for a client that cannot pull.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DocumentDiagnosticParams,
    DocumentDiagnosticReport, DocumentDiagnosticReportResult, FullDocumentDiagnosticReport,
    Location, MessageType, NumberOrString, Range, RelatedFullDocumentDiagnosticReport,
};
use serde_json::json;
use spvasm_ide::diagnostics as ide;
use spvasm_validate::{Severity, code};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::errors::panicked;
use super::file::File;
use super::server::Server;
use super::threads::lock;

/// The most findings that are sent for a file. Those nearest to the last edit are kept.
pub const LIMIT: usize = 300;

fn plain(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    let code = Some(NumberOrString::String(code.into()));
    let source = Some("spvasm".into());
    Diagnostic { range, severity: Some(severity), code, source, message, ..Default::default() }
}

/// A finding for the client.
pub fn convert(file: &File, found: &ide::Diagnostic) -> Diagnostic {
    let severity = if found.severity == Severity::Error {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    let mut message = found.message.clone();
    message.extend(found.vuid.iter().map(|vuid| format!(" [{vuid}]")));
    message.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
    let related = found.related.iter().map(|(range, message)| DiagnosticRelatedInformation {
        location: Location::new(file.uri.clone(), file.lsp_range(*range)),
        message: message.clone(),
    });
    let related_information = (!found.related.is_empty()).then(|| related.collect());
    Diagnostic {
        related_information,
        ..plain(file.lsp_range(found.range), severity, found.code.name(), message)
    }
}

fn all(file: &File) -> Result<Vec<Diagnostic>> {
    let found = ide::diagnostics(file, LIMIT, file.revision.focus);
    let mut items: Vec<Diagnostic> = found.items.iter().map(|item| convert(file, item)).collect();
    items.extend(lock(&file.revision.marks).failures.iter().map(|item| convert(file, item)));
    let mut convert_range = file.lsp_ranges();
    items.extend(spvasm_ide::unused::unused(file, file.revision.focus).into_iter().map(|range| {
        Diagnostic {
            tags: Some(vec![lsp_types::DiagnosticTag::UNNECESSARY]),
            ..plain(
                convert_range(range),
                DiagnosticSeverity::HINT,
                code::UNUSED_ID.name(),
                format!("`{}` is never used", file.slice(range)),
            )
        }
    }));
    let first_line = || file.lsp_range(file.line_range(0));
    if found.is_cut {
        let message = format!(
            "only the {LIMIT} findings nearest to the last edit are shown; `spvasm check` lists all"
        );
        items.push(plain(
            first_line(),
            DiagnosticSeverity::INFORMATION,
            "too-many-findings",
            message,
        ));
    }
    if let Some(error) = &file.config_error {
        let message = format!("this file is checked without its configuration: {error}");
        items.push(plain(first_line(), DiagnosticSeverity::WARNING, "configuration", message));
    }
    Ok(items)
}

/// Answers `textDocument/diagnostic`.
pub async fn pull(
    server: &Server,
    params: DocumentDiagnosticParams,
) -> Result<DocumentDiagnosticReportResult> {
    let items =
        server.read(&params.text_document.uri, all).await.map_err(|error| match error.code {
            ErrorCode::ContentModified => Error {
                code: super::errors::SERVER_CANCELLED,
                data: Some(json!({"retriggerRequest": true})),
                ..error
            },
            _ => error,
        })?;
    let full = FullDocumentDiagnosticReport { result_id: None, items: items.unwrap_or_default() };
    let report = RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: full,
    };
    Ok(DocumentDiagnosticReport::Full(report).into())
}

impl Server {
    /// Empties the outbox, for ever. One task does it all, so that an older set never overtakes a newer one.
    pub(super) async fn push_diagnostics(self) {
        loop {
            for uri in self.outbox.take().await {
                let checked = self.read(&uri, |file| Ok((all(file)?, Some(file.revision.version))));
                match AssertUnwindSafe(checked).catch_unwind().await {
                    Ok(Ok(found)) => {
                        let (items, version) = found.unwrap_or_default();
                        self.client.publish_diagnostics(uri, items, version).await;
                    }
                    Ok(Err(_cancelled)) => self.diagnostics_changed(uri),
                    Err(panic) => {
                        self.client.log_message(MessageType::ERROR, panicked(&*panic).message).await
                    }
                }
            }
        }
    }
}
