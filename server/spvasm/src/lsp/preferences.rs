//! The editor's settings.

use serde::Deserialize;
use spvasm_grammar::Environment;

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
    /// The environment that `target` names, if it is set.
    pub fn environment(&self) -> Result<Option<Environment>, String> {
        match self.target.as_deref() {
            None | Some("") => Ok(None),
            Some(name) => name.parse().map(Some),
        }
    }
}
