//! A region's document and its diagnostics, kept in step with the host's text.

use std::ops::Range;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashSet;
use spvasm_hosts::{Content, Region, StatedTarget, difference};
use spvasm_semantics::{Document, Settings, Snapshot, TextSize};

use super::pieces;
use super::target::{Fitter, settings_for};
use crate::diagnostics::{Diagnostic, Diagnostics, diagnostics};

/// What the regions of a host file are read with.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct HostSettings {
    /// What a module in a file of its own would be read with.
    pub module: Settings,
    /// Whether `spvasm.toml` says that the file's assembly is invalid on purpose.
    pub is_invalid_on_purpose: bool,
}

/// All that a region's diagnostics depend on.
struct Inputs {
    content: Weak<Content>,
    is_whole: bool,
    target: Option<StatedTarget>,
    is_marked_invalid: bool,
    host: Arc<HostSettings>,
}

impl Inputs {
    fn new(region: &Region, host: &Arc<HostSettings>) -> Inputs {
        Inputs {
            content: Arc::downgrade(region.content()),
            is_whole: region.is_whole(),
            target: region.target().cloned(),
            is_marked_invalid: region.is_marked_invalid(),
            host: host.clone(),
        }
    }

    fn settings(&self) -> Settings {
        settings_for(self.target.as_ref(), &self.host.module)
    }

    fn is_invalid_on_purpose(&self) -> bool {
        self.is_marked_invalid || self.host.is_invalid_on_purpose
    }
}

/// A region's document and diagnostics, which follow its edits.
pub struct Analysis {
    inputs: Inputs,
    /// The most diagnostics.
    limit: usize,
    document: Document,
    /// The document's text in one piece, to find what an edit changed.
    text: String,
    fitter: Fitter,
    diagnostics: Arc<Diagnostics>,
}

impl Analysis {
    /// Loads and checks a region. It keeps at most `limit` diagnostics.
    pub fn new(region: &Region, settings: &Arc<HostSettings>, limit: usize) -> Analysis {
        let inputs = Inputs::new(region, settings);
        let fitter = Fitter::new(region.is_whole());
        let document = Document::new(region.text(), fitter.settings(&inputs.settings()));
        let diagnostics = Arc::new(Diagnostics { items: Vec::new(), is_cut: false });
        let text = region.text().to_owned();
        let mut analysis = Analysis { inputs, limit, document, text, fitter, diagnostics };
        analysis.check(region.content(), TextSize::new(0));
        analysis
    }

    /// Whether it needs no [`update`](Self::update). That is quick enough to ask of every region at
    /// each keystroke.
    pub fn is_current(&self, region: &Region, settings: &Arc<HostSettings>) -> bool {
        self.inputs.content.as_ptr() == Arc::as_ptr(region.content())
            && Arc::ptr_eq(&self.inputs.host, settings)
            && self.inputs.target.as_ref() == region.target()
            && self.inputs.is_marked_invalid == region.is_marked_invalid()
    }

    /// Follows a region to its new state, with one incremental edit. Like any edit, that waits for
    /// the snapshots.
    pub fn update(&mut self, region: &Region, settings: &Arc<HostSettings>) {
        let old = std::mem::replace(&mut self.inputs, Inputs::new(region, settings));
        let settings = self.inputs.settings();
        if old.settings() != settings || old.is_whole != region.is_whole() {
            self.fitter = Fitter::new(region.is_whole());
            self.document.cancel();
            self.document.set_settings(self.fitter.settings(&settings));
        }
        let edit = difference(TextSize::new(0), &self.text, region.text());
        if !edit.range.is_empty() || !edit.text.is_empty() {
            self.document.edit(edit.range, &edit.text);
            self.text.replace_range(Range::<usize>::from(edit.range), &edit.text);
        }
        self.check(region.content(), edit.range.start());
    }

    fn check(&mut self, content: &Content, focus: TextSize) {
        let limit = self.limit;
        let find = |snapshot: &Snapshot| {
            if content.is_whole() {
                diagnostics(snapshot, limit, focus)
            } else {
                pieces::diagnostics(snapshot, content.holes(), limit)
            }
        };
        let found = if self.inputs.is_invalid_on_purpose() {
            Diagnostics { items: Vec::new(), is_cut: false }
        } else {
            self.fitter.fit(&mut self.document, find)
        };
        self.diagnostics = Arc::new(found);
    }

    /// The region as a module, under the target that it is checked against.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its diagnostics, at offsets of the region.
    pub fn diagnostics(&self) -> &Arc<Diagnostics> {
        &self.diagnostics
    }

    /// Whether it is a whole module that is meant to be valid, so that an action on all of it makes
    /// sense.
    pub fn is_checked_in_full(&self) -> bool {
        self.inputs.is_whole && !self.inputs.is_invalid_on_purpose()
    }
}

/// A region's diagnostic at the host's offsets. It is for showing: fixes need the original.
pub fn in_host(region: &Region, found: &Diagnostic) -> Diagnostic {
    let mut moved = found.clone();
    moved.range = region.host_range(found.range);
    for (range, _) in &mut moved.related {
        *range = region.host_range(*range);
    }
    if region.is_borrowed(found.range.start()) {
        moved.related.push((region.range(), "in the assembly that is joined here".into()));
    }
    moved
}

/// The diagnostics of a host's regions in the order of the file. A string that many share has each
/// only once.
pub fn merged(mut items: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    items.retain(|item| seen.insert((item.range, item.code)));
    items.sort_by_key(|item| item.range.start());
    items
}
