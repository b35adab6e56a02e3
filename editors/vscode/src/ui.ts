// What every feature needs from VS Code's user interface.

import * as vscode from "vscode";

export const LANGUAGE = "spirv";

export const AMBER = "amberscript";

/** The languages whose files are the server's alone. */
export const OWN_LANGUAGES = [LANGUAGE, AMBER, "vkscript"];

export type Subscriptions = vscode.ExtensionContext["subscriptions"];

export const settings = () => vscode.workspace.getConfiguration("spvasm");

export const fileName = (uri: vscode.Uri) => uri.path.slice(uri.path.lastIndexOf("/") + 1);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Notifications turn `[words](command:...)` into a link, and a module's strings must not make one. */
export const unlinked = (text: string) => text.replaceAll("](", "]\u200b(");

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(unlinked(messageOf(error)));
}

/** Sets `spvasm.NAME` for the `when` clauses of package.json. */
export function setContext(name: string, isOn: boolean): void {
  void vscode.commands.executeCommand("setContext", `spvasm.${name}`, isOn);
}

/** Changes a setting where its present value comes from, so that the change takes effect. */
export async function changeSetting(key: string, value: unknown): Promise<void> {
  const inWorkspace = settings().inspect(key)?.workspaceValue !== undefined;
  await settings().update(key, value, !inWorkspace);
}

/** The active editor, if it holds SPIR-V. */
export function activeEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.languageId === LANGUAGE ? editor : undefined;
}

/** The active editor, for a command that cannot do without one. */
export function requireEditor(): vscode.TextEditor {
  const editor = activeEditor();
  if (!editor) throw new Error("Open a SPIR-V assembly file first.");
  return editor;
}

/** The document that a menu passed to a command, or else the active one. */
export async function chosenDocument(uri: unknown): Promise<vscode.TextDocument> {
  return uri instanceof vscode.Uri ? vscode.workspace.openTextDocument(uri) : requireEditor().document;
}

/** Registers `spvasm.NAME` for each handler. A handler's failure is shown as its own sentence. */
export function registerCommands(handlers: Record<string, (argument: unknown) => unknown>): Subscriptions {
  return Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`spvasm.${name}`, async (argument: unknown) => {
      try {
        await handler(argument);
      } catch (error) {
        showError(error);
      }
    }),
  );
}

/** Puts the cursor at the first word of a line, in the editor that already shows the document if there is one. */
export async function goToLine(uri: vscode.Uri, line: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const row = document.lineAt(Math.min(line, document.lineCount - 1));
  const at = new vscode.Position(row.lineNumber, row.firstNonWhitespaceCharacterIndex);
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(document, { viewColumn, selection: new vscode.Range(at, at) });
}

/** Makes a trigger that calls `task` once things have been quiet for a moment. A trigger cancels the call before. */
export function debounced(task: (token: vscode.CancellationToken) => Promise<void>, delay = 200): () => void {
  let timer: NodeJS.Timeout | undefined;
  let source: vscode.CancellationTokenSource | undefined;
  return () => {
    clearTimeout(timer);
    source?.cancel();
    const { token } = (source = new vscode.CancellationTokenSource());
    timer = setTimeout(() => void task(token), delay);
  };
}
