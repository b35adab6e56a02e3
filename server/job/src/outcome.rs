//! What a job computed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::Error;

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
    /// The milliseconds that compiling the module took, if the backend knows them.
    pub compile_time: Option<f64>,
    /// Why the dispatches did not end, if they did not. Only the recording and the printed messages
    /// then mean anything.
    pub stopped: Option<Error>,
    /// The lines that the loader, layers and driver printed.
    pub messages: Vec<String>,
    /// The messages that the module printed, without a final line break.
    pub printed: Vec<String>,
    /// What the traced invocation did, if the job names one.
    #[serde(skip)]
    pub recording: Option<Recording>,
    /// What the user should know about the run, one sentence each.
    pub notes: Vec<String>,
    /// What the module did wrong, in the order in which each first happened. A backend that does
    /// not look for faults has no list.
    #[serde(skip)]
    pub faults: Option<Vec<Fault>>,
}

/// What an instruction did wrong while it ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Its diagnostic code, such as `data-race`.
    pub code: &'static str,
    /// Whether it breaks a rule without changing any result. That does not fail the run.
    pub is_warning: bool,
    /// The instruction, in bytes of the module's file.
    pub span: Range<usize>,
    /// What happened the first time, in the author's names.
    pub message: String,
    /// The other instructions that take part.
    pub related: Vec<Related>,
    /// Advice, in a sentence.
    pub help: Option<String>,
    /// The invocation, pixel or vertex in which it first happened.
    pub invocation: [u32; 3],
    /// How often it happened, in all invocations.
    pub count: u64,
}

/// Another instruction that takes part in a fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    /// The instruction, in bytes of the module's file.
    pub span: Range<usize>,
    /// What it does there.
    pub message: String,
}

/// The end of the note on a trace that was cut for its length.
pub const ASK_FOR_A_TURN: &str = "ask for one turn (`--turn N`) to read any later one";

/// What one invocation did. Results and blocks are named by their ids as written, with the `%`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// Whether the end of the run is missing.
    pub cut: bool,
    /// For each result, the bits of its scalars in the order of declaration, for one execution
    /// after another. An undefined scalar is `None`.
    pub values: BTreeMap<String, Vec<Option<u64>>>,
    /// How often each result was computed, if [only one turn](crate::Job::turn) is kept.
    pub times: BTreeMap<String, usize>,
    /// How often each block was entered.
    pub entered: BTreeMap<String, usize>,
    /// The branches that were taken, each from one block to another.
    pub branches: BTreeSet<(String, String)>,
}
