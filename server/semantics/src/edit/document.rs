//! A file that can be edited.

use std::ops::{Deref, Range};
use std::sync::Arc;

use salsa::Database;
use spvasm_tree::{LONGEST_STRING, TextRange, TextSize};

use super::draft::Draft;
use super::keys::OutOfKeys;
use super::load::read_modules;
use super::patch::{Edited, OldChunk, patch};
use super::split::{Run, Splitter};
use super::store::{Spares, Store, set_if_changed};
use crate::db::Snapshot;
use crate::db::imports::Imports;
use crate::db::inputs::{FIXED, ModuleId, STEADY};
use crate::db::state::{ModuleData, Shared};
use crate::index::Index;
use crate::names::Names;
use crate::parallel;
use crate::target::{Settings, Stated, Target};

/// How many instructions a chunk holds in a text of so many bytes: 256 up to about 40,000 lines,
/// and about 1,200 at a million.
///
/// After an edit, a chunk or two are checked again, and salsa visits each of the others. The sum
/// is least where a chunk's size grows with the square root of the file's.
fn chunk_size(bytes: usize) -> usize {
    (bytes / 32).isqrt().max(256)
}

type Observer = Arc<dyn Fn(salsa::Event) + Send + Sync>;

/// A file that can be edited. It reads as its current [`Snapshot`].
pub struct Document {
    store: Store,
    settings: Settings,
    observer: Option<Observer>,
}

impl Deref for Document {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.store.db
    }
}

/// An edit cannot be made in place, and the document is as it was.
struct NeedsReload;

impl From<OutOfKeys> for NeedsReload {
    fn from(_: OutOfKeys) -> NeedsReload {
        NeedsReload
    }
}

/// The text of some chunks after an edit, and what follows them.
struct EditedText {
    text: String,
    /// Where the chunks end in it. The rest is only looked at.
    length: usize,
}

impl Document {
    /// Loads a text of less than 4 GiB.
    pub fn new(text: &str, settings: Settings) -> Document {
        Self::load(text, settings, chunk_size(text.len()), None)
    }

    /// For tests: loads a text into chunks of another size, and reports salsa's events.
    pub fn observed(
        text: &str,
        settings: Settings,
        chunk_size: usize,
        observer: impl Fn(salsa::Event) + Send + Sync + 'static,
    ) -> Document {
        Self::load(text, settings, chunk_size, Some(Arc::new(observer)))
    }

    fn load(
        text: &str,
        settings: Settings,
        chunk_size: usize,
        observer: Option<Observer>,
    ) -> Document {
        let storage = match observer.clone() {
            Some(observe) => salsa::Storage::new(Some(Box::new(move |event| observe(event)))),
            None => salsa::Storage::new(None),
        };
        let shared = Shared {
            grammar: settings.grammar,
            chunk_size,
            modules: Vec::new(),
            entries: Vec::new(),
        };
        let db = Snapshot { shared: Arc::new(shared), storage, recent_reads: Default::default() };
        let store = Store { db, spares: Vec::new() };
        let mut document = Document { store, settings, observer };
        for drafts in read_modules(document.splitter(), text) {
            document.add_module(drafts);
        }
        document.retarget();
        document
    }

    fn splitter(&self) -> Splitter {
        Splitter { grammar: self.grammar(), chunk_size: self.shared.chunk_size }
    }

    fn add_module(&mut self, mut drafts: Vec<Draft<'_>>) {
        let imports = Imports::of(drafts.iter().flat_map(|draft| &draft.summary.imports));
        self.splitter().rebind(&mut drafts, &imports);

        let module = self.shared.modules.len();
        let end = self.shared.entries.len();
        let id = ModuleId::builder(module, Target::default(), Vec::new(), Vec::new(), 0)
            .durability(STEADY)
            .index_durability(FIXED)
            .new(&self.store.db);
        let data = ModuleData {
            id,
            names: Names::default(),
            index: Index::new(&self.store.db),
            uses: Vec::new(),
            instruction_count: 0,
            imports,
            entries: end..end,
        };
        self.store.shared_mut().modules.push(data);
        self.store.spares.push(Spares::default());
        self.store.replace(module, end..end, drafts).expect("a fresh load has room for its keys");
    }

    /// The current state, for another thread.
    pub fn snapshot(&self) -> Snapshot {
        self.store.db.clone()
    }

    /// Cancels the queries of every snapshot, and waits until those are dropped.
    pub fn cancel(&mut self) {
        self.store.db.trigger_cancellation();
    }

    /// What the document is read with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes what the document is read with.
    pub fn set_settings(&mut self, settings: Settings) {
        let has_other_grammar = settings.grammar != self.settings.grammar;
        self.settings = settings;
        if has_other_grammar {
            self.set_text(&self.text());
        } else {
            self.retarget();
        }
    }

