//! What is wrong with an instruction's text.

/// The kinds of syntax error, which have a diagnostic code each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The text does not have the shape of an instruction.
    Syntax,
    /// No instruction has this name.
    UnknownOpcode,
    /// The operand's kind has no enumerant of this name.
    UnknownEnumerant,
    /// An operand is missing or left over.
    OperandCount,
    /// A number that is malformed, or does not fit.
    Literal,
    /// A literal that assembles although the format forbids it, such as `0x.p-3`. It is only a
    /// warning.
    LaxLiteral,
}

/// An error on one token of an instruction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    /// Its kind.
    pub fault: Fault,
    /// The index of the token among the instruction's tokens, trivia aside.
    pub token: u32,
    /// What was found, and what is needed.
    pub message: String,
    /// The text that was probably meant in place of the token.
    pub suggestion: Option<String>,
}

impl SyntaxError {
    pub(crate) fn suggesting(self, suggestion: Option<impl Into<String>>) -> SyntaxError {
        SyntaxError { suggestion: suggestion.map(Into::into), ..self }
    }
}

/// A [`SyntaxError::suggestion`] as a line of help.
pub fn advice(suggestion: &str) -> String {
    match suggestion.trim() {
        "" => "remove it".into(),
        "=" => "write `%name = Op…`".into(),
        text => format!("did you mean `{}`?", excerpt(text)),
    }
}

/// The start of a token, short enough for a message and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String = text.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(60).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    shown.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}") + ellipsis
}
