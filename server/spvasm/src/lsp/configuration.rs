//! Following changes of the editor's settings, of `spvasm.toml` and of grammar files.

use std::path::Path;

use lsp_types::notification::Notification;
use lsp_types::{ConfigurationItem, MessageType, Registration, Url};
use serde_json::{Value, json};
use spvasm_ide::config::{self, Configs};

use super::preferences::{self, Preferences};
use super::server::Server;
use super::settings::{self, Resolved};
use super::threads::lock;

/// Says that some open document has other settings now, and so perhaps another target.
enum DidReconfigure {}

impl Notification for DidReconfigure {
    type Params = Value;
    const METHOD: &'static str = "spvasm/didReconfigure";
}

impl Server {
    /// Answers `workspace/didChangeConfiguration`. A client that sends no settings is asked for
    /// them.
    pub async fn change_configuration(&self, mut settings: Value) {
        if settings.is_null() && self.session().abilities.workspace.answers_configuration {
            let section = Some(preferences::SECTION.into());
            let item = ConfigurationItem { scope_uri: None, section };
            let answers = self.client.configuration(vec![item]).await.unwrap_or_default();
            settings = answers.into_iter().next().unwrap_or_default();
        }
        self.set_preferences(&settings);
        self.reconfigure();
        self.refresh();
    }

    /// Takes our section of the settings. If there is none, or it cannot be read, nothing changes.
    pub fn set_preferences(&self, settings: &Value) {
        let Some(section) = preferences::section(settings) else { return };
        let preferences = match Preferences::read(section) {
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

    /// Reads every `spvasm.toml` again, and has the client refresh what that changed.
    pub fn reread_configuration_files(&self) {
        if self.reconfigure() {
            self.refresh();
        }
    }

    /// Gives each document its settings anew. It tells whether any changed.
    fn reconfigure(&self) -> bool {
        let configs = Configs::default();
        let session = self.session();
        let mut has_changed = false;
        for (uri, open) in lock(&self.documents).iter_mut() {
            let Resolved { settings, config_error } = settings::resolve(&configs, &session, uri);
            if settings == *open.document.settings() && config_error == open.config_error {
                continue;
            }
            open.document.cancel();
            open.document.set_settings(settings);
            open.config_error = config_error;
            has_changed = true;
            self.diagnostics_changed(uri.clone());
        }
        for (uri, open) in lock(&self.hosts).iter_mut() {
            if open.configure(&configs, &session, uri) {
                has_changed = true;
                self.diagnostics_changed(uri.clone());
            }
        }
        self.watch_outside_workspace(&configs);
        if has_changed && session.abilities.follows_reconfiguration {
            let client = self.client.clone();
            tokio::spawn(
                async move { client.send_notification::<DidReconfigure>(json!({})).await },
            );
        }
        has_changed
    }

    /// Asks the client to tell us when a configuration or a grammar file of the workspace changes.
    pub fn watch_workspace(&self) {
        let patterns = [config::FILE_NAME, "*.json"].map(|name| json!(format!("**/{name}")));
        self.watch("configuration".into(), patterns.into());
    }

    /// Asks the same for the files outside the workspace on which `configs` has depended so far.
    pub fn watch_outside_workspace(&self, configs: &Configs) {
        let session = self.session();
        let takes_relative = session.abilities.workspace.watches_relative_patterns;
        let mut watched = lock(&self.watched_files);
        let mut patterns = Vec::new();
        for path in configs.dependencies() {
            let is_in_workspace = session.roots.iter().any(|root| path.starts_with(root));
            if is_in_workspace || watched.contains(&path) {
                continue;
            }
            patterns.extend(pattern_of(&path, takes_relative));
            watched.insert(path);
        }
        if !patterns.is_empty() {
            self.watch(format!("configuration/{}", watched.len()), patterns);
        }
    }

    fn watch(&self, id: String, patterns: Vec<Value>) {
        if !self.session().abilities.workspace.watches_files {
            return;
        }
        let watchers: Vec<Value> =
            patterns.into_iter().map(|pattern| json!({"globPattern": pattern})).collect();
        let registration = Registration {
            id,
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(json!({"watchers": watchers})),
        };
        let client = self.client.clone();
        tokio::spawn(async move { client.register_capability(vec![registration]).await });
    }
}

/// The glob pattern of one file. Only a relative one makes VS Code watch a new folder.
fn pattern_of(path: &Path, takes_relative: bool) -> Option<Value> {
    if !takes_relative {
        return Some(json!(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")));
    }
    let folder = Url::from_file_path(path.parent()?).ok()?;
    Some(json!({"baseUri": folder, "pattern": path.file_name()?.to_str()?}))
}
