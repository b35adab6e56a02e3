//! Completion. It offers only what can stand at the cursor, best first, and at most [`LIMIT`] items.

mod enumerants;
mod ids;
mod opcodes;
mod snippets;
mod wanted;

use spvasm_grammar::{Category, Grammar, Kind, Operand, Quantifier};
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;

use crate::run_comments::Suggestion;
use crate::support::writer::{Need, Writer};
use crate::typing::cursor::Cursor;
use crate::typing::signature_help::operand_name;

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
    fn new(label: impl Into<String>, kind: ItemKind) -> Item {
        let label = label.into();
        let (detail, note, summary, snippet, edits) = Default::default();
        Item { text: label.clone(), label, kind, detail, note, summary, snippet, edits }
    }

    /// Declares what the item needs when it is accepted. `None` is for what the module cannot have.
    fn needing(mut self, writer: &mut Writer<'_>, needs: Option<Vec<Need>>) -> Item {
        self.note = match &needs {
            None => Some("not for this target".into()),
            Some(needs) if needs.is_empty() => None,
            Some(needs) => Some(format!(
                "adds {}",
                needs.iter().map(|need| need.name()).collect::<Vec<_>>().join(", ")
            )),
        };
        writer.enable(&needs.unwrap_or_default());
        self.edits = writer.finish();
        self
    }
}

/// The choices at an offset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Completions {
    /// The text that an item replaces.
    pub range: TextRange,
    /// Best first.
    pub items: Vec<Item>,
    /// Whether typing more can bring items that are not here.
    pub is_incomplete: bool,
}

/// How well a name matches what is typed, from 0 for a prefix; `None` unless it has those letters in that order.
fn closeness(typed: &str, name: &str) -> Option<u8> {
    let typed = typed.as_bytes();
    let name = name.as_bytes();
    let mut letters = name.iter();
    typed.iter().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(wanted))).then(
        || {
            let at =
                name.windows(typed.len().max(1)).position(|part| part.eq_ignore_ascii_case(typed));
            if typed.is_empty() { 0 } else { at.map_or(2, |at| u8::from(at > 0)) }
        },
    )
}

/// Ranks what needs nothing before what needs a declaration, and that before what the module cannot have.
fn cost(needs: &Option<Vec<Need>>) -> usize {
    needs.as_ref().map_or(usize::MAX, Vec::len)
}

/// Placeholders for the operands that must follow, numbered from `first`, each after a space.
fn placeholders(grammar: &Grammar, operands: &[Operand], first: usize) -> String {
    let required = operands
        .iter()
        .filter(|operand| operand.quantifier == Quantifier::One && operand.kind != Kind::IdResult);
    let placeholder = |(operand, number): (&Operand, usize)| {
        let words = operand_name(grammar, operand)
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join("_");
        match grammar.kind(operand.kind).category {
            Category::Id => format!(" %${{{number}:{}}}", name.to_ascii_lowercase()),
            Category::Mask => format!(" ${{{number}:None}}"),
            _ if operand.kind == Kind::LiteralString => {
                format!(" \"${{{number}:{}}}\"", name.to_ascii_lowercase())
            }
            _ => format!(" ${{{number}:{name}}}"),
        }
    };
    required.zip(first..).map(placeholder).collect()
}

/// The state of one request.
struct Completer<'a> {
    cursor: Cursor<'a>,
    writer: Writer<'a>,
    found: Completions,
}

impl Completer<'_> {
    /// Adds the best candidates that there is room for. Only those are made into items.
    fn offer<R: Ord, T>(
        &mut self,
        mut candidates: Vec<(R, T)>,
        mut item: impl FnMut(&mut Self, T) -> Item,
    ) {
        let room = LIMIT.saturating_sub(self.found.items.len());
        self.found.is_incomplete |= candidates.len() > room;
        candidates.sort_by(|one, other| one.0.cmp(&other.0));
        for (_, candidate) in candidates.into_iter().take(room) {
            let item = item(self, candidate);
            self.found.items.push(item);
        }
    }

    fn operand(&mut self) -> Option<()> {
        let binder = self.cursor.binder();
        let grammar = self.cursor.module.grammar();
        let next = *binder.expected().next()?;
        let kind = if let Category::Pair(first, _) = grammar.kind(next.kind).category {
            first
        } else {
            next.kind
        };
        match (kind, grammar.kind(kind).category) {
            (Kind::LiteralExtInstInteger, _) => self.extended_instructions(),
            (Kind::LiteralSpecConstantOpInteger, _) => self.spec_operations(),
            (Kind::LiteralString, _) => self.strings(),
            (_, Category::Id) => self.ids(Operand { kind, ..next }),
            (_, Category::Value | Category::Mask) => self.enumerants(kind),
            _ => None,
        }
    }
}

/// What can be written at an offset. Of comments, only a `;!` one gets anything.
pub fn completions(snapshot: &Snapshot, offset: TextSize) -> Completions {
    if let Some(found) = crate::run_comments::complete(snapshot, offset) {
        let item = |it: Suggestion| Item {
            detail: it.detail,
            text: it.insert,
            ..Item::new(it.label, ItemKind::Value)
        };
        return Completions {
            range: found.range,
            items: found.items.into_iter().map(item).collect(),
            is_incomplete: false,
        };
    }
    // What an item replaces must lie on one line, and a string may not.
    let is_one_line = |cursor: &Cursor<'_>| !snapshot.slice(cursor.word).contains(['\n', '\r']);
    let Some(cursor) = Cursor::at(snapshot, offset).filter(is_one_line) else {
        return Completions::default();
    };
    let writer = match cursor.indent().filter(|_| cursor.before.is_empty()) {
        Some(indent) => Writer::typing(cursor.module, indent.start()),
        None => Writer::new(cursor.module),
    };
    let found = Completions { range: cursor.word, ..Completions::default() };
    let mut completer = Completer { cursor, writer, found };
    match completer.cursor.before.is_empty() {
        true if completer.cursor.typed.starts_with('%') => completer.awaited_results(),
        true => {
            completer.snippets();
            completer.opcodes();
        }
        false if completer.cursor.follows_result() => completer.opcodes(),
        false => _ = completer.operand(),
    }
    let mut found = completer.found;
    // Editors refuse another edit at the place of the item's own.
    for item in &mut found.items {
        let above: String = item
            .edits
            .extract_if(.., |edit| edit.range == TextRange::empty(found.range.start()))
            .map(|edit| edit.text)
            .collect();
        [&mut item.text]
            .into_iter()
            .chain(&mut item.snippet)
            .for_each(|text| text.insert_str(0, &above));
    }
    found
}

#[cfg(test)]
mod testing {
    use spvasm_tree::{Edit, apply_edits};

    use super::{Item, completions};
    use crate::testing::load;

    pub fn items(fixture: &str) -> Vec<Item> {
        let (document, offset) = load(fixture);
        completions(&document, offset).items
    }

    pub fn labels(fixture: &str) -> Vec<String> {
        items(fixture).into_iter().map(|item| item.label).collect()
    }

    /// The text after accepting an item, with its placeholders if `as_snippet`.
    pub fn accept(fixture: &str, label: &str, as_snippet: bool) -> String {
        let (document, offset) = load(fixture);
        let found = completions(&document, offset);
        let Item { text, snippet, mut edits, .. } =
            found.items.into_iter().find(|item| item.label == label).expect(label);
        edits.push(Edit {
            range: found.range,
            text: snippet.filter(|_| as_snippet).unwrap_or(text),
        });
        edits.sort_by_key(|edit| edit.range.start());
        apply_edits(&document.text(), &edits)
    }
}
