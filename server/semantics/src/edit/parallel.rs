//! Work on every core.

use rayon::prelude::*;

/// So few items are done in less time than it takes to wake a thread.
const FEW: usize = 4;

/// Maps in parallel where there is enough work.
pub(super) fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    if items.len() > FEW {
        items.into_par_iter().map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}
