//! Worker threads, and locks that outlast a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use salsa::Cancelled;
use tower_lsp::jsonrpc::{Error, Result};

/// Locks a mutex, even after a panic elsewhere: that fails one request, not all later ones.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on a worker thread. It starts at the first poll.
pub async fn background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let worker = tokio::task::spawn_blocking(|| catch_unwind(AssertUnwindSafe(work)));
    let Ok(outcome) = worker.await else { return Err(Error::request_cancelled()) };
    match outcome {
        Ok(answer) => answer,
        Err(payload) if payload.is::<Cancelled>() => Err(Error::content_modified()),
        Err(payload) => resume_unwind(payload),
    }
}
