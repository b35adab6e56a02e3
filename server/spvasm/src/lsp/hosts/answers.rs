//! How the answers for a host's regions become one answer for the host.

use lsp_types::*;
use serde_json::json;
use spvasm_ide::hosts::guess_note;

use super::tokens;
use super::view::View;
use crate::lsp::file::File;

/// The most items in an answer for all of a host's regions. VS Code itself folds no more.
const LIMIT: usize = 5_000;

const RUN: &str = "spvasm.run";
const TRACE: &str = "spvasm.trace";
const DEBUG: &str = "spvasm.debug";
const OPEN: &str = "spvasm.openRegion";

/// The answer to a request about a document.
pub trait Answer: Sized + Send + 'static {
    /// Adds what only a region has, and removes what it cannot have.
    fn adapt(&mut self, _file: &File, _view: &View) {}

    /// Joins the answers for several regions. A request about one position has at most one.
    fn join(answers: Vec<Self>) -> Option<Self> {
        answers.into_iter().next()
    }
}

/// The items of all lists in the order of the file. A string that several regions share gives each
/// item once.
fn in_order<T: PartialEq>(lists: Vec<Vec<T>>, start: impl Fn(&T) -> Position) -> Option<Vec<T>> {
    if lists.is_empty() {
        return None;
    }
    let mut items: Vec<T> = lists.into_iter().flatten().collect();
    items.sort_by_key(start);
    items.dedup();
    items.truncate(LIMIT);
    Some(items)
}

impl Answer for GotoDefinitionResponse {}
impl Answer for PrepareRenameResponse {}
impl Answer for SignatureHelp {}
impl Answer for Vec<CallHierarchyIncomingCall> {}
impl Answer for Vec<CallHierarchyItem> {}
impl Answer for Vec<CallHierarchyOutgoingCall> {}
impl Answer for Vec<DocumentHighlight> {}
impl Answer for Vec<Location> {}
impl Answer for Vec<SelectionRange> {}
impl Answer for Vec<TextEdit> {}

impl Answer for Hover {
    fn adapt(&mut self, file: &File, view: &View) {
        let note = guess_note(file.piece_at(0.into()).module().target());
        if let (HoverContents::Markup(content), Some(note)) = (&mut self.contents, note)
            && view.is_checked_in_full
        {
            content.value += &format!("\n\n---\n\n{note}");
        }
    }
}

impl Answer for CompletionResponse {
    fn adapt(&mut self, _: &File, view: &View) {
        let items = match self {
            CompletionResponse::Array(items) => items,
            CompletionResponse::List(list) => &mut list.items,
        };
        items.retain_mut(|item| {
            let Some(CompletionTextEdit::Edit(edit)) = &mut item.text_edit else { return true };
            let Ok(quoted) = view.completion(edit) else { return false };
            *edit = quoted;
            true
        });
        // What a piece lacks may be declared in a hole, and it has no header to add it to.
        if !view.region().is_whole() {
            for item in items {
                item.additional_text_edits = None;
            }
        }
    }
}

fn changes_nothing(edit: &WorkspaceEdit) -> bool {
    match (&edit.changes, &edit.document_changes) {
        (Some(changes), _) => changes.values().all(Vec::is_empty),
        (_, Some(DocumentChanges::Edits(changes))) => changes.iter().all(|it| it.edits.is_empty()),
        _ => false,
    }
}

/// The action that opens a region as a file.
pub fn open_action(file: &File, view: &View) -> CodeActionOrCommand {
    let title = "Open this assembly as a file of its own".to_owned();
    let argument = json!({"uri": file.uri, "region": view.index});
    let command = Command::new(title.clone(), OPEN.into(), Some(vec![argument]));
    if !file.session.abilities.code_actions.take_literals {
        return command.into();
    }
    let kind = Some(CodeActionKind::REFACTOR_EXTRACT);
    CodeAction { title, kind, command: Some(command), ..CodeAction::default() }.into()
}

