// "Where does this value come from?"

import * as vscode from "vscode";
import type { Server } from "./server";
import { registerCommands, requireEditor, type Subscriptions } from "./ui";

async function showSources(server: Server): Promise<void> {
  const { document, selection } = requireEditor();
  const { line, character } = selection.active;
  const found = await server.call("sources", { uri: document.uri.toString(), position: { line, character } });
  await vscode.commands.executeCommand(
    "editor.action.goToLocations",
    document.uri,
    selection.active,
    await server.client.protocol2CodeConverter.asReferences(found ?? []),
    "peek",
    "No source found. Ask at a load, a function parameter or an OpPhi.",
  );
}

export function registerSources(server: Server): Subscriptions {
  return registerCommands({ showSources: () => showSources(server) });
}
