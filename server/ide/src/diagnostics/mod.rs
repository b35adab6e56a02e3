//! Findings as ranges of text, for the command line and the editor alike.

pub(crate) mod allowances;
pub(crate) mod near_misses;
pub mod unused;

use rustc_hash::FxHashMap;
use spvasm_semantics::{Place, Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;
use spvasm_validate::{Code, Finding, Remedy, Scope, Severity};

/// A finding in the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// The token to change.
    pub range: TextRange,
    /// Its kind.
    pub code: Code,
    /// How bad it is.
    pub severity: Severity,
    /// What was found and what is needed.
    pub message: String,
    /// The other ends of the fault.
    pub related: Vec<(TextRange, String)>,
    /// The Vulkan rule that it breaks.
    pub vuid: Option<String>,
    /// Advice, in a sentence.
    pub help: Option<String>,
    /// The instruction and token, if a rule of the validator found it.
    pub place: Option<Place>,
    /// How to mend it.
    pub remedy: Option<Remedy>,
    /// The edits that mend it, where its cause runs through the text and no one token is at fault.
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    /// A diagnostic with nothing but a message.
    pub fn new(
        code: Code,
        severity: Severity,
        range: TextRange,
        message: impl Into<String>,
    ) -> Diagnostic {
        let message = message.into();
        let related = Vec::new();
        Diagnostic {
            range,
            code,
            severity,
            message,
            related,
            vuid: None,
            help: None,
            place: None,
            remedy: None,
            edits: Vec::new(),
        }
    }
}

/// A file's diagnostics.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostics {
    /// In the order of the file.
    pub items: Vec<Diagnostic>,
    /// Whether the limit left some out.
    pub is_cut: bool,
}

/// How many undefined names get a "did you mean". Each costs a search.
const SUGGESTIONS: usize = 32;

/// The validator's findings at their ranges of the text.
pub(crate) fn locate(snapshot: &Snapshot, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let places =
        findings.iter().flat_map(|found| found.related.iter().map(|it| it.0).chain([found.place]));
    let mut ranges = crate::support::walk::ranges(snapshot, places).into_iter();
    let mut suggestions = FxHashMap::default();
    let mut locate = |mut finding: Finding| {
        if let Some(Remedy::Define(id)) = finding.remedy {
            let module = snapshot.piece_of(finding.place.key).module();
            if suggestions.len() < SUGGESTIONS {
                suggestions
                    .entry((module.id(), id))
                    .or_insert_with(|| module.similar_name(id, finding.place.key));
            }
            let similar = suggestions.get(&(module.id(), id)).copied().flatten();
            finding.help = similar.map(|name| format!("did you mean `%{name}`?"));
        }
        let Finding { code, severity, place, message, related, vuid, help, remedy } = finding;
        let related = related
            .into_iter()
            .zip(&mut ranges)
            .map(|((_, message), range)| (range, message))
            .collect();
        let range = ranges.next().unwrap_or_default();
        let vuid = vuid.map(String::from);
        Diagnostic {
            range,
            code,
            severity,
            message,
            related,
            vuid,
            help,
            place: Some(place),
            remedy,
            edits: Vec::new(),
        }
    };
    findings.into_iter().map(&mut locate).collect()
}

/// At most `limit` diagnostics. Where there are more, those nearest to `focus` are kept, errors first.
pub fn diagnostics(snapshot: &Snapshot, limit: usize, focus: TextSize) -> Diagnostics {
    let focus = crate::support::walk::key_near(snapshot, focus);
    let report = spvasm_validate::check(snapshot, Scope { limit, focus });
    let mut items = locate(snapshot, report.findings);
    let is_explained = crate::diagnostics::near_misses::collapse(snapshot, &mut items);
    let is_broken = items.iter().any(|item| item.severity == Severity::Error);
    items.extend(crate::run_comments::diagnose(snapshot, is_broken).into_iter().take(limit));
    let is_allowed = crate::diagnostics::allowances::allowances(snapshot);
    items.retain(|item| !is_allowed(item.code, item.range));
    items.sort_by_key(|item| item.range.start());
    Diagnostics { items, is_cut: report.is_cut && !is_explained }
}
