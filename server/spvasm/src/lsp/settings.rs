//! A document's settings, from the editor's and from `spvasm.toml`.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{MessageType, Registration, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_ide::config::{self, Configs};
use spvasm_semantics::Settings;

use super::preferences::Preferences;
use super::server::Server;
use super::session::Session;

/// What a document is read with.
pub struct Resolved {
    pub settings: Settings,
    /// Why its `spvasm.toml` is left out of the settings, if it is.
    pub config_error: Option<Arc<str>>,
}

pub fn resolve(configs: &Configs, session: &Session, uri: &Url) -> Resolved {
    let mut defaults = Settings::default();
    if let Ok(Some(env)) = session.preferences.environment() {
        defaults.configured = Some((env, "the `spvasm.target` setting".to_owned()));
    }
    let Some(path) = path_of(uri) else {
        return Resolved { settings: defaults, config_error: None };
    };
    match configs.settings(&path, defaults.clone()) {
        Ok(settings) => Resolved { settings, config_error: None },
        Err(error) => Resolved { settings: defaults, config_error: Some(error.to_string().into()) },
    }
}

/// The file that a document shows. A view such as `git:`, or the disassembly of a binary, has the
/// path of its file.
fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" {
        return uri.to_file_path().ok();
    }
    if !uri.path().starts_with('/') {
        return None;
    }
    let as_file = Url::parse(&format!("file://{}", uri.path())).ok()?;
    as_file.to_file_path().ok()
}

impl Server {
    /// Takes the section `spvasm`, alone or within all the settings. Settings that cannot be read change nothing.
    pub fn set_preferences(&self, settings: &Value) {
        let section = settings.get("spvasm").unwrap_or(settings);
        if section.as_object().is_none_or(|section| section.is_empty()) {
            return;
        }
        let preferences = match Preferences::deserialize(section) {
            Ok(preferences) => preferences,
            Err(why) => return self.warn_of_setting(&why.to_string()),
        };
        if let Err(why) = preferences.environment() {
            self.warn_of_setting(&why);
        }
        self.change_session(|session| session.preferences = preferences);
    }

    fn warn_of_setting(&self, why: &str) {
        self.tell(MessageType::WARNING, format!("A setting of spvasm is ignored: {why}"));
    }

    /// Asks the client to tell us when a configuration or a grammar file changes.
    pub async fn watch_configuration(&self) {
        let session = self.session();
        let Some(workspace) = &session.capabilities.workspace else { return };
        let Some(watching) = workspace.did_change_watched_files else { return };
        if watching.dynamic_registration != Some(true) {
            return;
        }
        let watchers =
            [config::FILE_NAME, "*.json"].map(|name| json!({"globPattern": format!("**/{name}")}));
        let registration = Registration {
            id: "configuration".into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(json!({"watchers": watchers})),
        };
        _ = self.client.register_capability(vec![registration]).await;
    }
}
