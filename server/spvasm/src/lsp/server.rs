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
use super::hosts::aim::{Aim, Aimed};
use super::hosts::answers::Answer;
use super::hosts::open::OpenHost;
use super::outbox::Outbox;
use super::run::kept::KeptRuns;
use super::session::Session;
use super::threads::{background, lock};

/// What all handlers share.
pub struct State {
    /// The way to the client. Await it only after the last use of a snapshot.
    pub client: Client,
    /// An edit holds this while it waits for snapshots, so a thread that has a snapshot must never
    /// take it.
    pub documents: Mutex<HashMap<Url, OpenDocument>>,
    /// The open files that hold assembly inside another language.
    pub hosts: Mutex<HashMap<Url, OpenHost>>,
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

/// Answers a request about a document, or about each region that it is aimed at.
pub type Handler<P, A> = fn(&File, P) -> Result<Option<A>>;

fn answer_in_host<P: Aimed, A: Answer>(
    host: &OpenHost,
    uri: &Url,
    session: &Arc<Session>,
    params: &P,
    handler: Handler<P, A>,
) -> Result<Option<A>> {
    let answers = host.read_each(params.aim(), uri, session, |file| {
        let mut answer = handler(file, params.clone())?;
        if let (Some(answer), Some(view)) = (&mut answer, &file.view) {
            answer.adapt(file, view);
        }
        Ok(answer)
    })?;
    let answers: Vec<A> = answers.into_iter().flatten().collect();
    Ok(if answers.is_empty() { None } else { A::join(answers) })
}

impl Server {
    pub fn new(client: Client) -> Server {
        let state = State {
            client,
            documents: Mutex::default(),
            hosts: Mutex::default(),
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

    /// The state of an open host file.
    pub fn host(&self, uri: &Url) -> Option<OpenHost> {
        lock(&self.hosts).get(uri).cloned()
    }

    /// Answers a request on a worker thread, or with `None` if its document is not open.
    pub async fn answer<P: Aimed, A: Answer>(
        &self,
        uri: Url,
        params: P,
        handler: Handler<P, A>,
    ) -> Result<Option<A>> {
        let Some(host) = self.host(&uri) else {
            return Ok(self.read(&uri, move |file| handler(file, params)).await?.flatten());
        };
        let session = self.session();
        background(move || answer_in_host(&host, &uri, &session, &params, handler)).await
    }

    /// Answers a request before the next message is read, so that no edit cancels it. The handler
    /// must be quick.
    pub fn answer_at_once<P: Aimed, A: Answer>(
        &self,
        uri: &Url,
        params: P,
        handler: Handler<P, A>,
    ) -> Result<Option<A>> {
        let answer = || match (self.host(uri), self.file(uri)) {
            (Some(host), _) => answer_in_host(&host, uri, &self.session(), &params, handler),
            (None, Some(file)) => handler(&file, params),
            (None, None) => Ok(None),
        };
        Cancelled::catch(AssertUnwindSafe(answer))
            .unwrap_or_else(|_| Err(Error::content_modified()))
    }

    /// Runs `work` on a worker thread, on the document as it is now, or answers `None` if that is
    /// not open.
    ///
    /// The next edit cancels `work` at its next query, and waits for it. So take what a long job
    /// needs, and do the job with [`background`].
    pub async fn read<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.read_at(uri, Aim::Module, work).await
    }

    /// Like [`read`](Self::read). In a host file it reads the first region that `aim` gives, or
    /// else answers `None`.
    pub async fn read_at<T: Send + 'static>(
        &self,
        uri: &Url,
        aim: Aim,
        work: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        if let Some(host) = self.host(uri) {
            let uri = uri.clone();
            let session = self.session();
            return background(move || host.read_first(aim, &uri, &session, work)).await;
        }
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
        self.read(uri, work).await?.ok_or_else(|| self.nothing_in(uri))
    }

    /// The error of a command that found no module in a document.
    pub fn nothing_in(&self, uri: &Url) -> Error {
        match self.host(uri) {
            Some(_) => failure(format!("{uri} has no whole module there")),
            None => failure(format!("{uri} is not open")),
        }
    }

    /// Shows the user a message, without waiting for the client.
    pub fn tell(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        tokio::spawn(async move { client.show_message(kind, message).await });
    }

    /// Sends a document's diagnostics again, unless the client fetches them itself: see
    /// [`refresh`](Self::refresh).
    pub fn diagnostics_changed(&self, uri: Url) {
        if !self.session().abilities.diagnostics.are_pulled {
            self.outbox.add(uri);
        }
    }

    /// Asks the client to fetch diagnostics, hints and tokens again, since they changed without an
    /// edit.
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
