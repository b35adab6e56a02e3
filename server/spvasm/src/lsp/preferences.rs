//! The editor's settings.

use std::collections::HashMap;

use lsp_types::{NumberOrString, Url};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use spvasm_grammar::Environment;

/// The name of our section among the editor's settings.
pub const SECTION: &str = "spvasm";

/// The keys of [`Preferences`].
const KEYS: &[&str] = &["target", "targets", "inlayHints", "run"];

/// The editor's section `spvasm`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    /// The environment of a file for which nothing else names one.
    pub target: Option<String>,
    /// The environments that the user chose for documents that cannot hold a `;! target` comment.
    pub targets: HashMap<Url, String>,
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
    #[serde(deserialize_with = "name_or_index")]
    pub device: Option<String>,
    /// The time limit in seconds.
    pub timeout: Option<f64>,
}

fn name_or_index<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(match Option::deserialize(json)? {
        Some(NumberOrString::Number(index)) => Some(index.to_string()),
        Some(NumberOrString::String(name)) => Some(name),
        None => None,
    })
}

/// Our section, which a client sends alone or among all its settings. Anything else, such as
/// another server's section, says nothing of ours.
pub fn section(settings: &Value) -> Option<&Value> {
    let section = settings.get(SECTION).unwrap_or(settings);
    let has_our_keys = KEYS.iter().any(|key| section.get(key).is_some());
    if has_our_keys { Some(section) } else { None }
}

impl Preferences {
    /// Reads a [`section`]. A setting that is `null` has its default.
    pub fn read(section: &Value) -> serde_json::Result<Preferences> {
        let mut section = section.clone();
        if let Some(fields) = section.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        serde_json::from_value(section)
    }

    /// The environment that `target` names, if it is set.
    pub fn environment(&self) -> Result<Option<Environment>, String> {
        match self.target.as_deref() {
            None | Some("") => Ok(None),
            Some(name) => name.parse().map(Some),
        }
    }

    /// The environment that the user chose for one document.
    pub fn chosen_for(&self, uri: &Url) -> Option<Environment> {
        self.targets.get(uri)?.parse().ok()
    }
}
