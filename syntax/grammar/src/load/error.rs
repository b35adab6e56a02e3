//! The loader's error.

use std::fmt;

/// Why a grammar file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoadError(pub String);

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}

pub(super) type Result<T> = std::result::Result<T, LoadError>;
