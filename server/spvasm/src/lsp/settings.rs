//! The editor's settings and `spvasm.toml`, and what follows when they change.

use std::sync::Arc;

use lsp_types::request::{
    InlayHintRefreshRequest, Request, SemanticTokensRefresh, WorkspaceDiagnosticRefresh,
};
use lsp_types::{MessageType, Registration, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_grammar::Environment;
use spvasm_ide::config::{self, Configs};
use spvasm_semantics::Settings;

use super::Server;
use super::server::Session;

/// The editor's section `spvasm`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    /// The environment of a file for which nothing else names one.
    pub target: Option<String>,
    /// Which hints are shown.
    pub inlay_hints: HintSwitches,
    /// How modules run.
    pub run: RunPreferences,
}

/// `spvasm.inlayHints`. A switch that is absent is on.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HintSwitches {
    /// Access chains as paths.
    pub access_chains: Option<bool>,
    /// The constants behind numeric ids.
    pub constants: Option<bool>,
    /// The names of bare literals.
    pub operand_names: Option<bool>,
    /// The values of the last trace.
    pub trace: Option<bool>,
}

/// `spvasm.run`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct RunPreferences {
    /// The device's name or index.
    pub device: Option<String>,
    /// The time limit in seconds.
    pub timeout: Option<f64>,
}

impl Preferences {
    fn environment(&self) -> Result<Option<Environment>, String> {
        self.target.as_deref().filter(|name| !name.is_empty()).map(str::parse).transpose()
    }
}

/// A document's settings, and why its `spvasm.toml` is left out of them, if it is.
pub(super) fn resolve(
    configs: &Configs,
    session: &Session,
    uri: &Url,
) -> (Settings, Option<Arc<str>>) {
    let configured = session.preferences.environment().ok().flatten();
    let configured = configured.map(|env| (env, "the `spvasm.target` setting".to_owned()));
    let defaults = Settings { configured, ..Settings::default() };
    // A view such as `git:` or the disassembly of a binary has the path of its file.
    let as_file =
        Url::parse(&format!("file://{}", uri.path())).ok().filter(|_| uri.path().starts_with('/'));
    let path = if uri.scheme() == "file" { Some(uri) } else { as_file.as_ref() }
        .and_then(|uri| uri.to_file_path().ok());
    match path.map(|path| configs.settings(&path, defaults.clone())) {
        Some(Ok(settings)) => (settings, None),
        Some(Err(error)) => (defaults, Some(error.to_string().into())),
        None => (defaults, None),
    }
}

impl Server {
    /// Takes the section `spvasm`, alone or within all the settings. Settings that cannot be read change nothing.
    pub(super) fn set_preferences(&self, settings: &Value) {
        let section = settings.get("spvasm").unwrap_or(settings);
        if section.as_object().is_none_or(|section| section.is_empty()) {
            return;
        }
        let complain = |why: String| {
            self.tell(MessageType::WARNING, format!("A setting of spvasm is ignored: {why}"))
        };
        match Preferences::deserialize(section) {
            Ok(preferences) => {
                preferences.environment().err().map(complain);
                self.change_session(|session| session.preferences = preferences);
            }
            Err(why) => complain(why.to_string()),
        }
    }

    /// Asks the client to tell us when a configuration or a grammar file changes.
    pub(super) async fn watch_configuration(&self) {
        let watched = self
            .session()
            .capabilities
            .workspace
            .as_ref()
            .and_then(|can| can.did_change_watched_files);
        if watched.is_some_and(|can| can.dynamic_registration == Some(true)) {
            let watchers = [config::FILE_NAME, "*.json"]
                .map(|name| json!({"globPattern": format!("**/{name}")}));
            let id = "configuration".into();
            let method = "workspace/didChangeWatchedFiles".into();
            let registration =
                Registration { id, method, register_options: Some(json!({"watchers": watchers})) };
            _ = self.client.register_capability(vec![registration]).await;
        }
    }

    /// Asks the client to fetch diagnostics, hints and tokens again, since they changed without an edit.
    pub fn refresh(&self) {
        let session = self.session();
        let Some(can) = &session.capabilities.workspace else { return };
        self.prompt::<WorkspaceDiagnosticRefresh>(
            can.diagnostic.as_ref().and_then(|can| can.refresh_support),
        );
        self.prompt::<InlayHintRefreshRequest>(
            can.inlay_hint.as_ref().and_then(|can| can.refresh_support),
        );
        self.prompt::<SemanticTokensRefresh>(
            can.semantic_tokens.as_ref().and_then(|can| can.refresh_support),
        );
    }

    fn prompt<R: Request<Params = (), Result = ()> + 'static>(&self, is_supported: Option<bool>) {
        if is_supported == Some(true) {
            let client = self.client.clone();
            tokio::spawn(async move { client.send_request::<R>(()).await });
        }
    }
}