    /// Replaces all the text.
    pub fn set_text(&mut self, text: &str) {
        self.cancel();
        // A test that observes the document has chosen the size of its chunks.
        let size =
            if self.observer.is_some() { self.shared.chunk_size } else { chunk_size(text.len()) };
        *self = Self::load(text, self.settings.clone(), size, self.observer.clone());
    }

    /// Replaces a range of the text, which must lie within it and on character boundaries.
    ///
    /// It cancels the queries of every snapshot, and waits until those are dropped.
    pub fn edit(&mut self, range: TextRange, insert: &str) {
        self.cancel();
        if let Err(NeedsReload) = self.edit_in_place(range, insert) {
            let mut text = self.text();
            text.replace_range(Range::<usize>::from(range), insert);
            self.set_text(&text);
        }
    }

    /// Parses the edited chunks again, and as many more as it takes for a cut to fall where one
    /// was.
    ///
    /// It fails when the edit moves the border between two modules.
    fn edit_in_place(&mut self, range: TextRange, insert: &str) -> Result<(), NeedsReload> {
        let mut window = self.first_affected(range.start())..self.shared.entry_at(range.end()) + 1;
        let module = self.shared.entries[window.start].module;
        let module_end = self.shared.modules[module].entries.end;
        if window.len() == 1 {
            let edited = self.edited_text(&window, range, insert, 0);
            if let Some(draft) = self.patched(window.start, range, &edited) {
                return self.replace_chunks(module, window, vec![draft]);
            }
        }
        let mut lookahead = 0;
        while window.end <= module_end {
            let edited = self.edited_text(&window, range, insert, lookahead);
            let imports = self.shared.modules[module].imports.clone();
            let run = self.splitter().split(&edited.text, 0..edited.length, imports);
            if lookahead == 0 && run.drafts.iter().any(|it| it.summary.has_unclosed_string) {
                // Its closing quote may stand in a later chunk.
                lookahead = LONGEST_STRING;
            } else if run.end > edited.length {
                let overshoot = TextSize::new((run.end - edited.length) as u32);
                let last_read = self.shared.start_of(window.end) + overshoot - TextSize::new(1);
                window.end = self.shared.entry_at(last_read) + 1;
            } else if window.end < module_end && self.is_tiny(&run) {
                window.end += 1;
            } else {
                return self.replace_with_run(module, window, run);
            }
        }
        Err(NeedsReload)
    }

