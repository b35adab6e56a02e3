// Assembly inside C, C++ and Markdown files, which other extensions are in charge of.
//
// Such a file reaches the server only once it holds assembly, and then only for the features whose providers VS Code
// merges. Formatting, folding, the outline and semantic colours stay with the file's own extension.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { State, TextDocumentSyncKind, type DynamicFeature, type ServerCapabilities } from "vscode-languageclient/node";
import { mayHoldAssembly, onlyPath } from "./hostText";
import type { Job } from "./runner";
import type { Server } from "./server";
import { debounced, registerCommands, setContext, type Subscriptions } from "./ui";

const HOST_LANGUAGES = ["c", "cpp", "markdown"];

/** Each method that a host gets, with its options. The server must have the text before it is asked about it. */
function registrations(offered: ServerCapabilities): [string, unknown][] {
  return [
    ["textDocument/didOpen", {}],
    ["textDocument/didChange", { syncKind: TextDocumentSyncKind.Incremental }],
    ["textDocument/diagnostic", offered.diagnosticProvider],
    ["textDocument/hover", offered.hoverProvider],
    ["textDocument/completion", offered.completionProvider],
    ["textDocument/signatureHelp", offered.signatureHelpProvider],
    ["textDocument/definition", offered.definitionProvider],
    ["textDocument/typeDefinition", offered.typeDefinitionProvider],
    ["textDocument/references", offered.referencesProvider],
    ["textDocument/documentHighlight", offered.documentHighlightProvider],
    ["textDocument/rename", offered.renameProvider],
    ["textDocument/codeAction", offered.codeActionProvider],
    ["textDocument/codeLens", offered.codeLensProvider],
    ["textDocument/inlayHint", offered.inlayHintProvider],
    ["textDocument/didClose", {}],
  ];
}

/** Registers the server for one document, until the result is disposed. */
function serve(server: Server, { uri, languageId }: vscode.TextDocument): vscode.Disposable {
  const { client } = server;
  const documentSelector = [{ scheme: uri.scheme, language: languageId, pattern: onlyPath(uri.fsPath) }];
  const featureOf = client.getFeature.bind(client) as (method: string) => DynamicFeature<unknown>;
  const undo: (() => void)[] = [];
  for (const [method, options] of registrations(client.initializeResult?.capabilities ?? {})) {
    if (!options) continue;
    const id = randomUUID();
    const feature = featureOf(method);
    feature.register({ id, registerOptions: { ...(typeof options === "object" ? options : {}), documentSelector } });
    undo.push(() => feature.unregister(id));
  }
  return new vscode.Disposable(() => {
    for (const step of undo) step();
  });
}

async function openRegion(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Put the cursor in SPIR-V assembly inside another file first.");
  const { line, character } = editor.selection.active;
  await server.call("openRegion", { uri: editor.document.uri.toString(), position: { line, character } });
}

/** The whole module in a host file that holds the cursor. */
export async function moduleAtCursor(server: Server): Promise<Job | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !HOST_LANGUAGES.includes(editor.document.languageId)) return undefined;
  const { document, selection } = editor;
  const regions = (await server.poll("regions", { uri: document.uri.toString() })) ?? [];
  const converter = server.client.protocol2CodeConverter;
  const region = regions.findIndex(({ range, whole }) => whole && converter.asRange(range).contains(selection.active));
  return region < 0 ? undefined : { document, region };
}

export function registerHosts(server: Server): Subscriptions {
  const served = new Map<vscode.TextDocument, vscode.Disposable>();
  const unread = new Set<vscode.TextDocument>();

  const isInHost = () => {
    const active = vscode.window.activeTextEditor?.document;
    return active !== undefined && served.has(active);
  };

  // F5 is ours only inside a module. Anywhere else it stays with the host's own debugger.
  const followCursor = debounced(async (token) => {
    const module = isInHost() ? await moduleAtCursor(server) : undefined;
    if (!token.isCancellationRequested) setContext("inModule", module !== undefined);
  }, 30);

  const showMenus = () => {
    setContext("host", isInHost());
    followCursor();
  };

  const readAll = debounced(async () => {
    for (const document of unread) {
      unread.delete(document);
      if (!mayHoldAssembly(document.languageId, document.getText())) continue;
      await server.start();
      if (server.client.state !== State.Running || document.isClosed || served.has(document)) continue;
      served.set(document, serve(server, document));
    }
    showMenus();
  });

  const note = (document: vscode.TextDocument) => {
    const isEditable = ["file", "untitled"].includes(document.uri.scheme);
    if (!isEditable || !HOST_LANGUAGES.includes(document.languageId) || served.has(document)) return;
    unread.add(document);
    readAll();
  };
  vscode.workspace.textDocuments.forEach(note);

  return [
    ...registerCommands({ openAsFile: () => openRegion(server) }),
    vscode.window.onDidChangeActiveTextEditor(showMenus),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (served.has(textEditor.document)) followCursor();
    }),
    vscode.workspace.onDidOpenTextDocument(note),
    vscode.workspace.onDidChangeTextDocument(({ document }) => note(document)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      served.get(document)?.dispose();
      served.delete(document);
      unread.delete(document);
    }),
    // A client that stops drops its registrations, and the next one needs them again.
    server.onDidChange(() => {
      if (server.client.state === State.Running) vscode.workspace.textDocuments.forEach(note);
      else served.clear();
    }),
  ];
}
