import type * as vscode from "vscode";
import { registerBinaries } from "./binaries";
import { registerDebugCommands } from "./debug/commands";
import { registerLaunching } from "./debug/launch";
import { Sessions } from "./debug/sessions";
import { registerStatus } from "./debug/status";
import { registerValues } from "./debug/values";
import { registerGraph } from "./graph";
import { registerHosts } from "./hosts";
import { registerResults } from "./results";
import { registerRunCommands } from "./runCommands";
import { Runner } from "./runner";
import { Server } from "./server";
import { registerSources } from "./sources";
import { registerTarget } from "./target";
import { registerTesting } from "./testing";
import { Traces } from "./traces";
import { registerCommands } from "./ui";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const traces = new Traces(context, server);
  const runner = new Runner(context, server, traces);
  const sessions = new Sessions(context);
  context.subscriptions.push(
    ...registerCommands({ restartServer: () => server.restart(), showLog: () => server.log.show() }),
    ...registerTarget(server),
    ...registerBinaries(server),
    ...registerHosts(server),
    ...registerSources(server),
    ...registerRunCommands(server, runner),
    ...registerResults(context, server, runner, traces, sessions),
    ...registerGraph(context, server, traces),
    ...registerTesting(server, runner, sessions),
    ...registerLaunching(server),
    ...registerDebugCommands(server, sessions),
    ...registerStatus(sessions),
    ...registerValues(sessions),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
