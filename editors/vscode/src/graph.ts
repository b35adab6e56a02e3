// The extension's side of the control-flow graph, which follows the cursor.

import * as vscode from "vscode";
import { errorsByBlock, type PlacedError } from "./blockErrors";
import type { GraphMethods, GraphState } from "./messages";
import { neighbourhood } from "./neighbourhood";
import { Panel } from "./panel";
import type { Graph } from "./protocol";
import type { Server } from "./server";
import type { Traces } from "./traces";
import { activeEditor, debounced, goToLine, registerCommands, requireEditor, type Subscriptions } from "./ui";

/** More blocks than this are slow to lay out, and too many to read. */
const MOST_BLOCKS = 150;

const blockAt = (graph: Graph | undefined, line: number) =>
  graph?.blocks.find(({ range }) => range.start.line <= line && line <= range.end.line);

function errorsOf(uri: vscode.Uri): PlacedError[] {
  const errors: PlacedError[] = [];
  for (const { severity, message, range, relatedInformation = [] } of vscode.languages.getDiagnostics(uri)) {
    if (severity !== vscode.DiagnosticSeverity.Error) continue;
    const related = relatedInformation.filter(({ location }) => location.uri.toString() === uri.toString());
    const relatedLines = related.map(({ location }) => location.range.start.line);
    errors.push({ message, line: range.start.line, relatedLines });
  }
  return errors;
}

export function registerGraph(context: vscode.ExtensionContext, server: Server, traces: Traces): Subscriptions {
  let editor: vscode.TextEditor | undefined;
  /** The whole function and the part of it on show, until the text or its findings change. */
  let known: { whole: Graph; part: Graph } | undefined;

  const panel = new Panel<GraphState, GraphMethods>(context, "graph", "SPIR-V Control Flow", {
    async goToLine(line) {
      if (editor) await goToLine(editor.document.uri, line);
    },
  });

  const refresh = debounced(async (token) => {
    if (!panel.isOpen || !editor) return;
    const { document, selection } = editor;
    const { line, character } = selection.active;
    if (!blockAt(known?.part, line)) {
      const whole = blockAt(known?.whole, line)
        ? known?.whole
        : await server.poll("cfg", { uri: document.uri.toString(), position: { line, character } }, token);
      if (token.isCancellationRequested) return;
      const centre = whole && (blockAt(whole, line) ?? whole.blocks[0]);
      // Outside any function, the last graph stays for as long as it is true.
      if (centre) known = { whole, part: neighbourhood(whole, centre.name, MOST_BLOCKS) };
    }
    panel.show({
      graph: known?.part,
      total: known?.whole.blocks.length ?? 0,
      current: blockAt(known?.part, line)?.name,
      errors: errorsByBlock(known?.part.blocks ?? [], errorsOf(document.uri)),
      trace: traces.get(document),
    });
  });

  const forget = () => {
    known = undefined;
    refresh();
  };
  const follow = () => {
    const active = activeEditor();
    if (!active) return;
    if (active.document !== editor?.document) known = undefined;
    editor = active;
    refresh();
  };

  return [
    panel,
    traces.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(follow),
    vscode.window.onDidChangeTextEditorSelection(follow),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === editor?.document && contentChanges.length > 0) forget();
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (uris.some((uri) => uri.toString() === editor?.document.uri.toString())) refresh();
    }),
    server.onDidChange(forget),
    ...registerCommands({
      showGraph() {
        requireEditor();
        panel.reveal();
        follow();
      },
    }),
  ];
}
