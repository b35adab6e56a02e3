//! Quick fixes, and the actions on a whole file.

use lsp_types::*;
use serde::{Deserialize, Serialize};
use spvasm_ide::actions::Action;
use spvasm_ide::config::Configs;
use spvasm_ide::diagnostics::diagnostics;
use spvasm_ide::fixes::fixes;
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::{Error, Result};

use super::diagnostics::{LIMIT, convert};
use super::file::File;
use super::server::Server;
use super::settings;
use super::writing::workspace_edit;

/// How many of the diagnostics in a selection get their fixes. Each may cost a pass over the module.
const MOST_FIXED: usize = 16;

/// An action whose edits are computed once the user has chosen it.
#[derive(Serialize, Deserialize)]
struct Pending {
    action: Action,
    uri: Url,
    position: Position,
}

/// What the server offers of code actions.
pub fn options() -> CodeActionProviderCapability {
    let kinds = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE]
        .into_iter()
        .chain(Action::ALL.map(source_kind));
    CodeActionOptions {
        code_action_kinds: Some(kinds.collect()),
        resolve_provider: Some(true),
        ..Default::default()
    }
    .into()
}

fn source_kind(action: Action) -> CodeActionKind {
    CodeActionKind::new(match action {
        Action::FixAll => "source.fixAll.spvasm",
        Action::NameIds => "source.nameIds.spvasm",
        Action::RemoveUnused => "source.removeUnused.spvasm",
        Action::RunComments => "source.runComments.spvasm",
    })
}

fn edits(file: &File, pending: &Pending) -> Option<WorkspaceEdit> {
    let settings = settings::resolve(&Configs::default(), &file.session, &file.uri).settings;
    let edits = pending.action.edits(file, &settings, file.at(pending.position));
    (!edits.is_empty()).then(|| workspace_edit(file, edits))
}

fn quick_fixes(file: &File, range: TextRange) -> Vec<CodeAction> {
    let found = diagnostics(file, LIMIT, range.start()).items;
    // A cursor anywhere on a line asks about all of it.
    let line = |offset| file.line_range(file.position(offset, file.session.encoding).line);
    let lines = line(range.start()).cover(line(range.end()));
    let mut near: Vec<_> =
        found.iter().filter(|item| item.range.intersect(lines).is_some()).collect();
    near.sort_by_key(|item| item.range.intersect(range).is_none());
    let mut actions = Vec::<CodeAction>::new();
    for item in near.into_iter().take(MOST_FIXED) {
        for fix in fixes(file, item) {
            let edit = Some(workspace_edit(file, fix.edits));
            if actions.iter().all(|earlier| earlier.edit != edit) {
                let kind = Some(CodeActionKind::QUICKFIX);
                let diagnostics = Some(vec![convert(file, item)]);
                actions.push(CodeAction {
                    title: fix.title,
                    kind,
                    diagnostics,
                    edit,
                    is_preferred: Some(fix.is_safe),
                    ..Default::default()
                });
            }
        }
    }
    actions
}

/// Answers `textDocument/codeAction`. Editors ask by themselves at each move of the cursor, and that must cost little.
pub fn code_actions(file: &File, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
    let context = params.context;
    let range = file.span(params.range);
    let is_asked = context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let wants = |kind: &CodeActionKind| {
        let covers = |only: &CodeActionKind| {
            kind.as_str()
                .strip_prefix(only.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let can = file
        .session
        .document_abilities()
        .and_then(|can| can.code_action.as_ref()?.resolve_support.as_ref());
    let resolves = can.is_some_and(|can| can.properties.iter().any(|property| property == "edit"));
    let mut actions = Vec::new();
    if wants(&CodeActionKind::QUICKFIX) && (is_asked || !context.diagnostics.is_empty()) {
        actions = quick_fixes(file, range);
    }
    for action in Action::ALL {
        let kind =
            match wants(&CodeActionKind::REFACTOR_REWRITE) && action.suits(file, range.start()) {
                true if is_asked || resolves => CodeActionKind::REFACTOR_REWRITE,
                _ if wants(&source_kind(action)) && (is_asked || context.only.is_some()) => {
                    source_kind(action)
                }
                _ => continue,
            };
        let pending = Pending { action, uri: file.uri.clone(), position: params.range.start };
        let (data, edit) = if resolves {
            (serde_json::to_value(pending).ok(), None)
        } else {
            (None, edits(file, &pending))
        };
        if resolves || edit.is_some() {
            actions.push(CodeAction {
                title: action.title().into(),
                kind: Some(kind),
                data,
                edit,
                ..Default::default()
            });
        }
    }
    Ok(Some(actions.into_iter().map(Into::into).collect()))
}

/// Answers `codeAction/resolve`.
pub async fn resolve(server: &Server, action: CodeAction) -> Result<CodeAction> {
    let Some(data) = action.data.clone() else { return Ok(action) };
    let pending: Pending =
        serde_json::from_value(data).map_err(|why| Error::invalid_params(why.to_string()))?;
    let edit =
        server.read_open(&pending.uri.clone(), move |file| Ok(edits(file, &pending))).await?;
    Ok(CodeAction { edit: Some(edit.unwrap_or_default()), ..action })
}
