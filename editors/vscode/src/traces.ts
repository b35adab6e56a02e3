// Each document's current trace, and the dimming of the blocks that it did not enter.

import * as vscode from "vscode";
import type { Trace } from "./protocol";
import type { Server } from "./server";
import { chosenDocument, registerCommands } from "./ui";

export class Traces {
  private readonly traces = new Map<vscode.TextDocument, Trace>();
  private readonly dim = vscode.window.createTextEditorDecorationType({ opacity: "0.4" });
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      this.dim,
      vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
      vscode.window.onDidChangeActiveTextEditor(() => this.paint()),
      vscode.workspace.onDidCloseTextDocument((document) => this.set(document, undefined)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.set(document, undefined);
      }),
      server.onDidChange(() => {
        if (server.stopped) for (const document of this.traces.keys()) this.set(document, undefined);
      }),
      ...registerCommands({
        hideTrace: async (chosen) => {
          const document = await chosenDocument(chosen);
          this.set(document, undefined);
          await server.call("clearTrace", { uri: document.uri.toString() });
        },
      }),
    );
  }

  get(document: vscode.TextDocument): Trace | undefined {
    return this.traces.get(document);
  }

  set(document: vscode.TextDocument, trace: Trace | undefined): void {
    if (trace) this.traces.set(document, trace);
    else if (!this.traces.delete(document)) return;
    this.paint();
    this.changed.fire();
  }

  private paint(): void {
    const converter = this.server.client.protocol2CodeConverter;
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.dim, this.get(editor.document)?.dimmed.map((range) => converter.asRange(range)) ?? []);
    }
    const active = vscode.window.activeTextEditor?.document;
    if (active) void vscode.commands.executeCommand("setContext", "spvasm.traced", this.traces.has(active));
  }
}
