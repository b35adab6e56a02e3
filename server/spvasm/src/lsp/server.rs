//! The server's state, and the way from a handler to a worker thread.

use std::any::Any;
use std::collections::HashMap;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_types::{ClientCapabilities, TextDocumentClientCapabilities, Url};
use salsa::{Cancelled, Database};
use spvasm_semantics::Encoding;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::File;
use super::diagnostics::Outbox;
use super::documents::Open;
use super::settings::Preferences;

/// What the client said of itself and of the user's wishes.
#[derive(Clone)]
pub struct Session {
    /// What the client can do.
    pub capabilities: ClientCapabilities,
    /// The unit of columns.
    pub encoding: Encoding,
    /// The folders of the workspace.
    pub roots: Vec<PathBuf>,
    /// The editor's settings.
    pub preferences: Preferences,
}

impl Session {
    /// What the client can do with a document.
    pub fn document_abilities(&self) -> Option<&TextDocumentClientCapabilities> {
        self.capabilities.text_document.as_ref()
    }
}

/// What all handlers share.
pub struct State {
    /// The way to the client. Await it only after the last use of a snapshot.
    pub client: Client,
    /// An edit holds this while it waits for snapshots, so a thread that has a snapshot must never take it.
    pub(super) documents: Mutex<HashMap<Url, Open>>,
    pub(super) outbox: Outbox,
    pub(super) runs: Mutex<super::run::results::Runs>,
    session: Mutex<Arc<Session>>,
}

/// A handle to the server. It is cheap to clone.
#[derive(Clone)]
pub struct Server(Arc<State>);

impl Deref for Server {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

/// Locks a mutex, even after a panic elsewhere: that fails one request, not all later ones.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The error of a request that is well formed but cannot be done. Editors show its message.
pub fn failure(message: impl ToString) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: message.to_string().into(), data: None }
}

/// The error of a request whose handler panicked.
pub(super) fn panicked(payload: &(dyn Any + Send)) -> Error {
    let why = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied());
    Error {
        message: format!("a bug in spvasm: {}", why.unwrap_or("a panic")).into(),
        ..Error::internal_error()
    }
}

/// Stops the queries of a request when tower-lsp drops it, as `$/cancelRequest` makes it do.
struct CancelOnDrop(salsa::CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `work` on a worker thread. It starts at the first poll.
pub async fn background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    match tokio::task::spawn_blocking(|| catch_unwind(AssertUnwindSafe(work))).await {
        Ok(Ok(answer)) => answer,
        Ok(Err(payload)) if payload.is::<Cancelled>() => Err(Error::content_modified()),
        Ok(Err(payload)) => resume_unwind(payload),
        Err(_) => Err(Error::request_cancelled()),
    }
}

impl Server {
    pub(super) fn new(client: Client) -> Server {
        let (capabilities, preferences) = Default::default();
        let session =
            Session { capabilities, encoding: Encoding::Utf16, roots: Vec::new(), preferences };
        let (documents, outbox, runs) = Default::default();
        Server(Arc::new(State {
            client,
            documents,
            outbox,
            runs,
            session: Mutex::new(Arc::new(session)),
        }))
    }

    /// What the client has said so far.
    pub fn session(&self) -> Arc<Session> {
        lock(&self.session).clone()
    }

    pub(super) fn change_session(&self, change: impl FnOnce(&mut Session)) {
        change(Arc::make_mut(&mut lock(&self.session)));
    }

    fn file(&self, uri: &Url) -> Option<File> {
        lock(&self.documents).get(uri).map(|open| open.file(uri, self.session()))
    }

    /// Runs `work` before the next message is read, so that no edit cancels it. It must be short.
    pub(super) fn read_at_once<T>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T>,
    ) -> Result<Option<T>> {
        let read = || self.file(uri).map(|file| work(&file)).transpose();
        Cancelled::catch(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::content_modified()))
    }

    /// Runs `work` on a worker thread, on the document as it is now, or answers `None` if that is not open.
    ///
    /// The next edit cancels `work` at its next query, and waits for it. So take what a long job needs, and do the job
    /// with [`background`].
    pub async fn read<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(file) = self.file(uri) else { return Ok(None) };
        let _guard = CancelOnDrop(file.cancellation_token());
        background(move || work(&file)).await.map(Some)
    }

    /// Like [`read`](Self::read), but a document that is not open is an error.
    pub async fn read_open<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read(uri, work).await?.ok_or_else(|| failure(format!("{uri} is not open")))
    }
}
