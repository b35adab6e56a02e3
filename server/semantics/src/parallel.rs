//! Work on every core.

use rayon::prelude::*;

/// So few items are done in less time than it takes to wake a thread.
const FEW: usize = 4;
const FEW_INSTRUCTIONS: usize = 4096;

/// Maps in parallel where there is enough work.
pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    if items.len() > FEW {
        items.into_par_iter().map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}

/// Does two jobs about so many instructions, side by side where there are enough.
pub(crate) fn join<T: Send, U: Send>(
    instructions: usize,
    one: impl FnOnce() -> T + Send,
    other: impl FnOnce() -> U + Send,
) -> (T, U) {
    if instructions > FEW_INSTRUCTIONS { rayon::join(one, other) } else { (one(), other()) }
}
