// The ways to start a run from an editor, and the device picker.

import * as vscode from "vscode";
import { CodeLensRequest } from "vscode-languageclient/node";
import { INVOCATION_HELP, parseInvocation } from "./invocation";
import type { Invocation, RunRequest } from "./protocol";
import type { Runner } from "./runner";
import type { Server } from "./server";
import { changeSetting, chosenDocument, registerCommands, settings, type Subscriptions } from "./ui";

async function entryPoints(server: Server, document: vscode.TextDocument): Promise<string[]> {
  await server.start();
  if (server.stopped) return [];
  const textDocument = { uri: document.uri.toString() };
  const lenses = (await server.client.sendRequest(CodeLensRequest.type, { textDocument })) ?? [];
  const requests = lenses.flatMap(({ command }) => (command?.command === "spvasm.run" ? command.arguments : []));
  return [...new Set(requests.flatMap((request: RunRequest) => request.entry ?? []))];
}

async function selectDevice(server: Server): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Error("No Vulkan driver is loaded in an untrusted workspace.");
  const devices = await server.call("devices", {});
  const items = [
    { label: "Automatic", description: "spvasm's own choice", value: undefined },
    ...devices.map(({ index, name, kind }) => {
      // A name still means the same device after another is added, but twins differ by index alone.
      const unique = devices.filter((other) => other.name.includes(name)).length === 1;
      return { label: name, description: kind, value: unique ? name : String(index) };
    }),
  ];
  const placeHolder = `Now: ${settings().get<string | null>("run.device") ?? "automatic"}`;
  const picked = await vscode.window.showQuickPick(items, { title: "Select a Vulkan Device", placeHolder });
  if (picked) await changeSetting("run.device", picked.value);
}

export function registerRunCommands(server: Server, runner: Runner): Subscriptions {
  const lastInvocation = (document: vscode.TextDocument): Invocation =>
    runner.lastJob(document)?.invocation ?? [0, 0, 0];

  const fromLens = (tracing: boolean) => async (argument: unknown) => {
    const { uri, region, entry } = argument as RunRequest;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    await runner.start({ document, region, entry, invocation: tracing ? lastInvocation(document) : undefined });
  };
  server.lensCommands.set("spvasm.run", fromLens(false)).set("spvasm.trace", fromLens(true));

  const fromMenu = (tracing: boolean) => async (chosen: unknown) => {
    const document = await chosenDocument(chosen);
    // With no entry point to offer, the server says why the module cannot run.
    const entries = await entryPoints(server, document);
    let entry = entries[0];
    if (entries.length > 1) {
      entry = await vscode.window.showQuickPick(entries, { title: "Select an Entry Point" });
      if (entry === undefined) return;
    }
    if (!tracing) return runner.start({ document, entry });
    const typed = await vscode.window.showInputBox({
      title: "Trace an Invocation",
      prompt: INVOCATION_HELP,
      value: lastInvocation(document).join(","),
      validateInput: (text) => (parseInvocation(text) ? undefined : INVOCATION_HELP),
    });
    if (typed !== undefined) await runner.start({ document, entry, invocation: parseInvocation(typed) });
  };

  return registerCommands({
    runFile: fromMenu(false),
    traceFile: fromMenu(true),
    selectDevice: () => selectDevice(server),
  });
}
