//! What a run takes from outside the file.

use spvasm_script::Statement;
use spvasm_script::data::Files;

/// The seconds that a run may take, unless the user gives another limit.
pub const DEFAULT_TIMEOUT: f64 = 30.0;

/// What a run takes from outside the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The entry point to run once, instead of the file's `entry` and `dispatch` statements.
    pub entry: Option<String>,
    /// The statements of flags, which outrank the file's.
    pub flags: Vec<Statement>,
    /// The device's index, kind or part of its name.
    pub device: Option<String>,
    /// How often to time the dispatches.
    pub rounds: u32,
    /// The invocation to trace.
    pub trace: Option<[u32; 3]>,
    /// Where `@FILE` values are read.
    pub files: Files,
}