    /// The draft of the chunk with an index, if the edit to a range reaches little of it.
    fn patched<'t>(
        &self,
        index: usize,
        range: TextRange,
        edited: &'t EditedText,
    ) -> Option<Draft<'t>> {
        let entry = &self.shared.entries[index];
        let old = OldChunk {
            length: entry.range().len(),
            code: entry.chunk.code(&self.store.db),
            errors: entry.chunk.errors(&self.store.db),
            summary: &entry.summary,
        };
        let edited = Edited {
            text: &edited.text,
            length: TextSize::new(edited.length as u32),
            replaced: range - entry.range().start(),
        };
        patch(self.splitter(), &old, &edited, &self.shared.modules[entry.module].imports)
    }

    /// The first chunk whose parse an edit at `offset` can change.
    fn first_affected(&self, offset: TextSize) -> usize {
        let entries = &self.shared.entries;
        let edited = self.shared.entry_at(offset);
        // The edit may close a string that an earlier chunk leaves open.
        let reach_start = offset.checked_sub(TextSize::new(LONGEST_STRING as u32 + 1));
        let first_in_reach = self.shared.entry_at(reach_start.unwrap_or_default());
        let has_unclosed_string = |&index: &usize| entries[index].summary.has_unclosed_string;
        if let Some(index) = (first_in_reach..edited).find(has_unclosed_string) {
            return index;
        }
        // An edit to a chunk's first instruction can join that to the one before.
        let entry = &entries[edited];
        let first_end = entry.summary.spans.first().map(|span| span.end()).unwrap_or_default();
        if offset <= entry.range().start() + first_end { edited.saturating_sub(1) } else { edited }
    }

    /// The chunks in `window` with the edit made. After them come the next chunk, and at least
    /// `lookahead` bytes.
    fn edited_text(
        &self,
        window: &Range<usize>,
        range: TextRange,
        insert: &str,
        lookahead: usize,
    ) -> EditedText {
        let start = self.shared.start_of(window.start);
        let end = self.shared.start_of(window.end);
        let last_needed = TextSize::new(u32::from(end).saturating_add(lookahead as u32));
        let lookahead_end = self.shared.start_of(self.shared.entry_at(last_needed) + 1);

        let mut text = self.slice(TextRange::new(start, range.start()));
        text += insert;
        let length = text.len() + usize::from(end - range.end());
        text += &self.slice(TextRange::new(range.end(), lookahead_end));
        EditedText { text, length }
    }

    /// Whether so little is left of some chunks that the next should take it in.
    fn is_tiny(&self, run: &Run<'_>) -> bool {
        matches!(&run.drafts[..], [only] if self.splitter().is_too_small(only.len()))
    }

    /// Puts a run that ends where `window` does in its place.
    fn replace_with_run(
        &mut self,
        module: usize,
        window: Range<usize>,
        run: Run<'_>,
    ) -> Result<(), NeedsReload> {
        let Run { drafts, ends_module, .. } = run;
        let next = self.shared.entries.get(window.end);
        let ended_module = next.is_some_and(|next| next.module != module);
        let moves_border = ends_module != ended_module || drafts.iter().any(|it| it.starts_module);
        if moves_border || drafts.iter().any(|draft| draft.len() == 0) {
            return Err(NeedsReload);
        }
        self.replace_chunks(module, window, drafts)
    }

    /// Puts drafts in the place of `window`, and follows what they import and say of the target.
    fn replace_chunks(
        &mut self,
        module: usize,
        window: Range<usize>,
        mut drafts: Vec<Draft<'_>>,
    ) -> Result<(), NeedsReload> {
        let new_imports = self.changed_imports(module, &window, &drafts);
        let imports = new_imports.as_ref().unwrap_or(&self.shared.modules[module].imports);
        self.splitter().rebind(&mut drafts, imports);
        let old_summaries = self.shared.entries[window.clone()].iter().map(|it| &it.summary);
        let mut summaries = old_summaries.chain(drafts.iter().map(|draft| &draft.summary));
        let may_change_target = summaries.any(|summary| !summary.remarks.is_empty());

        self.store.replace(module, window, drafts)?;
        if let Some(imports) = new_imports {
            self.set_imports(module, imports);
        }
        if may_change_target {
            self.retarget();
        }
        Ok(())
    }

    /// A module's imports once `drafts` replace the chunks in `window`, if they may differ.
    fn changed_imports(
        &self,
        module: usize,
        window: &Range<usize>,
        drafts: &[Draft<'_>],
    ) -> Option<Imports> {
        let imports_in = |entries: Range<usize>| {
            self.shared.entries[entries].iter().flat_map(|entry| &entry.summary.imports)
        };
        let new = drafts.iter().flat_map(|draft| &draft.summary.imports);
        if imports_in(window.clone()).eq(new.clone()) {
            return None;
        }
        let all = &self.shared.modules[module].entries;
        let before = imports_in(all.start..window.start);
        let after = imports_in(window.end..all.end);
        Some(Imports::of(before.chain(new).chain(after)))
    }

    /// Changes a module's imports, and reads again the chunks that use a set which has changed.
    fn set_imports(&mut self, module: usize, imports: Imports) {
        let splitter = self.splitter();
        let is_stale = |&at: &usize| !imports.agree_with(&self.shared.entries[at].summary.sets);
        let stale: Vec<usize> =
            self.shared.modules[module].entries.clone().filter(is_stale).collect();
        for consecutive in stale.chunk_by(|&at, &next| at + 1 == next) {
            let window = consecutive[0]..consecutive[0] + consecutive.len();
            let entries = self.shared.entries[window.clone()].iter();
            let texts: Vec<String> =
                entries.map(|entry| entry.chunk.text(&self.store.db).to_owned()).collect();
            let texts = texts.iter().map(String::as_str).collect();
            let drafts = parallel::map(texts, |text| splitter.one_chunk(text, &imports));
            self.store.replace(module, window, drafts).expect("each instruction keeps its key");
        }
        self.store.shared_mut().modules[module].imports = imports;
    }

    /// Decides each module's target from the settings and the comments.
    fn retarget(&mut self) {
        let mut of_file = Stated::default();
        let mut of_modules = Vec::new();
        for module in self.modules() {
            let header_end = module.header_end();
            let mut stated = Stated::default();
            for (range, comment) in module.remarks() {
                stated.read(comment, range.start() < header_end);
            }
            of_file.fall_back_on(&stated);
            of_modules.push((module.id(), stated));
        }
        for (id, mut stated) in of_modules {
            // A module's own comments outrank those of the rest of its file.
            stated.fall_back_on(&of_file);
            let target = Target::decide(&self.settings, stated);
            set_if_changed!(&mut self.store.db, id.target, set_target, target);
        }
    }
}
