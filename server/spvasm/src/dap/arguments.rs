//! The arguments of `launch`, and the settings that other requests share with them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use spvasm_debugger::{Invocation, StopFor, View};
use spvasm_run::DEFAULT_TIMEOUT;
use spvasm_script::data::Files;

/// The MiB that checkpoints may take, unless the user gives another limit.
const DEFAULT_CHECKPOINT_MEMORY: usize = 256;

/// docs/debugger.md describes each.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: String,
    pub text: Option<String>,
    pub document: Option<String>,
    pub line: Option<u32>,
    pub region: Option<usize>,
    pub entry: Option<String>,
    pub invocation: Option<Value>,
    pub stop_for: Option<String>,
    pub stop_on_entry: Option<bool>,
    pub view: Option<String>,
    pub who: Option<Value>,
    pub inputs: Option<Vec<String>>,
    pub workspace: Option<Vec<PathBuf>>,
    pub default_target: Option<String>,
    pub target_env: Option<String>,
    checkpoint_memory: Option<usize>,
    timeout: Option<f64>,
    pub no_debug: Option<bool>,
}

impl Launch {
    /// Where the `@FILE` values of the module at a path are read.
    pub fn files(&self, path: &Path) -> Files {
        let roots = self.workspace.clone().filter(|folders| !folders.is_empty());
        Files { base: path.parent().unwrap_or(path).into(), roots }
    }

    pub fn timeout(&self) -> Duration {
        let seconds = self.timeout.filter(|&seconds| seconds > 0.0).unwrap_or(DEFAULT_TIMEOUT);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoint_memory.unwrap_or(DEFAULT_CHECKPOINT_MEMORY).saturating_mul(1 << 20)
    }
}

/// An invocation from a list of numbers, a number, or a text such as `3,1`.
pub fn invocation(given: &Value) -> Result<Invocation> {
    let text = given.as_str().map_or_else(|| given.to_string(), str::to_owned);
    let is_separator = |character: char| ",[]()".contains(character) || character.is_whitespace();
    let numbers: Vec<&str> = text.split(is_separator).filter(|part| !part.is_empty()).collect();
    let wrong = || format!("expected an invocation such as `3,1,0`, not `{text}`");
    if !(1..=3).contains(&numbers.len()) {
        bail!(wrong());
    }
    let mut invocation = [0; 3];
    for (coordinate, number) in invocation.iter_mut().zip(numbers) {
        *coordinate = number.parse().ok().with_context(wrong)?;
    }
    Ok(invocation)
}

pub fn view(name: &str) -> Result<View> {
    match name {
        "assembly" => Ok(View::Assembly),
        "source" => Ok(View::Source),
        _ => bail!("the view is `source` or `assembly`, not `{name}`"),
    }
}

pub fn view_name(view: View) -> &'static str {
    match view {
        View::Assembly => "assembly",
        View::Source => "source",
    }
}

pub fn stop_for(name: &str) -> Result<StopFor> {
    match name {
        "focus" => Ok(StopFor::Focus),
        "any" => Ok(StopFor::Any),
        _ => bail!("breakpoints stop for `focus` or for `any`, not for `{name}`"),
    }
}

pub fn stop_for_name(stop_for: StopFor) -> &'static str {
    match stop_for {
        StopFor::Focus => "focus",
        StopFor::Any => "any",
    }
}
