//! A document's settings, from the editor's and from `spvasm.toml`.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::Url;
use spvasm_ide::config::Configs;
use spvasm_semantics::Settings;

use super::session::Session;

/// What a document is read with.
pub struct Resolved {
    pub settings: Settings,
    /// Why its `spvasm.toml` is left out of the settings, if it is.
    pub config_error: Option<Arc<str>>,
}

pub fn resolve(configs: &Configs, session: &Session, uri: &Url) -> Resolved {
    let mut settings = Settings::default();
    let mut config_error = None;
    if let Ok(Some(env)) = session.preferences.environment() {
        settings.configured = Some((env, "the `spvasm.target` setting".to_owned()));
    }
    if let Some(path) = path_of(uri) {
        match configs.settings(&path, settings.clone()) {
            Ok(configured) => settings = configured,
            Err(error) => config_error = Some(error.to_string().into()),
        }
    }
    if let Some(env) = session.preferences.chosen_for(uri) {
        settings.configured = Some((env, "your choice for this file".to_owned()));
    }
    Resolved { settings, config_error }
}

/// The file that a document shows. A view such as `git:`, or the disassembly of a binary, has the
/// path of its file.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" {
        return uri.to_file_path().ok();
    }
    let mut path = uri.path();
    if !path.starts_with('/') {
        return None;
    }
    // The view of `a.spv` is named `a.spv.asm`, but a `[[files]]` table knows it as `a.spv`.
    if uri.scheme() == "spvasm-binary" {
        path = path.strip_suffix(".asm").unwrap_or(path);
    }
    let as_file = Url::parse(&format!("file://{path}")).ok()?;
    as_file.to_file_path().ok()
}
