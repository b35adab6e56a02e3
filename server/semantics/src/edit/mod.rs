//! The edit layer: it turns changes of text into the fewest changes of salsa's inputs.

mod link;
mod lower;
mod replace;
mod split;

use std::ops::{Deref, Range};
use std::sync::Arc;

use salsa::Database;
use spvasm_tree::{LONGEST_STRING, TextRange};

use self::split::{Cut, split};
use crate::db::{FIXED, ModuleData, STEADY, Shared};
use crate::index::Index;
use crate::{Chunk, Function, ModuleId, Settings, Snapshot, Target};

/// Instructions to a chunk.
const CHUNK: usize = 256;

type Observer = Arc<dyn Fn(salsa::Event) + Send + Sync>;

/// A file that can be edited. It reads as its current [`Snapshot`].
pub struct Document {
    db: Snapshot,
    settings: Settings,
    chunk_size: usize,
    observer: Option<Observer>,
    /// Salsa never frees an input, so dead ones wait here, by module.
    spare: Vec<(Vec<Chunk>, Vec<Function>)>,
}

impl Deref for Document {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.db
    }
}

/// Changes the state outside salsa, once every other snapshot is gone.
fn shared(db: &mut Snapshot) -> &mut Shared {
    Arc::make_mut(&mut db.shared)
}

impl Document {
    /// Loads a text of less than 4 GiB.
    pub fn new(text: &str, settings: Settings) -> Document {
        Self::load(text, settings, CHUNK, None)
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
        let storage = salsa::Storage::new(
            observer.clone().map(|observe| Box::new(move |event| observe(event)) as _),
        );
        let state = Shared { grammar: settings.grammar, modules: Vec::new(), entries: Vec::new() };
        let db = Snapshot { shared: Arc::new(state), storage };
        let mut document = Document { db, settings, chunk_size, observer, spare: Vec::new() };
        let mut cuts =
            split(text, text.len(), chunk_size, document.grammar()).cuts.into_iter().peekable();
        while let Some(first) = cuts.next() {
            let rest = std::iter::from_fn(|| cuts.next_if(|cut| !cut.starts_module));
            document.add_module(text, [first].into_iter().chain(rest).collect());
        }
        document.retarget();
        document
    }

    fn add_module(&mut self, text: &str, cuts: Vec<Cut>) {
        let module = self.shared.modules.len();
        let at = self.shared.entries.len();
        let data = ModuleData {
            id: ModuleId::builder(module, Target::default(), Vec::new(), Vec::new())
                .durability(STEADY)
                .index_durability(FIXED)
                .new(&self.db),
            names: Default::default(),
            index: Index::new(&self.db),
            uses: Vec::new(),
            imports: cuts
                .iter()
                .flat_map(|cut| cut.outline.imports.iter().cloned())
                .rev()
                .collect(),
            entries: at..at,
        };
        shared(&mut self.db).modules.push(data);
        self.spare.push(Default::default());
        self.replace(module, at..at, text, cuts).expect("a fresh load has room for its keys");
    }

    /// The current state, for another thread.
    pub fn snapshot(&self) -> Snapshot {
        self.db.clone()
    }

    /// Cancels the queries of every snapshot, and waits until those are dropped.
    pub fn cancel(&mut self) {
        self.db.trigger_cancellation();
    }

    /// What the document is read with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes what the document is read with.
    pub fn set_settings(&mut self, settings: Settings) {
        let reload = settings.grammar != self.settings.grammar;
        self.settings = settings;
        if reload { self.set_text(&self.text()) } else { self.retarget() }
    }

    /// Replaces all the text.
    pub fn set_text(&mut self, text: &str) {
        self.db.trigger_cancellation();
        *self = Self::load(text, self.settings.clone(), self.chunk_size, self.observer.clone());
    }

    /// Replaces a range of the text, which must lie within it and on character boundaries.
    ///
    /// It cancels the queries of every snapshot, and waits until those are dropped.
    pub fn edit(&mut self, range: TextRange, insert: &str) {
        self.db.trigger_cancellation();
        if self.edit_in_place(range, insert).is_none() {
            let mut text = self.text();
            text.replace_range(Range::<usize>::from(range), insert);
            self.set_text(&text);
        }
    }

    /// Parses the edited chunks again, and goes on until the parse is back in step. It gives up, having changed
    /// nothing, when the edit moves the border of a module or changes an import, on which all binding depends.
    fn edit_in_place(&mut self, range: TextRange, insert: &str) -> Option<()> {
        let entries = &self.shared.entries;
        let start_of =
            |at: usize| entries.get(at).map_or(self.len(), |entry| entry.start.bytes.into());
        let mut window = self.first_affected(range.start().into())..self.entry_at(range.end()) + 1;
        let module = entries[window.start].module;
        let mut reach = 0;
        let (text, cuts) = loop {
            if entries[window.end - 1].module != module {
                return None;
            }
            let end = start_of(window.end);
            let ahead = entries
                .partition_point(|entry| entry.start.bytes as usize <= usize::from(end) + reach);
            let mut text =
                self.slice(TextRange::new(start_of(window.start), range.start())) + insert;
            let length = text.len() + usize::from(end - range.end());
            text += &self.slice(TextRange::new(range.end(), start_of(ahead)));
            let found = split(&text, length, self.chunk_size, self.grammar());
            let next_starts_module = entries.get(window.end).map(|next| next.module != module);
            let is_small = next_starts_module == Some(false)
                && found.cuts[0].instructions <= self.chunk_size / 8;
            if reach == 0 && found.cuts.iter().any(|cut| cut.outline.has_unclosed_string) {
                reach = LONGEST_STRING;
            } else if found.in_step != Some(next_starts_module == Some(true))
                || is_small && found.cuts.len() == 1
            {
                window.end += next_starts_module.map(|_| 1)?;
            } else {
                break (text, found.cuts);
            }
        };
        let old_imports = entries[window.clone()].iter().flat_map(|entry| &entry.outline.imports);
        let same_imports = old_imports.eq(cuts.iter().flat_map(|cut| &cut.outline.imports));
        if !same_imports || cuts.iter().any(|cut| cut.starts_module || cut.instructions == 0) {
            return None;
        }
        self.replace(module, window, &text, cuts)?;
        self.retarget();
        Some(())
    }

    /// The first chunk whose parse an edit at `offset` can change.
    fn first_affected(&self, offset: usize) -> usize {
        let entries = &self.shared.entries;
        let at = self.entry_at((offset as u32).into());
        let near =
            |&earlier: &usize| entries[earlier + 1].start.bytes as usize + LONGEST_STRING >= offset;
        let unclosed = (0..at)
            .rev()
            .take_while(near)
            .filter(|&earlier| entries[earlier].outline.has_unclosed_string);
        let in_head = offset <= entries[at].start.bytes as usize + entries[at].outline.head;
        unclosed.last().unwrap_or(at.saturating_sub(in_head.into()))
    }
}
