//! The server's state, the way from a handler to a worker thread, and the way to the client.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use lsp_types::request::{
    InlayHintRefreshRequest, Request, SemanticTokensRefresh, WorkspaceDiagnosticRefresh,
};
use lsp_types::{MessageType, Url};
use salsa::{Cancelled, Database};
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};

use super::damaged::DamagedBinaries;
use super::errors::failure;
use super::file::{File, OpenDocument};
use super::outbox::Outbox;
use super::run::kept::KeptRuns;
use super::session::Session;
use super::threads::{background, lock};

/// What all handlers share.
pub struct State {
    /// The way to the client. Await it only after the last use of a snapshot.
    pub client: Client,
    /// An edit holds this while it waits for snapshots, so a thread that has a snapshot must never take it.
    pub documents: Mutex<HashMap<Url, OpenDocument>>,
    pub outbox: Outbox,
    pub runs: Mutex<KeptRuns>,
    pub damaged_binaries: Mutex<DamagedBinaries>,
    /// The files outside the workspace that the client has been asked to watch.
    pub watched_files: Mutex<HashSet<PathBuf>>,
    session: Mutex<Arc<Session>>,
}

/// A handle to the server. It is cheap to clone.
#[derive(Clone)]
pub struct Server {
    state: Arc<State>,
}

impl Deref for Server {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

/// Stops the queries of a request when tower-lsp drops it, as `$/cancelRequest` makes it do.
struct CancelOnDrop {
    token: salsa::CancellationToken,
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.token.cancel();
    }
}

impl Server {
    pub fn new(client: Client) -> Server {
        let state = State {
            client,
            documents: Mutex::default(),
            outbox: Outbox::default(),
            runs: Mutex::default(),
            damaged_binaries: Mutex::default(),
            watched_files: Mutex::default(),
            session: Mutex::default(),
        };
        Server { state: Arc::new(state) }
    }

    /// What the client has said so far.
    pub fn session(&self) -> Arc<Session> {
        lock(&self.session).clone()
    }

    pub fn change_session(&self, change: impl FnOnce(&mut Session)) {
        let mut session = lock(&self.session);
        change(Arc::make_mut(&mut session));
    }

    fn file(&self, uri: &Url) -> Option<File> {
        let documents = lock(&self.documents);
        let open = documents.get(uri)?;
        Some(open.file(uri, self.session()))
    }

    /// Runs `work` before the next message is read, so that no edit cancels it. It must be short.
    pub fn read_at_once<T>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(file) = self.file(uri) else { return Ok(None) };
        match Cancelled::catch(AssertUnwindSafe(|| work(&file))) {
            Ok(answer) => answer.map(Some),
            Err(_cancelled) => Err(Error::content_modified()),
        }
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
        let _guard = CancelOnDrop { token: file.cancellation_token() };
        background(move || work(&file)).await.map(Some)
    }

    /// Like [`read`](Self::read), but a document that is not open is an error.
    pub async fn read_open<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.read(uri, work).await?;
        answer.ok_or_else(|| failure(format!("{uri} is not open")))
    }

    /// Shows the user a message, without waiting for the client.
    pub fn tell(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        tokio::spawn(async move { client.show_message(kind, message).await });
    }

    /// Sends a document's diagnostics again, unless the client fetches them itself: see [`refresh`](Self::refresh).
    pub fn diagnostics_changed(&self, uri: Url) {
        if !self.session().abilities.diagnostics.are_pulled {
            self.outbox.add(uri);
        }
    }

    /// Asks the client to fetch diagnostics, hints and tokens again, since they changed without an edit.
    pub fn refresh(&self) {
        let session = self.session();
        let workspace = &session.abilities.workspace;
        if workspace.refreshes_diagnostics {
            self.ask_to_refresh::<WorkspaceDiagnosticRefresh>();
        }
        if workspace.refreshes_hints {
            self.ask_to_refresh::<InlayHintRefreshRequest>();
        }
        if workspace.refreshes_tokens {
            self.ask_to_refresh::<SemanticTokensRefresh>();
        }
    }

    fn ask_to_refresh<R: Request<Params = (), Result = ()> + 'static>(&self) {
        let client = self.client.clone();
        tokio::spawn(async move { client.send_request::<R>(()).await });
    }
}
