//! What completion gives.

use spvasm_semantics::TextRange;
use spvasm_tree::Edit;

/// The most items in one answer.
pub const LIMIT: usize = 100;

/// What an item is, for its icon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ItemKind {
    Instruction,
    Enumerant,
    Text,
    Type,
    Constant,
    Variable,
    Function,
    Label,
    Value,
    Snippet,
}

/// One choice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// What the list shows, and what the typed text is matched against.
    pub label: String,
    /// What it is.
    pub kind: ItemKind,
    /// An id's type, or an instruction's operands.
    pub detail: String,
    /// What accepting it also does, such as `adds Float64`.
    pub note: Option<String>,
    /// What an instruction does, in a line of Markdown.
    pub summary: Option<&'static str>,
    /// What replaces [`Completions::range`].
    pub text: String,
    /// The same with placeholders, in TextMate's snippet syntax, for an editor that has them.
    pub snippet: Option<String>,
    /// Edits elsewhere, in order. None touches the start of the range.
    pub edits: Vec<Edit>,
}

impl Item {
    /// An item that writes its label.
    pub(super) fn new(label: impl Into<String>, kind: ItemKind) -> Item {
        let label = label.into();
        Item {
            text: label.clone(),
            label,
            kind,
            detail: String::new(),
            note: None,
            summary: None,
            snippet: None,
            edits: Vec::new(),
        }
    }
}

/// The choices at an offset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Completions {
    /// The text that an item replaces.
    pub range: TextRange,
    /// Best first. If the typed word is whole, its own item is the first.
    pub items: Vec<Item>,
    /// Whether typing more can bring items that are not here.
    pub is_incomplete: bool,
}
