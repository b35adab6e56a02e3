// The status bar item that shows a file's target, and the command that changes it.

import * as vscode from "vscode";
import type { Server } from "./server";
import { activeEditor, changeSetting, debounced, registerCommands, requireEditor, type Subscriptions } from "./ui";

async function selectTarget(server: Server): Promise<void> {
  const { document } = requireEditor();
  const uri = document.uri.toString();
  const target = await server.call("target", { uri });
  if (!target) return;
  const writable = document.isUntitled || vscode.workspace.fs.isWritableFileSystem(document.uri.scheme) === true;
  const picked = await vscode.window.showQuickPick(
    target.choices.map((env) => ({ label: env, description: env === target.env ? "current" : "" })),
    {
      title: "Select the Target",
      placeHolder: writable ? "The choice is written as a `;! target` comment" : "The choice is saved in spvasm.target",
    },
  );
  if (!picked) return;
  if (!writable) return changeSetting("target", picked.label);
  const edits = await server.call("setTarget", { uri, env: picked.label });
  const change = new vscode.WorkspaceEdit();
  change.set(document.uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  await vscode.workspace.applyEdit(change);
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
      item.text = `$(chip) ${target.env} (from ${target.origin.replaceAll("`", "")})`;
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
