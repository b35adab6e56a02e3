//! Puts new chunks in the place of old ones, keeping every instruction that did not change.

use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_tree::SyntaxError;

use super::draft::Draft;
use super::keys::{Difference, OutOfKeys, Plan};
use super::parallel;
use super::store::{Store, set_if_changed};
use crate::db::Snapshot;
use crate::db::inputs::{Chunk, FIXED, FLOW, STEADY};
use crate::db::state::{Entry, Summary};
use crate::flow::skeleton;
use crate::index::{PAGE, real_uses};
use crate::inst::{Inst, Key};
use crate::names::Names;
use crate::text::extent::Extent;

/// The values of a chunk's input.
#[derive(Default)]
struct Contents {
    text: String,
    code: Vec<Inst>,
    skeleton: Vec<Inst>,
    labels: Vec<Inst>,
    errors: Vec<(Key, SyntaxError)>,
}

/// A chunk that is ready to be stored.
struct Built {
    contents: Contents,
    extent: Extent,
    summary: Box<Summary>,
}

/// Gives every id of the drafts its number.
fn number_ids(names: &mut Names, drafts: &mut [Draft<'_>]) {
    number_definitions(names, drafts);
    parallel::map(drafts.iter_mut().collect(), |draft| draft.number_known(names));
    for draft in drafts {
        draft.number_rest(names);
    }
}

/// Numbers ids in order of definition, which is what keeps a chunk's ids on few pages.
fn number_definitions(names: &mut Names, drafts: &[Draft<'_>]) {
    let mut is_before_functions = names.len() == 0;
    names.reserve(drafts.iter().map(|draft| draft.definitions.len()).sum());
    for draft in drafts {
        for (at, &name) in draft.definitions.iter().enumerate() {
            if is_before_functions && draft.functions.first() == Some(&at) {
                number_functions(names, drafts);
                is_before_functions = false;
            }
            names.intern(&draft.text[name]);
        }
    }
}

/// Gives the ids of functions pages of their own.
///
/// Everything reads the page of the last constants, and a caller reads its callees' pages. With no
/// local id on those, an edit within a function checks neither again.
fn number_functions(names: &mut Names, drafts: &[Draft<'_>]) {
    names.align(PAGE);
    for draft in drafts {
        for &name in draft.functions.iter().filter_map(|&at| draft.definitions.get(at)) {
            names.intern(&draft.text[name]);
        }
    }
    names.align(PAGE);
}

fn build_all(plan: &Plan<'_>, drafts: Vec<Draft<'_>>) -> Vec<Built> {
    let mut placed = Vec::with_capacity(drafts.len());
    let mut first = 0;
    for draft in drafts {
        let count = draft.len();
        placed.push((first, draft));
        first += count;
    }
    parallel::map(placed, |(first, draft)| build(plan, draft, first))
}

/// `first` is the index of the draft's first instruction among all the new ones.
fn build(plan: &Plan<'_>, mut draft: Draft<'_>, first: usize) -> Built {
    let headers = std::mem::take(&mut draft.headers);
    let mut code = Vec::with_capacity(headers.len());
    for (at, header) in headers.into_iter().enumerate() {
        let inst = plan.instruction(first + at, header, draft.operands_of(at));
        if matches!(inst.op(), Op::Function | Op::FunctionEnd) {
            draft.summary.boundaries.push(inst.clone());
        }
        code.push(inst);
    }
    let errors =
        draft.errors.into_iter().map(|it| (code[it.instruction].key(), it.error)).collect();
    let skeleton = skeleton(&code);
    let labels = skeleton.iter().filter(|inst| inst.op() == Op::Label).cloned().collect();
    let contents = Contents { text: draft.text.to_owned(), code, skeleton, labels, errors };
    Built { contents, extent: Extent::of(draft.text), summary: draft.summary }
}

fn fill(db: &mut Snapshot, chunk: Chunk, contents: Contents) {
    set_if_changed!(db, chunk.text, set_text, contents.text);
    set_if_changed!(db, chunk.code, set_code, contents.code);
    set_if_changed!(db, chunk.skeleton, set_skeleton, contents.skeleton);
    set_if_changed!(db, chunk.labels, set_labels, contents.labels);
    set_if_changed!(db, chunk.errors, set_errors, contents.errors);
}

impl Store {
    /// Replaces the chunks in `window`, which are a module's. If it fails, no answer has changed.
    pub fn replace(
        &mut self,
        module: usize,
        window: Range<usize>,
        mut drafts: Vec<Draft<'_>>,
    ) -> Result<(), OutOfKeys> {
        number_ids(&mut self.shared_mut().modules[module].names, &mut drafts);

        let old_entries = &self.db.shared.entries[window.clone()];
        let old_chunks: Vec<Chunk> = old_entries.iter().map(|entry| entry.chunk).collect();
        let old_code: Vec<Inst> =
            old_chunks.iter().flat_map(|chunk| chunk.code(&self.db)).cloned().collect();
        let plan = Plan::new(&old_code, &drafts, self.keys_around(&window))?;
        let built = build_all(&plan, drafts);

        let old_boundaries = old_entries.iter().map(|entry| &entry.summary.boundaries);
        let keeps_links = old_boundaries.eq(built.iter().map(|new| &new.summary.boundaries));
        self.reindex(module, plan.difference(built.iter().flat_map(|new| &new.contents.code)));
        let entries = self.store_chunks(module, old_chunks, built);
        self.shared_mut().splice(module, window, entries);
        if !keeps_links {
            self.link(module);
        }
        Ok(())
    }

    /// The keys of the instructions just before and just after some chunks.
    fn keys_around(&self, window: &Range<usize>) -> Range<Key> {
        let entries = &self.db.shared.entries;
        let before = entries[..window.start].last();
        let last_before = before.and_then(|entry| entry.chunk.code(&self.db).last());
        let low = last_before.map_or(Key(0), Inst::key);
        let high = entries.get(window.end).map_or(Key(u64::MAX - 1), |entry| entry.first);
        low..high
    }

    fn reindex(&mut self, module: usize, difference: Difference<'_, '_>) {
        let data = &mut self.shared_mut().modules[module];
        let ids = data.names.len();
        data.uses.resize(ids, 0);
        for inst in &difference.removed {
            real_uses(inst).for_each(|id| data.uses[id.index()] -= 1);
        }
        for inst in &difference.added {
            real_uses(inst).for_each(|id| data.uses[id.index()] += 1);
        }
        // The index is taken out, since it sets inputs of the database that holds it.
        let mut index = std::mem::take(&mut data.index);
        index.grow(&self.db, ids);
        index.update(&mut self.db, &difference.removed, &difference.added);
        self.shared_mut().modules[module].index = index;
    }

    /// Sets an input for each new chunk. The old ones are used first, in their order.
    fn store_chunks(&mut self, module: usize, old: Vec<Chunk>, built: Vec<Built>) -> Vec<Entry> {
        let mut old = old.into_iter();
        let mut entries = Vec::with_capacity(built.len());
        for Built { contents, extent, summary } in built {
            let first = contents.code.first().map_or(Key(0), Inst::key);
            let chunk = match old.next().or_else(|| self.spares[module].chunks.pop()) {
                Some(chunk) => {
                    fill(&mut self.db, chunk, contents);
                    chunk
                }
                None => self.new_chunk(module, contents),
            };
            entries.push(Entry { chunk, module, start: Extent::default(), extent, first, summary });
        }
        for unused in old {
            fill(&mut self.db, unused, Contents::default());
            self.spares[module].chunks.push(unused);
        }
        entries
    }

    fn new_chunk(&self, module: usize, contents: Contents) -> Chunk {
        let Contents { text, code, skeleton, labels, errors } = contents;
        let id = self.db.shared.modules[module].id;
        Chunk::builder(id, text, code, skeleton, labels, errors, [None; 2], Vec::new())
            .module_durability(FIXED)
            .skeleton_durability(FLOW)
            .labels_durability(STEADY)
            .neighbours_durability(STEADY)
            .functions_durability(STEADY)
            .new(&self.db)
    }
}
