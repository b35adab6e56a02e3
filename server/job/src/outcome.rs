//! What a job computed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// What a job computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The name of the device.
    pub device: String,
    /// Each resource's bytes after the last dispatch.
    #[serde(skip)]
    pub contents: Vec<Vec<u8>>,
    /// Each resource's device address, or 0 if nothing points to it.
    pub addresses: Vec<u64>,
    /// The time of each round, in milliseconds. It is empty if the device has no timestamps.
    pub times: Vec<f64>,
    /// The lines that the loader, layers and driver printed.
    pub messages: Vec<String>,
    /// The messages that the module printed, without a final line break.
    pub printed: Vec<String>,
    /// What the traced invocation did, if the job names one.
    #[serde(skip)]
    pub recording: Option<Recording>,
    /// What the user should know about the run, one sentence each.
    pub notes: Vec<String>,
}

/// What one invocation did. Results and blocks are named by their ids as written, with the `%`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// Whether the end of the run is missing.
    pub cut: bool,
    /// For each result, the bits of its scalars in the order of declaration, for one execution
    /// after another. An undefined scalar is `None`.
    pub values: BTreeMap<String, Vec<Option<u64>>>,
    /// How often each block was entered.
    pub entered: BTreeMap<String, usize>,
    /// The branches that were taken, each from one block to another.
    pub branches: BTreeSet<(String, String)>,
}
