// The status bar item that shows a file's target, and the command that changes it.

import * as vscode from "vscode";
import type { Target } from "./protocol";
import type { Server } from "./server";
import { activeEditor, debounced, registerCommands, requireEditor, type Subscriptions } from "./ui";

interface Choice extends vscode.QuickPickItem {
  /** None takes the earlier choice back. */
  env?: string;
}

const originOf = (target: Target) => target.origin.replaceAll("`", "");

function choices(target: Target, isWritable: boolean): Choice[] {
  const items: Choice[] = [];
  if (target.isChosen) {
    const description = isWritable ? "remove the ;! target comment" : "forget the choice for this file";
    items.push({ label: "Automatic", description });
  }
  for (const env of target.choices) {
    items.push({ env, label: env, description: env === target.env ? `current, from ${originOf(target)}` : "" });
  }
  return items;
}

async function writeComment(server: Server, document: vscode.TextDocument, env?: string): Promise<void> {
  const edits = await server.call("setTarget", { uri: document.uri.toString(), env });
  const change = new vscode.WorkspaceEdit();
  change.set(document.uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  if (!(await vscode.workspace.applyEdit(change))) throw new Error("The ;! target comment could not be changed.");
}

async function selectTarget(server: Server): Promise<void> {
  const { document } = requireEditor();
  const uri = document.uri.toString();
  const target = await server.call("target", { uri });
  if (!target) return;
  const isWritable = document.isUntitled || vscode.workspace.fs.isWritableFileSystem(document.uri.scheme) === true;
  const picked = await vscode.window.showQuickPick(choices(target, isWritable), {
    title: "Select the Target",
    placeHolder: isWritable
      ? "The choice is written as a ;! target comment"
      : "The choice is remembered for this file, in this workspace",
  });
  if (!picked) return;
  if (isWritable) return writeComment(server, document, picked.env);

  await server.chooseTarget(uri, picked.env);
  // A read-only text, such as an old version from Git, may name its own target.
  const now = await server.call("target", { uri });
  if (now && (picked.env ? now.env !== picked.env : now.isChosen)) {
    void vscode.window.showWarningMessage(`This file is read-only, and keeps ${now.env} from ${originOf(now)}.`);
  }
}

export function registerTarget(server: Server): Subscriptions {
  const item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Right, 100);
  item.name = "SPIR-V Target";

  const refresh = debounced(async (token) => {
    const document = activeEditor()?.document;
    if (!document) {
      item.hide();
      return;
    }
    const target = await server.poll("target", { uri: document.uri.toString() }, token);
    if (token.isCancellationRequested) return;
    if (target) {
      item.text = `$(chip) ${target.env} (from ${originOf(target)})`;
      item.tooltip = `Checked as SPIR-V ${target.version} for ${target.env}. Click to select another target.`;
      item.command = "spvasm.selectTarget";
      item.backgroundColor = undefined;
    } else if (server.stopped) {
      item.text = "$(error) spvasm stopped";
      item.tooltip = "Click to restart the server.";
      item.command = "spvasm.restartServer";
      item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    } else {
      return;
    }
    item.show();
  });
  refresh();

  return [
    item,
    server.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    // A change of language shows as an opening.
    vscode.workspace.onDidOpenTextDocument(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === activeEditor()?.document) refresh();
    }),
    ...registerCommands({ selectTarget: () => selectTarget(server) }),
  ];
}
