//! The documents whose diagnostics the client has not been sent.

use std::collections::BTreeSet;
use std::sync::Mutex;

use lsp_types::Url;
use tokio::sync::Notify;

use super::threads::lock;

#[derive(Default)]
pub struct Outbox {
    waiting: Mutex<BTreeSet<Url>>,
    signal: Notify,
}

impl Outbox {
    pub fn add(&self, uri: Url) {
        lock(&self.waiting).insert(uri);
        self.signal.notify_one();
    }

    /// Waits until a document is added, and takes all that there are.
    pub async fn take(&self) -> BTreeSet<Url> {
        self.signal.notified().await;
        std::mem::take(&mut *lock(&self.waiting))
    }
}
