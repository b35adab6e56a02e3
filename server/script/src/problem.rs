//! What is wrong with a run's settings, or went wrong in it.

use std::ops::Range;

/// Bytes of the file's text.
pub type Span = Range<usize>;

/// One sentence for the user, and the place to change if there is one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// What is wrong and what to do.
    pub message: String,
    /// The part of a `;!` comment or of the module.
    pub span: Option<Span>,
    /// Whether a flag or an unreadable file is at fault, and not the module.
    pub usage: bool,
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    /// A problem without a place.
    pub fn new(message: impl Into<String>) -> Problem {
        Problem { message: message.into(), span: None, usage: false }
    }

    /// A problem at a place in the file.
    pub fn at(span: &Span, message: impl Into<String>) -> Problem {
        Problem { span: Some(span.clone()), ..Problem::new(message) }
    }

    /// Blames a flag instead of a place in the file.
    pub(crate) fn of_flag(self, flag: Option<&str>) -> Problem {
        match flag {
            Some(flag) => {
                Problem { message: format!("{flag}: {}", self.message), span: None, usage: true }
            }
            None => self,
        }
    }
}

impl From<spvasm_job::Error> for Problem {
    fn from(error: spvasm_job::Error) -> Problem {
        let usage = matches!(error, spvasm_job::Error::NoSuchDevice { .. });
        let message = error.to_string();
        let span = match error {
            spvasm_job::Error::NotSimulated { span, .. } => span,
            _ => None,
        };
        Problem { message, span, usage }
    }
}

/// `; did you mean ...?`, or else the choices.
pub(crate) fn choices<S: AsRef<str>>(typed: &str, known: &[S]) -> String {
    let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
    match spvasm_grammar::closest(typed, known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() => String::new(),
        None if known.len() > 12 => format!("; use one such as `{}`", known[..12].join("`, `")),
        None => format!("; use `{}`", known.join("`, `")),
    }
}
