// An extension for the tests alone. It runs clangd as the real one does, from one command to the other.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export function activate(): void {
  const documentSelector = [{ scheme: "file", language: "cpp" }];
  const client = new LanguageClient("clangd", { command: "clangd" }, { documentSelector });
  vscode.commands.registerCommand("clangd.start", () => client.start());
  vscode.commands.registerCommand("clangd.stop", () => client.stop());
}
