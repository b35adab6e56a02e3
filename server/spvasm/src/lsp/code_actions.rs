//! Quick fixes, the actions on a whole file, and Run and Trace for a client without code lenses.

use lsp_types::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use spvasm_ide::changing::actions::Action;
use spvasm_ide::changing::fixes::fixes;
use spvasm_ide::config::Configs;
use spvasm_semantics::TextRange;
use tower_lsp::jsonrpc::{Error, Result};

use super::abilities::Abilities;
use super::diagnostics::convert;
use super::edits::workspace_edit;
use super::file::File;
use super::hosts::aim::Aim;
use super::hosts::answers::open_action;
use super::hosts::view::View;
use super::server::Server;
use super::{lenses, settings};

/// How many of the diagnostics in a selection get their fixes. Each may cost a pass over the
/// module.
const MOST_FIXED: usize = 16;

/// An action whose edits are computed once the user has chosen it.
#[derive(Serialize, Deserialize)]
struct Pending {
    action: Action,
    uri: Url,
    position: Position,
}

impl Pending {
    fn edit(&self, file: &File) -> Option<WorkspaceEdit> {
        let settings = match &file.view {
            Some(view) => view.settings.clone(),
            None => settings::resolve(&Configs::default(), &file.session, &file.uri).settings,
        };
        let edits = self.action.edits(file, &settings, file.at(self.position));
        if edits.is_empty() { None } else { Some(workspace_edit(file, edits)) }
    }
}

/// What the server offers of code actions. Only a client that takes literals may be given options.
pub fn options(abilities: &Abilities) -> CodeActionProviderCapability {
    if !abilities.code_actions.take_literals {
        return true.into();
    }
    let mut kinds = vec![
        CodeActionKind::QUICKFIX,
        CodeActionKind::REFACTOR_REWRITE,
        CodeActionKind::REFACTOR_EXTRACT,
    ];
    kinds.extend(Action::ALL.map(source_kind));
    let options = CodeActionOptions {
        code_action_kinds: Some(kinds),
        resolve_provider: Some(true),
        ..Default::default()
    };
    options.into()
}

fn source_kind(action: Action) -> CodeActionKind {
    CodeActionKind::new(match action {
        Action::FixAll => "source.fixAll.spvasm",
        Action::NameIds => "source.nameIds.spvasm",
        Action::RemoveUnused => "source.removeUnused.spvasm",
        Action::RunComments => "source.runComments.spvasm",
    })
}

/// Whether the user asked. Editors also ask by themselves at each move of the cursor, and that
/// must cost little.
fn is_by_user(context: &CodeActionContext) -> bool {
    context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
}

/// Whether a request wants a kind. `source` covers `source.fixAll`, and so on.
fn wants(context: &CodeActionContext, kind: &CodeActionKind) -> bool {
    let Some(only) = &context.only else { return true };
    only.iter().any(|wanted| match kind.as_str().strip_prefix(wanted.as_str()) {
        Some(rest) => rest.is_empty() || rest.starts_with('.'),
        None => false,
    })
}

/// Answers `textDocument/codeAction`.
pub fn code_actions(file: &File, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
    let context = &params.context;
    let abilities = &file.session.abilities;
    let mut actions = Vec::new();
    let may_have_fixes = is_by_user(context) || !context.diagnostics.is_empty();
    if may_have_fixes && wants(context, &CodeActionKind::QUICKFIX) {
        actions = quick_fixes(file, file.span(params.range));
    }
    if file.view.as_ref().is_none_or(View::stands_alone) {
        for action in Action::ALL {
            actions.extend(file_action(file, action, &params));
        }
    }

    let mut answer: CodeActionResponse = Vec::new();
    for action in actions {
        if abilities.code_actions.take_literals {
            answer.push(action.into());
        } else if abilities.workspace.applies_edits {
            let arguments = Some(vec![json!(action.edit)]);
            answer.push(Command::new(action.title, "spvasm.applyEdit".into(), arguments).into());
        }
    }
    if let Some(view) = &file.view
        && is_by_user(context)
        && wants(context, &CodeActionKind::REFACTOR_EXTRACT)
    {
        answer.push(open_action(file, view));
    }
    if is_by_user(context) && context.only.is_none() {
        answer.extend(record_command(file, params.range.start.line));
    }
    if !abilities.has_code_lenses && is_by_user(context) && context.only.is_none() {
        let commands = lenses::commands_on_line(file, params.range.start.line);
        answer.extend(commands.into_iter().map(CodeActionOrCommand::from));
    }
    Ok(Some(answer))
}

