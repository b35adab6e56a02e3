// `.spv` files: the commands that convert between them and assembly.

import * as vscode from "vscode";
import { binaryOf, isView, registerBinaryViews } from "./binaryView";
import type { Server } from "./server";
import { chosenDocument, fileName, registerCommands, unlinked, type Subscriptions } from "./ui";

const SHOW_PROBLEMS = "Show Problems";

/** Asks where to save the other form of `source`. The dialog confirms before it overwrites. */
function askWhere(source: vscode.Uri, title: string, extension: string): Thenable<vscode.Uri | undefined> {
  const file = isView(source) ? binaryOf(source) : source;
  const path = `${file.path.replace(/\.(spv\.asm|[^./]*)$/, "")}.${extension}`;
  const defaultUri = file.scheme === "untitled" ? undefined : file.with({ path });
  return vscode.window.showSaveDialog({ title, defaultUri, filters: { "SPIR-V": [extension] } });
}

async function assembleFile(server: Server, chosen: unknown): Promise<void> {
  const { uri } = await chosenDocument(chosen);
  const { base64, errorCount } = await server.call("assemble", { uri: uri.toString() });
  const bytes = Buffer.from(base64, "base64");
  const output = await askWhere(uri, "Assemble to", "spv");
  if (!output) return;
  await vscode.workspace.fs.writeFile(output, bytes);
  const wrote = unlinked(`Wrote ${bytes.length} bytes to ${fileName(output)}`);
  if (!errorCount) {
    void vscode.window.showInformationMessage(`${wrote}.`);
    return;
  }
  const errors = errorCount === 1 ? "1 error" : `${errorCount} errors`;
  const warning = `${wrote}, but the module has ${errors}. A driver may crash on it.`;
  if (await vscode.window.showWarningMessage(warning, SHOW_PROBLEMS)) {
    await vscode.window.showTextDocument(uri);
    await vscode.commands.executeCommand("workbench.actions.view.problems");
  }
}

/** The binary that a menu passed to the command, or else the one on view, or else one that the user picks. */
async function chosenBinary(chosen: unknown): Promise<vscode.Uri | undefined> {
  if (chosen instanceof vscode.Uri) return chosen;
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active && isView(active)) return binaryOf(active);
  const picked = await vscode.window.showOpenDialog({ title: "Disassemble", filters: { "SPIR-V": ["spv"] } });
  return picked?.[0];
}

async function disassembleFile(server: Server, chosen: unknown): Promise<void> {
  const binary = await chosenBinary(chosen);
  if (!binary) return;
  const base64 = Buffer.from(await vscode.workspace.fs.readFile(binary)).toString("base64");
  const { text } = await server.call("disassemble", { base64, uri: binary.toString() });
  const output = await askWhere(binary, "Disassemble to", "spvasm");
  if (!output) return;
  await vscode.workspace.fs.writeFile(output, Buffer.from(text));
  await vscode.window.showTextDocument(output);
}

export function registerBinaries(server: Server): Subscriptions {
  return [
    ...registerBinaryViews(server),
    ...registerCommands({
      assembleFile: (chosen) => assembleFile(server, chosen),
      disassembleFile: (chosen) => disassembleFile(server, chosen),
    }),
  ];
}
