//! Puts new chunks in the place of old ones, keeping every instruction that did not change.

use std::ops::Range;

use rayon::prelude::*;
use spvasm_grammar::Op;

use super::link::set_if_changed;
use super::lower::{Draft, lower};
use super::split::Cut;
use super::{Document, shared};
use crate::db::{Entry, FIXED, STEADY};
use crate::flow::skeleton;
use crate::index::{PAGE, subjects};
use crate::names::Names;
use crate::text::Extent;
use crate::{Chunk, Id, Inst, Key, Snapshot, SyntaxError};

/// The distance between keys after a fresh load.
const FRESH_STEP: u64 = 1 << 34;
/// An inserted instruction takes no more than this of a gap, since the next one tends to follow it.
const INSERT_STEP: u64 = 1 << 22;

/// A fresh load lowers this many chunks at a time, since drafts are as large as what they become.
const BATCH: usize = 128;

/// Maps in parallel where there is enough work to pay for waking a thread.
fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    if items.len() > 4 {
        items.into_par_iter().map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}

/// Numbers ids in order of definition, which is what keeps a chunk's ids on few pages.
fn number_definitions(names: &mut Names, text: &str, cuts: &mut [Cut]) {
    // Everything reads the page of the last types and constants, so a function's ids stay off it.
    let mut before_functions = names.len() == 0;
    names.reserve(cuts.iter().map(|cut| cut.definitions.len()).sum());
    for cut in cuts {
        for (at, name) in std::mem::take(&mut cut.definitions).into_iter().enumerate() {
            if cut.first_function == Some(at) && std::mem::take(&mut before_functions) {
                names.align(PAGE);
            }
            names.intern(&text[name]);
        }
    }
}

/// A chunk's new contents.
#[derive(Default)]
struct Built {
    text: String,
    code: Vec<Inst>,
    skeleton: Vec<Inst>,
    errors: Vec<(Key, SyntaxError)>,
    extent: Extent,
    boundaries: Vec<Inst>,
}

/// Which old instructions stay, and the keys of the new ones between them.
struct Plan {
    prefix: usize,
    suffix: usize,
    count: usize,
    /// The key before the first new instruction, and the step; or none if each takes the key of the one it replaces.
    keys: Option<(u64, u64)>,
}

impl Plan {
    /// `bounds` are the keys just outside the old instructions. If there are none, `drafts` may lack some of the `count`.
    fn new(
        old: &[Inst],
        drafts: &[(Draft, &str)],
        count: usize,
        bounds: Range<u64>,
    ) -> Option<Plan> {
        let new = drafts.iter().flat_map(|(draft, _)| {
            draft.headers.iter().map(|(header, at)| (header, &draft.operands[at.clone()]))
        });
        let same = |(inst, (header, operands)): &(&Inst, _)| {
            (inst.header(), inst.raw()) == (*header, *operands)
        };
        let prefix = old.iter().zip(new.clone()).take_while(same).count();
        let suffix =
            old[prefix..].iter().rev().zip(new.rev()).take(count - prefix).take_while(same).count();
        if count == old.len() {
            return Some(Plan { prefix, suffix, count, keys: None });
        }
        let spread = |prefix: usize, suffix: usize, widest: u64| {
            let low = old[..prefix].last().map_or(bounds.start, |inst| inst.key().0);
            let high = old.get(old.len() - suffix).map_or(bounds.end, |inst| inst.key().0);
            let step = ((high - low) / (count - prefix - suffix + 1) as u64).min(widest);
            (step > 0).then_some(Plan { prefix, suffix, count, keys: Some((low, step)) })
        };
        let widest =
            if old.is_empty() || count > old.len() + 1024 { FRESH_STEP } else { INSERT_STEP };
        spread(prefix, suffix, widest).or_else(|| spread(0, 0, FRESH_STEP))
    }

    /// `first` is the index of the draft's first instruction among all the new ones.
    fn build(&self, old: &[Inst], mut draft: Draft, first: usize, text: &str) -> Built {
        let make = |((header, operands), at): (_, usize)| {
            if at < self.prefix || at >= self.count - self.suffix {
                return old[if at < self.prefix { at } else { at + old.len() - self.count }]
                    .clone();
            }
            let key = self.keys.map_or_else(
                || old[at].key(),
                |(low, step)| Key(low + step * (at - self.prefix + 1) as u64),
            );
            Inst::new(key, header, &draft.operands[operands])
        };
        let mut code = Vec::with_capacity(draft.headers.len());
        code.extend(draft.headers.drain(..).zip(first..).map(make));
        let errors = draft.errors.into_iter().map(|(at, error)| (code[at].key(), error)).collect();
        let is_boundary = |inst: &&Inst| matches!(inst.op(), Op::Function | Op::FunctionEnd);
        let boundaries = code.iter().filter(is_boundary).cloned().collect();
        Built {
            text: text.to_owned(),
            skeleton: skeleton(&code),
            code,
            errors,
            extent: Extent::of(text),
            boundaries,
        }
    }
}

/// Calls `count` with each id that an instruction really uses.
fn real_uses(inst: &Inst, mut count: impl FnMut(Id)) {
    if subjects(inst).next().is_none() || inst.op() == Op::EntryPoint {
        inst.uses().for_each(|(_, id)| count(id));
    } else {
        let first = usize::from(!matches!(inst.op(), Op::GroupDecorate | Op::GroupMemberDecorate));
        inst.uses()
            .skip(first)
            .take(if first == 0 { 1 } else { usize::MAX })
            .for_each(|(_, id)| count(id));
    }
}

