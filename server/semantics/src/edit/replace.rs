//! Puts new chunks in the place of old ones, keeping every instruction that did not change.

use std::ops::Range;

use super::build::{Built, Contents, build_all};
use super::draft::Draft;
use super::keys::{Difference, OutOfKeys, Plan};
use super::numbering::number_ids;
use super::store::{Store, set_if_changed};
use crate::db::Snapshot;
use crate::db::inputs::{Chunk, FIXED, FLOW, STEADY};
use crate::db::state::Entry;
use crate::index::real_uses;
use crate::inst::{Inst, Key};
use crate::parallel;
use crate::text::extent::Extent;

fn count_uses(uses: &mut [u32], difference: &Difference<'_, '_>) {
    for inst in &difference.removed {
        real_uses(inst).for_each(|id| uses[id.index()] -= 1);
    }
    for inst in &difference.added {
        real_uses(inst).for_each(|id| uses[id.index()] += 1);
    }
}

fn fill(db: &mut Snapshot, chunk: Chunk, text: String, contents: Contents) {
    set_if_changed!(db, chunk.text, set_text, text);
    set_if_changed!(db, chunk.code, set_code, contents.code);
    set_if_changed!(db, chunk.head, set_head, contents.head);
    set_if_changed!(db, chunk.tail, set_tail, contents.tail);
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
        let names = &mut self.shared_mut().modules[module].names;
        let lent_texts: Vec<&str> = drafts.iter().map(|draft| draft.text).collect();
        // One core does most of the numbering, so the others copy the text meanwhile.
        let ((), texts) = parallel::join(
            drafts.iter().map(Draft::len).sum(),
            || number_ids(names, &mut drafts),
            || parallel::map(lent_texts, str::to_owned),
        );

        let old_entries = &self.db.shared.entries[window.clone()];
        let old_chunks: Vec<Chunk> = old_entries.iter().map(|entry| entry.chunk).collect();
        let old_code: Vec<Inst> =
            old_chunks.iter().flat_map(|chunk| chunk.code(&self.db)).cloned().collect();
        let plan = Plan::new(&old_code, &drafts, self.keys_around(&window))?;
        let built = build_all(&plan, drafts);

        let old_boundaries = old_entries.iter().map(|entry| &entry.summary.boundaries);
        let keeps_links = old_boundaries.eq(built.iter().map(|new| &new.summary.boundaries));
        let difference = plan.difference(built.iter().flat_map(|new| &new.contents.code));
        self.recount(module, &difference);
        self.reindex(module, difference);
        let entries = self.store_chunks(module, old_chunks, built, texts);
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

    fn recount(&mut self, module: usize, difference: &Difference<'_, '_>) {
        let data = &mut self.shared_mut().modules[module];
        data.instruction_count += difference.added.len();
        data.instruction_count -= difference.removed.len();
        let id = data.id;
        let most = data.instruction_count.next_power_of_two();
        set_if_changed!(&mut self.db, id.most_instructions, set_most_instructions, most);
    }

    fn reindex(&mut self, module: usize, difference: Difference<'_, '_>) {
        let data = &mut self.shared_mut().modules[module];
        let ids = data.names.len();
        data.uses.resize(ids, 0);
        // The index is taken out, since it makes inputs in the database that holds it.
        let mut index = std::mem::take(&mut data.index);
        index.grow(&self.db, ids);

        let data = &mut self.shared_mut().modules[module];
        data.index = index;
        let (stale, ()) = parallel::join(
            difference.added.len(),
            || data.index.update(&difference.removed, &difference.added),
            || count_uses(&mut data.uses, &difference),
        );
        for stamp in stale {
            stamp.renew(&mut self.db);
        }
    }

    /// Sets an input for each new chunk. The old ones are used first, in their order.
    fn store_chunks(
        &mut self,
        module: usize,
        old: Vec<Chunk>,
        built: Vec<Built>,
        texts: Vec<String>,
    ) -> Vec<Entry> {
        let mut old = old.into_iter();
        let mut entries = Vec::with_capacity(built.len());
        for (Built { contents, extent, summary }, text) in built.into_iter().zip(texts) {
            let first = contents.code.first().map_or(Key(0), Inst::key);
            let chunk = match old.next().or_else(|| self.spares[module].chunks.pop()) {
                Some(chunk) => {
                    fill(&mut self.db, chunk, text, contents);
                    chunk
                }
                None => self.new_chunk(module, text, contents),
            };
            entries.push(Entry { chunk, module, start: Extent::default(), extent, first, summary });
        }
        for unused in old {
            fill(&mut self.db, unused, String::new(), Contents::default());
            self.spares[module].chunks.push(unused);
        }
        entries
    }

    fn new_chunk(&self, module: usize, text: String, contents: Contents) -> Chunk {
        let Contents { code, head, tail, skeleton, labels, errors } = contents;
        let id = self.db.shared.modules[module].id;
        Chunk::builder(
            id,
            text,
            code,
            head,
            tail,
            skeleton,
            labels,
            errors,
            [None; 2],
            vec![],
            vec![],
        )
        .module_durability(FIXED)
        .skeleton_durability(FLOW)
        .labels_durability(STEADY)
        .neighbours_durability(STEADY)
        .functions_durability(STEADY)
        .parts_durability(STEADY)
        .new(&self.db)
    }
}
