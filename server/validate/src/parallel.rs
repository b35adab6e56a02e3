//! Runs queries on every core, but only once there has been enough work to pay for that.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use spvasm_semantics::Snapshot;

/// How long the calling thread works alone. After most edits, all is done by then. Most of that
/// work is salsa's visit to unchanged queries, which more threads only slow down by their locks.
const ALONE: Duration = Duration::from_millis(2);

/// A file with no more chunks than this is checked on one thread.
const FEW_CHUNKS: usize = 32;

/// The threads of one check.
pub(crate) struct Workers<'a> {
    db: &'a Snapshot,
    /// When the other cores join in, if they ever do.
    help_from: Option<Instant>,
}

impl<'a> Workers<'a> {
    pub fn new(db: &'a Snapshot) -> Workers<'a> {
        let chunks: usize = db.modules().map(|module| module.chunks().len()).sum();
        let help_from = if chunks > FEW_CHUNKS { Some(Instant::now() + ALONE) } else { None };
        Workers { db, help_from }
    }

    fn is_alone(&self) -> bool {
        self.help_from.is_none_or(|time| Instant::now() < time)
    }

    /// The results of `work` for each item, in order.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &Snapshot) -> U + Sync,
    ) -> Vec<U> {
        let mut results = Vec::with_capacity(items.len());
        while results.len() < items.len() && self.is_alone() {
            results.push(work(&items[results.len()], self.db));
        }
        let rest = &items[results.len()..];
        if !rest.is_empty() {
            let rest = rest.par_iter().with_min_len(rest.len() / 64);
            results.par_extend(rest.map_with(self.db.clone(), |db, item| work(item, db)));
        }
        results
    }
}
