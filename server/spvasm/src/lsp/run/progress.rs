//! `$/progress` for a run. A task of its own sends it, so that it ends however the request does.

use std::sync::atomic::{AtomicU32, Ordering};

use lsp_types::notification::Progress as ProgressNotification;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport,
};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tower_lsp::Client;

use crate::lsp::server::Server;

pub struct Progress {
    stages: Stages,
    /// The task, if its token is the request's own. Such a token is valid only until the answer.
    task_to_await: Option<JoinHandle<()>>,
}

/// A way to say from any thread which stage has begun. The progress ends when all are dropped.
#[derive(Clone)]
pub struct Stages {
    sender: UnboundedSender<String>,
}

impl Stages {
    pub fn begin(&self, stage: &str) {
        // Nothing receives it if the client shows no progress.
        _ = self.sender.send(stage.into());
    }
}

impl Progress {
    /// Without a token, it asks a client that can make one.
    pub fn begin(server: &Server, token: Option<ProgressToken>) -> Progress {
        let client = server.client.clone();
        let (sender, receiver) = unbounded_channel();
        let mut task_to_await = None;
        if let Some(token) = token {
            task_to_await = Some(tokio::spawn(report(client, token, receiver)));
        } else if server.session().abilities.creates_progress {
            tokio::spawn(create_and_report(client, receiver));
        }
        Progress { stages: Stages { sender }, task_to_await }
    }

    pub fn stages(&self) -> Stages {
        self.stages.clone()
    }

    pub async fn end(self) {
        drop(self.stages);
        if let Some(task) = self.task_to_await {
            _ = task.await;
        }
    }
}

async fn create_and_report(client: Client, stages: UnboundedReceiver<String>) {
    static TOKEN_COUNT: AtomicU32 = AtomicU32::new(0);
    let number = TOKEN_COUNT.fetch_add(1, Ordering::Relaxed);
    let token = ProgressToken::String(format!("spvasm/{number}"));
    let params = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<WorkDoneProgressCreate>(params).await.is_ok() {
        report(client, token, stages).await;
    }
}

async fn report(client: Client, token: ProgressToken, mut stages: UnboundedReceiver<String>) {
    let send = |progress| {
        let value = ProgressParamsValue::WorkDone(progress);
        let params = ProgressParams { token: token.clone(), value };
        client.send_notification::<ProgressNotification>(params)
    };
    let begin = WorkDoneProgressBegin {
        title: "Running".into(),
        message: Some("checking and reading the inputs".into()),
        ..Default::default()
    };
    send(WorkDoneProgress::Begin(begin)).await;
    while let Some(stage) = stages.recv().await {
        let report = WorkDoneProgressReport { message: Some(stage), ..Default::default() };
        send(WorkDoneProgress::Report(report)).await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
