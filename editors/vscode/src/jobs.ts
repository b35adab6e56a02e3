// Which module, entry point and invocation the user means.

import * as vscode from "vscode";
import { CodeLensRequest } from "vscode-languageclient/node";
import { viewOf } from "./binaryView";
import { moduleAtCursor } from "./hosts";
import { INVOCATION_HELP, parseInvocation } from "./invocation";
import type { Invocation, RunRequest } from "./protocol";
import type { Job } from "./runner";
import type { Server } from "./server";
import { chosenDocument, OWN_LANGUAGES } from "./ui";

async function entryPoints(server: Server, { document, region }: Job): Promise<string[]> {
  await server.start();
  if (server.stopped) return [];
  const textDocument = { uri: document.uri.toString() };
  const lenses = (await server.client.sendRequest(CodeLensRequest.type, { textDocument })) ?? [];
  const names = new Set<string>();
  for (const { command } of lenses) {
    if (command?.command !== "spvasm.run") continue;
    const request = command.arguments?.[0] as RunRequest;
    if (request.entry && request.region === region) names.add(request.entry);
  }
  return [...names];
}

/** The module that a menu means. For a `.spv` that is its view, and in a host file the one at the cursor. */
async function chosenModule(server: Server, chosen: unknown): Promise<Job> {
  if (chosen instanceof vscode.Uri && chosen.path.endsWith(".spv")) {
    const { document } = await vscode.window.showTextDocument(viewOf(chosen), { preview: false });
    return { document };
  }
  if (!(chosen instanceof vscode.Uri)) {
    const active = vscode.window.activeTextEditor?.document;
    if (active && OWN_LANGUAGES.includes(active.languageId)) return { document: active };
    const inHost = await moduleAtCursor(server);
    if (inHost) return inHost;
  }
  return { document: await chosenDocument(chosen) };
}

/** Asks which entry point to run, if there are several. */
export async function jobFromMenu(server: Server, chosen: unknown): Promise<Job | undefined> {
  const module = await chosenModule(server, chosen);
  const entries = await entryPoints(server, module);
  // With no entry point to offer, the server says why the module cannot run.
  if (entries.length <= 1) return { ...module, entry: entries[0] };
  const entry = await vscode.window.showQuickPick(entries, { title: "Select an Entry Point" });
  return entry === undefined ? undefined : { ...module, entry };
}

export async function jobFromLens(argument: unknown): Promise<Job> {
  const { uri, region, entry } = argument as RunRequest;
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  return { document, region, entry };
}

export async function askForInvocation(title: string, offered: Invocation): Promise<Invocation | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: INVOCATION_HELP,
    value: offered.join(","),
    validateInput: (text) => (parseInvocation(text) ? undefined : INVOCATION_HELP),
  });
  return typed === undefined ? undefined : parseInvocation(typed);
}
