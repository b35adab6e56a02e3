// The ways to start a run from an editor.

import * as vscode from "vscode";
import { CodeLensRequest } from "vscode-languageclient/node";
import { viewOf } from "./binaryView";
import { selectDevice } from "./devices";
import { INVOCATION_HELP, parseInvocation } from "./invocation";
import type { Invocation, RunRequest } from "./protocol";
import type { Job, Runner } from "./runner";
import type { Server } from "./server";
import { chosenDocument, registerCommands, type Subscriptions } from "./ui";

async function entryPoints(server: Server, document: vscode.TextDocument): Promise<string[]> {
  await server.start();
  if (server.stopped) return [];
  const textDocument = { uri: document.uri.toString() };
  const lenses = (await server.client.sendRequest(CodeLensRequest.type, { textDocument })) ?? [];
  const requests = lenses.flatMap(({ command }) => (command?.command === "spvasm.run" ? command.arguments : []));
  return [...new Set(requests.flatMap((request: RunRequest) => request.entry ?? []))];
}

/** The document that a menu means. For a `.spv`, that is its view. */
async function documentToRun(chosen: unknown): Promise<vscode.TextDocument> {
  if (!(chosen instanceof vscode.Uri) || !chosen.path.endsWith(".spv")) return chosenDocument(chosen);
  const editor = await vscode.window.showTextDocument(viewOf(chosen), { preview: false });
  return editor.document;
}

/** Asks which entry point to run, if there are several. */
async function jobFromMenu(server: Server, chosen: unknown): Promise<Job | undefined> {
  const document = await documentToRun(chosen);
  const entries = await entryPoints(server, document);
  // With no entry point to offer, the server says why the module cannot run.
  if (entries.length <= 1) return { document, entry: entries[0] };
  const entry = await vscode.window.showQuickPick(entries, { title: "Select an Entry Point" });
  return entry === undefined ? undefined : { document, entry };
}

async function jobFromLens(argument: unknown): Promise<Job> {
  const { uri, region, entry } = argument as RunRequest;
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  return { document, region, entry };
}

const entryKey = ({ document, region, entry }: Job) => JSON.stringify([document.uri.toString(), region, entry]);

export function registerRunCommands(server: Server, runner: Runner): Subscriptions {
  /** The invocation that was last traced in each entry point. It outlasts plain runs, and the file's tab. */
  const invocations = new Map<string, Invocation>();
  const lastInvocation = (job: Job): Invocation => invocations.get(entryKey(job)) ?? [0, 0, 0];

  const traceAgain = (job: Job) => runner.start({ ...job, invocation: lastInvocation(job) });

  async function askAndTrace(job: Job): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: "Trace an Invocation",
      prompt: INVOCATION_HELP,
      value: lastInvocation(job).join(","),
      validateInput: (text) => (parseInvocation(text) ? undefined : INVOCATION_HELP),
    });
    if (typed !== undefined) await runner.start({ ...job, invocation: parseInvocation(typed) });
  }

  const fromMenu = (action: (job: Job) => Promise<void>) => async (chosen: unknown) => {
    const job = await jobFromMenu(server, chosen);
    if (job) await action(job);
  };

  server.lensCommands.set("spvasm.run", async (argument) => runner.start(await jobFromLens(argument)));
  server.lensCommands.set("spvasm.trace", async (argument) => traceAgain(await jobFromLens(argument)));
  server.lensCommands.set("spvasm.record", async (argument) => runner.record(await jobFromLens(argument)));

  return [
    runner.onDidChange(({ job }) => {
      if (job.invocation) invocations.set(entryKey(job), job.invocation);
    }),
    ...registerCommands({
      runFile: fromMenu((job) => runner.start(job)),
      traceFile: fromMenu(askAndTrace),
      recordFile: fromMenu((job) => runner.record(job)),
      selectDevice: () => selectDevice(server),
    }),
  ];
}
