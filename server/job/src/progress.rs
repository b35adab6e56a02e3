//! How far a run has got.

use std::sync::{Arc, Mutex, PoisonError};

/// The share of a run that is done. Its clones share it, so one thread can watch another's run.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Mutex<Option<f64>>>);

impl Progress {
    /// From 0 to 1. A device does not tell.
    pub fn get(&self) -> Option<f64> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says what share is done.
    pub fn set(&self, share: f64) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(share);
    }
}