impl Document {
    /// Lowers the `cuts` of `text`, which follow on from the `old` instructions between `bounds`.
    fn build(
        &mut self,
        module: usize,
        old: &[Inst],
        bounds: Range<u64>,
        text: &str,
        cuts: &[Cut],
    ) -> Option<(Plan, Vec<Built>)> {
        let count = cuts.iter().map(|cut| cut.instructions).sum();
        let mut plan = None;
        let mut built = Vec::with_capacity(cuts.len());
        let mut first = 0;
        for batch in cuts.chunks(if old.is_empty() { BATCH } else { usize::MAX }) {
            let grammar = self.grammar();
            let data = &self.shared.modules[module];
            let texts = batch.iter().map(|cut| &text[cut.range.clone()]).collect();
            let mut drafts = map(texts, |text| (lower(text, grammar, data), text));
            let names = &mut shared(&mut self.db).modules[module].names;
            drafts.iter_mut().for_each(|(draft, _)| draft.number_unknown(names));
            plan = plan.or_else(|| Plan::new(old, &drafts, count, bounds.clone()));
            let plan = plan.as_ref()?;
            let mut numbered = |draft: &Draft| (first, first += draft.headers.len()).0;
            let drafts =
                drafts.into_iter().map(|(draft, text)| (numbered(&draft), draft, text)).collect();
            built.extend(map(drafts, |(first, draft, text)| plan.build(old, draft, first, text)));
        }
        Some((plan?, built))
    }

    /// Replaces the chunks of `window` by the `cuts` of `text`. It fails, with no visible change, if keys run out.
    pub(super) fn replace(
        &mut self,
        module: usize,
        window: Range<usize>,
        text: &str,
        mut cuts: Vec<Cut>,
    ) -> Option<()> {
        number_definitions(&mut shared(&mut self.db).modules[module].names, text, &mut cuts);
        let entries = &self.shared.entries;
        let old: Vec<Inst> = entries[window.clone()]
            .iter()
            .flat_map(|entry| entry.chunk.code(&self.db))
            .cloned()
            .collect();
        let before =
            entries[..window.start].last().and_then(|entry| entry.chunk.code(&self.db).last());
        let bounds = before.map_or(0, |inst| inst.key().0)
            ..entries.get(window.end).map_or(u64::MAX - 1, |entry| entry.first.0);
        let (plan, built) = self.build(module, &old, bounds, text, &cuts)?;

        let added = built
            .iter()
            .flat_map(|chunk| &chunk.code)
            .take(plan.count - plan.suffix)
            .skip(plan.prefix);
        self.reindex(module, &old[plan.prefix..old.len() - plan.suffix], added);

        let id = self.shared.modules[module].id;
        let old_entries = &self.db.shared.entries[window.clone()];
        let relink = !old_entries
            .iter()
            .map(|entry| &entry.boundaries)
            .eq(built.iter().map(|chunk| &chunk.boundaries));
        let spare = &mut self.spare[module].0;
        spare.extend(old_entries.iter().rev().map(|entry| entry.chunk));
        let dead = spare.len() - window.len()..spare.len().saturating_sub(built.len());
        let mut entries = Vec::with_capacity(built.len());
        for (mut built, cut) in built.into_iter().zip(cuts) {
            let first = built.code.first().map_or(Key(0), Inst::key);
            let extent = built.extent;
            let boundaries = std::mem::take(&mut built.boundaries);
            let chunk = match spare.pop() {
                Some(chunk) => fill(&mut self.db, chunk, built),
                None => Chunk::builder(
                    id,
                    built.text,
                    built.code,
                    built.skeleton,
                    built.errors,
                    [None; 2],
                    Vec::new(),
                )
                .module_durability(FIXED)
                .skeleton_durability(STEADY)
                .new(&self.db),
            };
            entries.push(Entry {
                chunk,
                module,
                start: Extent::default(),
                extent,
                first,
                outline: cut.outline,
                boundaries,
            });
        }
        for at in dead {
            fill(&mut self.db, spare[at], Built::default());
        }
        shared(&mut self.db).splice(module, window, entries);
        if relink {
            self.link(module);
        }
        Some(())
    }

    fn reindex<'a>(
        &mut self,
        module: usize,
        removed: &[Inst],
        added: impl Iterator<Item = &'a Inst>,
    ) {
        let ids = self.shared.modules[module].names.len();
        let mut index = self.shared.modules[module].index.clone();
        let mut uses = std::mem::take(&mut shared(&mut self.db).modules[module].uses);
        index.grow(&self.db, ids);
        uses.resize(ids, 0);
        removed.iter().for_each(|inst| real_uses(inst, |id| uses[id.0 as usize] -= 1));
        index.update(
            &mut self.db,
            removed,
            added.inspect(|inst| real_uses(inst, |id| uses[id.0 as usize] += 1)),
        );
        let data = &mut shared(&mut self.db).modules[module];
        (data.index, data.uses) = (index, uses);
    }
}

fn fill(db: &mut Snapshot, chunk: Chunk, built: Built) -> Chunk {
    set_if_changed!(db, chunk.text, set_text, built.text);
    set_if_changed!(db, chunk.code, set_code, built.code);
    set_if_changed!(db, chunk.skeleton, set_skeleton, built.skeleton);
    set_if_changed!(db, chunk.errors, set_errors, built.errors);
    chunk
}