/// Gives a command that runs, traces or debugs its region, and tells whether the region can have
/// it.
fn direct_run(command: &mut Command, view: &View) -> bool {
    for argument in command.arguments.iter_mut().flatten() {
        argument["region"] = json!(view.index);
    }
    // A script gives the shader its inputs, and a trace cannot take them from there.
    view.is_checked_in_full && (command.command != TRACE || !view.host.host().is_amber())
}

impl Answer for CodeActionResponse {
    fn adapt(&mut self, _: &File, view: &View) {
        self.retain_mut(|action| match action {
            // An edit that the host's quoting cannot hold has come out empty.
            CodeActionOrCommand::CodeAction(action) => {
                !action.edit.as_ref().is_some_and(changes_nothing)
            }
            CodeActionOrCommand::Command(command)
                if [RUN, TRACE, DEBUG].contains(&&*command.command) =>
            {
                direct_run(command, view)
            }
            CodeActionOrCommand::Command(_) => true,
        });
    }
}

impl Answer for Vec<CodeLens> {
    fn adapt(&mut self, _: &File, view: &View) {
        self.retain_mut(|lens| {
            lens.command.as_mut().is_some_and(|command| direct_run(command, view))
        });
        // An entry point in a shared string would get the lenses of every module that names it.
        let own = view.host_range(view.region().range()).start;
        for lens in self.iter_mut().filter(|lens| lens.range.start < own) {
            lens.range = Range::new(own, own);
        }
    }

    fn join(answers: Vec<Self>) -> Option<Self> {
        in_order(answers, |lens| lens.range.start)
    }
}

impl Answer for Vec<DocumentLink> {
    fn join(answers: Vec<Self>) -> Option<Self> {
        in_order(answers, |link| link.range.start)
    }
}

impl Answer for Vec<FoldingRange> {
    fn join(answers: Vec<Self>) -> Option<Self> {
        in_order(answers, |fold| Position::new(fold.start_line, 0))
    }
}

impl Answer for Vec<InlayHint> {
    fn join(answers: Vec<Self>) -> Option<Self> {
        let mut hints: Vec<InlayHint> = answers.into_iter().flatten().collect();
        hints.sort_by_key(|hint| hint.position);
        Some(hints)
    }
}

impl Answer for DocumentSymbolResponse {
    fn join(answers: Vec<Self>) -> Option<Self> {
        let mut flat = Vec::new();
        let mut nested = Vec::new();
        for answer in answers {
            match answer {
                DocumentSymbolResponse::Flat(symbols) => flat.push(symbols),
                DocumentSymbolResponse::Nested(symbols) => nested.push(symbols),
            }
        }
        // An editor refuses a symbol whose name lies outside it, as in one that goes on in a shared
        // string.
        for symbols in &mut nested {
            symbols.retain(|it| {
                it.range.start <= it.selection_range.start && it.selection_range.end <= it.range.end
            });
        }
        let flat = in_order(flat, |symbol| symbol.location.range.start).map(Self::Flat);
        flat.or_else(|| in_order(nested, |symbol| symbol.range.start).map(Self::Nested))
    }
}

/// A host's tokens are always sent in full, so every kind of answer holds them in its variant
/// `Tokens`.
macro_rules! token_answers {
    ($($answer:ident),*) => {
        $(impl Answer for $answer {
            fn adapt(&mut self, file: &File, view: &View) {
                if let $answer::Tokens(answer) = self {
                    answer.data = tokens::with_lexical(&answer.data, file, view);
                }
            }

            fn join(answers: Vec<Self>) -> Option<Self> {
                let lists = answers.into_iter().filter_map(|answer| match answer {
                    $answer::Tokens(answer) => Some(answer.data),
                    _ => None,
                });
                Some(SemanticTokens { result_id: None, data: tokens::joined(lists) }.into())
            }
        })*
    };
}

token_answers!(SemanticTokensResult, SemanticTokensRangeResult, SemanticTokensFullDeltaResult);
