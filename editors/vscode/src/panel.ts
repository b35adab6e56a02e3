// A webview beside the editor. Its page is empty: the view's script builds it from messages, so no text becomes markup.

import * as vscode from "vscode";
import type { FromView, ToView } from "./messages";
import { messageOf } from "./ui";

export class Panel<State, Methods extends Record<keyof Methods, (argument: never) => Promise<unknown>>> {
  private panel: vscode.WebviewPanel | undefined;
  private state: State | undefined;

  /** `name` is that of the view's script in dist/ and of its style sheet in media/. */
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly name: string,
    private readonly title: string,
    private readonly methods: Methods,
  ) {}

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  /** Brings the panel into sight, and leaves the focus in the editor. */
  reveal(): void {
    if (!this.panel) this.panel = this.create();
    else if (!this.panel.visible) this.panel.reveal(undefined, true);
  }

  show(state: State): void {
    this.state = state;
    this.post({ state });
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const inExtension = (path: string) => vscode.Uri.joinPath(this.context.extensionUri, path);
    const panel = vscode.window.createWebviewPanel(
      `spvasm.${this.name}`,
      this.title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: ["dist", "media"].map(inExtension) },
    );
    const { webview } = panel;
    const url = (path: string) => webview.asWebviewUri(inExtension(path)).toString();
    const policy = `default-src 'none'; img-src data:; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" href="${url("media/base.css")}">
          <link rel="stylesheet" href="${url(`media/${this.name}.css`)}">
        </head>
        <body id="${this.name}"><script src="${url(`dist/${this.name}.js`)}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((message: FromView) => this.receive(message));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  private async receive(message: FromView): Promise<void> {
    if ("ready" in message) {
      if (this.state) this.post({ state: this.state });
      return;
    }
    const { id, method, argument } = message;
    try {
      this.post({ id, answer: await this.methods[method as keyof Methods](argument as never) });
    } catch (error) {
      this.post({ id, error: messageOf(error) });
    }
  }

  private post(message: ToView<State>): void {
    void this.panel?.webview.postMessage(message);
  }
}
