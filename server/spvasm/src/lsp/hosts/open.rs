//! A host file that the client has open.
//!
//! An edit changes only its text and regions. A region is loaded and checked when a request first
//! needs it, and it follows later edits in the same way, so the regions that nobody looks at cost
//! nothing.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use lsp_types::{Diagnostic, TextDocumentContentChangeEvent, Url};
use spvasm_hosts::{Content, HostFile};
use spvasm_ide::config::Configs;
use spvasm_ide::hosts::{Analysis, HostSettings};
use spvasm_semantics::{Encoding, TextRange, TextSize};
use tower_lsp::jsonrpc::{Error, Result};

use super::aim::Aim;
use super::positions;
use super::view::View;
use crate::lsp::file::{File, MOST_FINDINGS, Revision};
use crate::lsp::session::Session;
use crate::lsp::settings::{self, Resolved};
use crate::lsp::threads::lock;

/// In a file of more regions, unused ids are faded only in the one that was edited last.
const FEW_REGIONS: usize = 8;

/// A thread that has a snapshot of any region must never lock this: its holder may be waiting for
/// that snapshot.
type Slot = Arc<Mutex<Option<Analysis>>>;

/// What is known of one version of a host file. An edit starts afresh.
#[derive(Default)]
pub struct HostRevision {
    pub version: i32,
    /// Where the edit that made it was.
    focus: Option<TextSize>,
    /// The revisions of the regions that requests have read, by index.
    regions: Mutex<HashMap<usize, Arc<Revision>>>,
    /// What the last run of an Amber script left in the text.
    pub script_failures: Mutex<Vec<Diagnostic>>,
}

impl HostRevision {
    /// The revisions of the regions that requests have read.
    pub fn of_regions(&self) -> Vec<Arc<Revision>> {
        lock(&self.regions).values().cloned().collect()
    }
}

/// One state of an open host file. It is cheap to clone.
#[derive(Clone)]
pub struct OpenHost {
    pub file: Arc<HostFile>,
    pub revision: Arc<HostRevision>,
    pub settings: Arc<HostSettings>,
    /// Why its `spvasm.toml` cannot be used.
    pub config_error: Option<Arc<str>>,
    /// One for each region.
    slots: Arc<[Slot]>,
    /// The number of this state, and that of the newest.
    number: u64,
    newest: Arc<AtomicU64>,
}

impl OpenHost {
    pub fn new(file: HostFile, version: i32) -> OpenHost {
        OpenHost {
            slots: file.regions().iter().map(|_| Slot::default()).collect(),
            file: Arc::new(file),
            revision: Arc::new(HostRevision { version, ..HostRevision::default() }),
            settings: Arc::default(),
            config_error: None,
            number: 0,
            newest: Arc::default(),
        }
    }

    /// Stops the requests on this state at their next region.
    pub fn outdate(&mut self) {
        self.number += 1;
        self.newest.store(self.number, Ordering::Relaxed);
    }

    /// Gives it its settings, and tells whether they changed.
    pub fn configure(&mut self, configs: &Configs, session: &Session, uri: &Url) -> bool {
        let Resolved { settings, config_error } = settings::resolve(configs, session, uri);
        let is_invalid_on_purpose =
            uri.to_file_path().is_ok_and(|path| configs.is_invalid_on_purpose(&path));
        let settings = HostSettings { module: settings, is_invalid_on_purpose };
        if settings == *self.settings && config_error == self.config_error {
            return false;
        }
        self.outdate();
        self.settings = Arc::new(settings);
        self.config_error = config_error;
        true
    }

    pub fn change(
        &mut self,
        changes: Vec<TextDocumentContentChangeEvent>,
        version: i32,
        encoding: Encoding,
    ) {
        self.outdate();
        let before: Vec<Weak<Content>> =
            self.file.regions().iter().map(|it| Arc::downgrade(it.content())).collect();
        let file = Arc::make_mut(&mut self.file);
        let mut focus = None;
        for change in changes {
            let edit = match change.range {
                Some(range) => spvasm_tree::Edit {
                    range: positions::span(file, encoding, range),
                    text: change.text,
                },
                None => spvasm_hosts::difference(TextSize::new(0), file.text(), &change.text),
            };
            file.edit(edit.range, &edit.text);
            focus = Some(edit.range.start());
        }
        self.revision = Arc::new(HostRevision { version, focus, ..HostRevision::default() });
        if before.len() != self.file.regions().len() {
            self.reassign_slots(&before);
        }
    }

