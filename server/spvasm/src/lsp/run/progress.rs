//! `$/progress` for a run. A task of its own sends it, so that it ends however the request does.

use std::sync::atomic::{AtomicU32, Ordering};

use lsp_types::notification::Progress as Notification;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    NumberOrString, ProgressParams, ProgressParamsValue, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressReport,
};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::lsp::Server;

pub struct Progress {
    stages: mpsc::UnboundedSender<&'static str>,
    /// The task, if the token is the request's own and so dies with the answer.
    to_await: Option<JoinHandle<()>>,
}

impl Progress {
    /// Without a token, it asks a client that can make one.
    pub fn begin(server: &Server, given: Option<NumberOrString>) -> Progress {
        static TOKENS: AtomicU32 = AtomicU32::new(0);
        let can_create =
            server.session().capabilities.window.as_ref().and_then(|can| can.work_done_progress)
                == Some(true);
        let client = server.client.clone();
        let is_given = given.is_some();
        let (stages, mut later) = mpsc::unbounded_channel::<&str>();
        let task = tokio::spawn(async move {
            let token = given.unwrap_or_else(|| {
                NumberOrString::String(format!("spvasm/{}", TOKENS.fetch_add(1, Ordering::Relaxed)))
            });
            let create = || {
                client.send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams {
                    token: token.clone(),
                })
            };
            if !(is_given || can_create && create().await.is_ok()) {
                return;
            }
            let send = |value| {
                client.send_notification::<Notification>(ProgressParams {
                    token: token.clone(),
                    value: ProgressParamsValue::WorkDone(value),
                })
            };
            let message = Some("checking and reading the inputs".into());
            send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
                title: "Running".into(),
                message,
                ..Default::default()
            }))
            .await;
            while let Some(stage) = later.recv().await {
                send(WorkDoneProgress::Report(WorkDoneProgressReport {
                    message: Some(stage.into()),
                    ..Default::default()
                }))
                .await;
            }
            send(WorkDoneProgress::End(Default::default())).await;
        });
        Progress { stages, to_await: is_given.then_some(task) }
    }

    /// A way to say from any thread which stage has begun.
    pub fn reporter(&self) -> impl Fn(&'static str) + use<> {
        let stages = self.stages.clone();
        move |stage| _ = stages.send(stage)
    }

    pub async fn end(self) {
        drop(self.stages);
        if let Some(task) = self.to_await {
            _ = task.await;
        }
    }
}
