// The commands that lead from the cursor to other places: a value's sources, a source line, and its instructions.

import * as vscode from "vscode";
import type { Server } from "./server";
import { registerCommands, type Subscriptions } from "./ui";

/** For each of the server's commands, what to say when it finds nothing. */
const NOTHING_FOUND = {
  sources: "No source found. Ask at a load, a function parameter or an OpPhi.",
  sourceLine: "The module gives no source line for this instruction.",
  instructions: "No open module was compiled from this line.",
};

async function showPlaces(server: Server, command: keyof typeof NOTHING_FOUND): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Open a file first.");
  const { document, selection } = editor;
  const { line, character } = selection.active;
  const found = await server.call(command, { uri: document.uri.toString(), position: { line, character } });
  await vscode.commands.executeCommand(
    "editor.action.goToLocations",
    document.uri,
    selection.active,
    await server.client.protocol2CodeConverter.asReferences([found ?? []].flat()),
    "peek",
    NOTHING_FOUND[command],
  );
}

export function registerSources(server: Server): Subscriptions {
  return registerCommands({
    showSources: () => showPlaces(server, "sources"),
    goToSourceLine: () => showPlaces(server, "sourceLine"),
    goToInstructions: () => showPlaces(server, "instructions"),
  });
}
