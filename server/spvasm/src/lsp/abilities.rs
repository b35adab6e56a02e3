//! What the client can do: each of its capabilities that the server's answers depend on.
//!
//! They are read from the JSON one by one, so that no capability can fail the handshake. lsp-types
//! refuses some valid ones, and reads others under a wrong name.

use serde_json::Value;
use spvasm_semantics::Encoding;

/// The format of a hover or of documentation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Markup {
    #[default]
    Markdown,
    PlainText,
}

#[derive(Debug, Clone, Default)]
pub struct Abilities {
    pub workspace: Workspace,
    pub diagnostics: Diagnostics,
    pub completion: Completion,
    pub signatures: Signatures,
    pub code_actions: CodeActions,
    pub symbols: Symbols,
    pub hover_markup: Markup,
    pub prepares_rename: bool,
    pub most_folds: Option<u64>,
    pub asks_for_token_ranges: bool,
    pub has_code_lenses: bool,
    pub creates_progress: bool,
    pub shows_documents: bool,
    /// Our own: the client shows a run's results, and needs no message of them.
    pub shows_runs: bool,
    /// Our own: the client has a command `spvasm.debug`, which starts `spvasm dap`.
    pub starts_debugger: bool,
    /// Our own: the client wants the notification `spvasm/didReconfigure`.
    pub follows_reconfiguration: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Workspace {
    pub applies_edits: bool,
    pub takes_versioned_edits: bool,
    pub answers_configuration: bool,
    pub watches_files: bool,
    pub watches_relative_patterns: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Diagnostics {
    pub are_pulled: bool,
    pub take_related_places: bool,
    pub take_tags: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Completion {
    pub markup: Markup,
    pub takes_snippets: bool,
    pub takes_label_details: bool,
    pub takes_insert_text_mode: bool,
    /// Otherwise it knows only the kinds of the protocol's first version.
    pub takes_any_kind: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Signatures {
    pub markup: Markup,
    pub take_label_offsets: bool,
    pub take_active_parameter: bool,
}

#[derive(Debug, Clone, Default)]
pub struct CodeActions {
    /// Otherwise it takes only commands.
    pub take_literals: bool,
    pub take_is_preferred: bool,
    pub resolve_edits: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Symbols {
    pub are_nested: bool,
    /// Otherwise it knows only the kinds of the protocol's first version.
    pub take_any_kind_in_document: bool,
    pub take_any_kind_in_workspace: bool,
}

fn is_on(capability: &Value) -> bool {
    capability == true || capability.is_object()
}

/// For a property that is safe to ignore. A client that describes the feature gets what it
/// declares, and a client that says nothing of the feature gets everything.
fn is_accepted(feature: &Value, capability: &str) -> bool {
    !feature.is_object() || is_on(&feature[capability])
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The first format that we know in a list that is ordered by preference.
fn markup(formats: &Value) -> Markup {
    match strings(formats).find(|&format| format == "markdown" || format == "plaintext") {
        Some("plaintext") => Markup::PlainText,
        _ => Markup::Markdown,
    }
}

/// The unit of columns. UTF-8 needs no conversion, and every client has UTF-16.
pub fn encoding(capabilities: &Value) -> Encoding {
    let offered: Vec<&str> = strings(&capabilities["general"]["positionEncodings"]).collect();
    if offered.contains(&"utf-8") {
        Encoding::Utf8
    } else if offered.first() == Some(&"utf-32") {
        Encoding::Utf32
    } else {
        Encoding::Utf16
    }
}

impl Abilities {
    /// Reads the `capabilities` of `initialize`.
    pub fn read(capabilities: &Value) -> Abilities {
        let workspace = &capabilities["workspace"];
        let document = &capabilities["textDocument"];
        let ours = &capabilities["experimental"];
        Abilities {
            workspace: Workspace::read(workspace),
            diagnostics: Diagnostics::read(document),
            completion: Completion::read(&document["completion"]),
            signatures: Signatures::read(&document["signatureHelp"]["signatureInformation"]),
            code_actions: CodeActions::read(&document["codeAction"]),
            symbols: Symbols::read(&document["documentSymbol"], &workspace["symbol"]),
            hover_markup: markup(&document["hover"]["contentFormat"]),
            prepares_rename: is_on(&document["rename"]["prepareSupport"]),
            most_folds: document["foldingRange"]["rangeLimit"].as_u64(),
            asks_for_token_ranges: is_on(&document["semanticTokens"]["requests"]["range"]),
            has_code_lenses: is_on(&document["codeLens"]),
            creates_progress: is_on(&capabilities["window"]["workDoneProgress"]),
            shows_documents: is_on(&capabilities["window"]["showDocument"]["support"]),
            shows_runs: is_on(&ours["showsRuns"]),
            starts_debugger: is_on(&ours["startsDebugger"]),
            follows_reconfiguration: is_on(&ours["didReconfigure"]),
        }
    }
}

impl Workspace {
    fn read(workspace: &Value) -> Workspace {
        let watching = &workspace["didChangeWatchedFiles"];
        // Clients that are built on lsp-types 0.94 send this one without its `s`.
        let refreshes_diagnostics = is_on(&workspace["diagnostics"]["refreshSupport"])
            || is_on(&workspace["diagnostic"]["refreshSupport"]);
        Workspace {
            applies_edits: is_on(&workspace["applyEdit"]),
            takes_versioned_edits: is_on(&workspace["workspaceEdit"]["documentChanges"]),
            answers_configuration: is_on(&workspace["configuration"]),
            watches_files: is_on(&watching["dynamicRegistration"]),
            watches_relative_patterns: is_on(&watching["relativePatternSupport"]),
            refreshes_diagnostics,
            refreshes_hints: is_on(&workspace["inlayHint"]["refreshSupport"]),
            refreshes_tokens: is_on(&workspace["semanticTokens"]["refreshSupport"]),
        }
    }
}

impl Diagnostics {
    fn read(document: &Value) -> Diagnostics {
        // In 3.17, pulled diagnostics have the properties that are declared for published ones.
        let published = &document["publishDiagnostics"];
        let pulled = &document["diagnostic"];
        let takes = |capability| is_accepted(published, capability) || is_on(&pulled[capability]);
        Diagnostics {
            are_pulled: is_on(pulled),
            take_related_places: takes("relatedInformation"),
            take_tags: takes("tagSupport"),
        }
    }
}

impl Completion {
    fn read(completion: &Value) -> Completion {
        let item = &completion["completionItem"];
        Completion {
            markup: markup(&item["documentationFormat"]),
            takes_snippets: is_on(&item["snippetSupport"]),
            takes_label_details: is_on(&item["labelDetailsSupport"]),
            takes_insert_text_mode: is_accepted(item, "insertTextModeSupport"),
            takes_any_kind: completion["completionItemKind"]["valueSet"].is_array(),
        }
    }
}

impl Signatures {
    fn read(information: &Value) -> Signatures {
        Signatures {
            markup: markup(&information["documentationFormat"]),
            take_label_offsets: is_on(&information["parameterInformation"]["labelOffsetSupport"]),
            take_active_parameter: is_on(&information["activeParameterSupport"]),
        }
    }
}

impl CodeActions {
    fn read(actions: &Value) -> CodeActions {
        let resolves = strings(&actions["resolveSupport"]["properties"]).any(|name| name == "edit");
        CodeActions {
            // Only a literal can be resolved.
            take_literals: resolves || is_accepted(actions, "codeActionLiteralSupport"),
            take_is_preferred: is_accepted(actions, "isPreferredSupport"),
            resolve_edits: resolves && actions["dataSupport"] != false,
        }
    }
}

impl Symbols {
    fn read(in_document: &Value, in_workspace: &Value) -> Symbols {
        Symbols {
            are_nested: is_on(&in_document["hierarchicalDocumentSymbolSupport"]),
            take_any_kind_in_document: in_document["symbolKind"]["valueSet"].is_array(),
            take_any_kind_in_workspace: in_workspace["symbolKind"]["valueSet"].is_array(),
        }
    }
}
