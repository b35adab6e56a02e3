// Each document's current trace, and the dimming of the blocks that it did not enter.

import * as vscode from "vscode";
import type { Trace } from "./protocol";
import type { Server } from "./server";
import { parseTurn, TURN_HELP } from "./turn";
import { chosenDocument, registerCommands, setContext } from "./ui";

export class Traces {
  private readonly traces = new Map<vscode.TextDocument, Trace>();
  private readonly turns = new Map<vscode.TextDocument, number>();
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
        chooseTurn: async (chosen) => this.askForTurn(await chosenDocument(chosen)),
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

  /** The turn of its loops that a document's trace shows, from 1. Without one, it shows the first and the last. */
  turnOf(document: vscode.TextDocument): number | undefined {
    return this.turns.get(document);
  }

  async showTurn(document: vscode.TextDocument, turn: number | undefined): Promise<void> {
    if (turn === undefined) this.turns.delete(document);
    else this.turns.set(document, turn);
    await this.server.call("showTurn", { uri: document.uri.toString(), turn });
    this.changed.fire();
  }

  set(document: vscode.TextDocument, trace: Trace | undefined): void {
    if (this.turns.delete(document)) void this.server.poll("showTurn", { uri: document.uri.toString() });
    if (trace) this.traces.set(document, trace);
    else if (!this.traces.delete(document)) return;
    this.paint();
    this.changed.fire();
  }

  private async askForTurn(document: vscode.TextDocument): Promise<void> {
    if (!this.traces.has(document)) throw new Error("Trace an invocation first.");
    const typed = await vscode.window.showInputBox({
      title: "Show a Turn of a Loop",
      prompt: TURN_HELP,
      value: this.turnOf(document)?.toString(),
      validateInput: (text) => (parseTurn(text) ? undefined : TURN_HELP),
    });
    if (typed !== undefined) await this.showTurn(document, parseTurn(typed)?.turn);
  }

  private paint(): void {
    const converter = this.server.client.protocol2CodeConverter;
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.dim, this.get(editor.document)?.dimmed.map((range) => converter.asRange(range)) ?? []);
    }
    const active = vscode.window.activeTextEditor?.document;
    if (active) setContext("traced", this.traces.has(active));
  }
}
