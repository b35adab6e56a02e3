//! A finding in the text.

use spvasm_semantics::{Place, TextRange};
use spvasm_tree::Edit;
use spvasm_validate::{Code, Remedy, Severity, code};

/// A finding in the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// The token to change.
    pub range: TextRange,
    /// Its kind.
    pub code: Code,
    /// How bad it is.
    pub severity: Severity,
    /// What was found and what is needed.
    pub message: String,
    /// The other places that take part in the mistake.
    pub related: Vec<(TextRange, String)>,
    /// The Vulkan rule that it breaks.
    pub vuid: Option<String>,
    /// Advice, in a sentence.
    pub help: Option<String>,
    /// The instruction and token, if a rule of the validator found it.
    pub place: Option<Place>,
    /// How to mend it.
    pub remedy: Option<Remedy>,
    /// The edits that mend it, where its cause runs through the text and no one token is at fault.
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    /// A diagnostic with nothing but a message.
    pub fn new(
        code: Code,
        severity: Severity,
        range: TextRange,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic {
            range,
            code,
            severity,
            message: message.into(),
            related: Vec::new(),
            vuid: None,
            help: None,
            place: None,
            remedy: None,
            edits: Vec::new(),
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is about how a token is written, and not about what the module means.
    pub(crate) fn is_textual(&self) -> bool {
        matches!(
            self.code,
            code::SYNTAX
                | code::UNKNOWN_OPCODE
                | code::UNKNOWN_ENUMERANT
                | code::OPERAND_COUNT
                | code::LITERAL
        )
    }
}

/// A file's diagnostics.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostics {
    /// In the order of the file.
    pub items: Vec<Diagnostic>,
    /// Whether the limit left some out.
    pub is_cut: bool,
}