    /// Gives each region that an edit left alone the slot that it had.
    fn reassign_slots(&mut self, before: &[Weak<Content>]) {
        let mut old: HashMap<*const Content, &Slot> =
            before.iter().map(Weak::as_ptr).zip(&*self.slots).collect();
        let mut slots = Vec::new();
        for region in self.file.regions() {
            slots.push(old.remove(&Arc::as_ptr(region.content())).cloned().unwrap_or_default());
        }
        self.slots = slots.into();
    }

    /// Brings a region's analysis up to this state, and reads it.
    fn with_analysis<T>(&self, index: usize, read: impl FnOnce(&Analysis) -> T) -> Result<T> {
        let mut slot = lock(&self.slots[index]);
        if self.newest.load(Ordering::Relaxed) != self.number {
            return Err(Error::content_modified());
        }
        let region = &self.file.regions()[index];
        if let Some(current) = slot.as_ref().filter(|it| it.is_current(region, &self.settings)) {
            return Ok(read(current));
        }
        // It is taken out, so that a panic leaves no half-edited document behind.
        let analysis = match slot.take() {
            Some(mut analysis) => {
                analysis.update(region, &self.settings);
                analysis
            }
            None => Analysis::new(region, &self.settings, MOST_FINDINGS),
        };
        Ok(read(slot.insert(analysis)))
    }

    fn shows_unused(&self, index: usize) -> bool {
        let region = &self.file.regions()[index];
        let is_edited =
            self.revision.focus.is_some_and(|focus| region.range().contains_inclusive(focus));
        // What a shared string declares may be used by another region.
        region.is_whole() && (is_edited || self.slots.len() <= FEW_REGIONS) && !region.borrows_any()
    }

    /// The regions that may have diagnostics.
    pub fn regions_to_diagnose(&self) -> Result<Vec<usize>> {
        let mut has_run_failures = vec![false; self.slots.len()];
        for (&index, revision) in lock(&self.revision.regions).iter() {
            has_run_failures[index] = !lock(&revision.marks).failures.is_empty();
        }
        let mut found = Vec::new();
        for (index, has_failures) in has_run_failures.into_iter().enumerate() {
            let has_findings =
                self.with_analysis(index, |it| !it.diagnostics().items.is_empty())?;
            if has_findings || has_failures || self.shows_unused(index) {
                found.push(index);
            }
        }
        Ok(found)
    }

    fn region_revision(&self, index: usize) -> Arc<Revision> {
        let new = || {
            let focus =
                self.revision.focus.and_then(|focus| self.file.regions()[index].offset(focus));
            let version = self.revision.version;
            Arc::new(Revision { version, focus: focus.unwrap_or_default(), ..Revision::default() })
        };
        lock(&self.revision.regions).entry(index).or_insert_with(new).clone()
    }

    /// A region as a handler sees it. `asked` is the part of the host that the request is about.
    pub fn region(
        &self,
        index: usize,
        asked: TextRange,
        uri: &Url,
        session: &Arc<Session>,
    ) -> Result<File> {
        let revision = self.region_revision(index);
        self.with_analysis(index, |analysis| {
            let view = View {
                host: self.file.clone(),
                index,
                asked,
                encoding: session.encoding,
                settings: analysis.document().settings().clone(),
                diagnostics: analysis.diagnostics().clone(),
                is_checked_in_full: analysis.is_checked_in_full(),
                shows_unused: analysis.is_checked_in_full() && self.shows_unused(index),
            };
            File {
                snapshot: analysis.document().snapshot(),
                uri: uri.clone(),
                revision,
                tokens: Arc::default(),
                session: session.clone(),
                config_error: self.config_error.clone(),
                view: Some(view),
            }
        })
    }

    /// Runs `work` on the first region that a request is about.
    pub fn read_first<T>(
        &self,
        aim: Aim,
        uri: &Url,
        session: &Arc<Session>,
        work: impl FnOnce(&File) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(&index) = aim.regions(&self.file, session.encoding).first() else {
            return Ok(None);
        };
        work(&self.region(index, aim.bytes(&self.file, session.encoding), uri, session)?).map(Some)
    }

    /// Runs `work` on each region that a request is about, one after another.
    pub fn read_each<T>(
        &self,
        aim: Aim,
        uri: &Url,
        session: &Arc<Session>,
        mut work: impl FnMut(&File) -> Result<T>,
    ) -> Result<Vec<T>> {
        let asked = aim.bytes(&self.file, session.encoding);
        let mut answers = Vec::new();
        for index in aim.regions(&self.file, session.encoding) {
            answers.push(work(&self.region(index, asked, uri, session)?)?);
        }
        Ok(answers)
    }
}