/// `spvasm.record`, on the line of an entry point that can run.
fn record_command(file: &File, line: u32) -> Option<CodeActionOrCommand> {
    if file.view.is_some() || !file.session.abilities.workspace.applies_edits {
        return None;
    }
    let mut command = lenses::commands_on_line(file, line).into_iter().next()?;
    command.title = "Record the results as expectations".into();
    command.command = "spvasm.record".into();
    Some(command.into())
}

fn quick_fixes(file: &File, selection: TextRange) -> Vec<CodeAction> {
    // A cursor anywhere on a line asks about all of it.
    let line_of = |offset| file.line_range(file.position(offset, file.session.encoding).line);
    let lines = line_of(selection.start()).cover(line_of(selection.end()));
    let mut near = file.findings(selection.start()).items.clone();
    near.retain(|item| item.range.intersect(lines).is_some());
    // Those in the selection come first.
    near.sort_by_key(|item| item.range.intersect(selection).is_none());
    let takes_is_preferred = file.session.abilities.code_actions.take_is_preferred;
    let mut actions: Vec<CodeAction> = Vec::new();
    for item in near.iter().take(MOST_FIXED) {
        for fix in fixes(file, item) {
            let edit = Some(workspace_edit(file, fix.edits));
            if actions.iter().any(|earlier| earlier.edit == edit) {
                continue;
            }
            actions.push(CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(file, item)]),
                edit,
                is_preferred: if takes_is_preferred { Some(fix.is_safe) } else { None },
                ..Default::default()
            });
        }
    }
    actions
}

/// The kind under which an action on the whole file is offered, if it is.
fn offered_kind(file: &File, action: Action, params: &CodeActionParams) -> Option<CodeActionKind> {
    let context = &params.context;
    let resolves = file.session.abilities.code_actions.resolve_edits;
    if (is_by_user(context) || resolves)
        && wants(context, &CodeActionKind::REFACTOR_REWRITE)
        && action.suits(file, file.span(params.range).start())
    {
        return Some(CodeActionKind::REFACTOR_REWRITE);
    }
    let kind = source_kind(action);
    if (is_by_user(context) || context.only.is_some()) && wants(context, &kind) {
        return Some(kind);
    }
    None
}

fn file_action(file: &File, action: Action, params: &CodeActionParams) -> Option<CodeAction> {
    let kind = Some(offered_kind(file, action, params)?);
    let mut offered = CodeAction { title: action.title().into(), kind, ..Default::default() };
    let pending = Pending { action, uri: file.uri.clone(), position: params.range.start };
    if file.session.abilities.code_actions.resolve_edits {
        offered.data = Some(json!(pending));
    } else {
        offered.edit = Some(pending.edit(file)?);
    }
    Some(offered)
}

/// Answers `codeAction/resolve`.
pub async fn resolve(server: &Server, mut action: CodeAction) -> Result<CodeAction> {
    let Some(data) = &action.data else { return Ok(action) };
    let pending =
        Pending::deserialize(data).map_err(|why| Error::invalid_params(why.to_string()))?;
    let uri = pending.uri.clone();
    let aim = Aim::At(pending.position);
    let edit = server.read_at(&uri, aim, move |file| Ok(pending.edit(file))).await?;
    let edit = edit.ok_or_else(|| server.nothing_in(&uri))?;
    action.edit = Some(edit.unwrap_or_default());
    Ok(action)
}
