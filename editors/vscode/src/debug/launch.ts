// From F5, a lens or launch.json to a running `spvasm dap`.

import * as vscode from "vscode";
import { binaryOf, isView, viewOf } from "../binaryView";
import { jobFromMenu } from "../jobs";
import type { Job } from "../runner";
import type { Server } from "../server";
import { fileName, type Subscriptions } from "../ui";
import { DEBUG_TYPE, type Launch, type Start } from "./protocol";
import { documentOf, type Sessions } from "./sessions";

type Configuration = vscode.DebugConfiguration & Launch;

/** A request to the adapter. Those of `restart` hold the arguments of `launch`. */
type Request =
  | { command: "launch"; arguments: Launch }
  | { command: "restart"; arguments?: { arguments?: Launch } }
  | { command: undefined };

function configurationFor({ document: { uri }, region, entry }: Job): Configuration {
  return {
    type: DEBUG_TYPE,
    request: "launch",
    name: fileName(uri),
    program: (isView(uri) ? binaryOf(uri) : uri).fsPath,
    document: uri.scheme === "file" ? undefined : uri.toString(),
    region,
    entry,
  };
}

/** Debugs a job, in place of any session on its document. It answers whether the session has started. */
export async function startDebugging(sessions: Sessions, job: Job, start: Start = {}): Promise<boolean> {
  const { uri } = job.document;
  const earlier = sessions.of(uri);
  if (earlier) await vscode.debug.stopDebugging(earlier);
  const configuration = { ...configurationFor(job), ...start };
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  return vscode.debug.startDebugging(folder, configuration, { suppressSaveBeforeStart: true });
}

/** Adds what only the editor knows: the view of a binary, the workspace's folders and the user's target. */
async function complete(server: Server, given: Configuration): Promise<Configuration> {
  const configuration = { ...given };
  if (given.program.endsWith(".spv")) configuration.document ??= viewOf(vscode.Uri.file(given.program)).toString();
  configuration.workspace ??= vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath);
  configuration.targetEnv ??= await server.targetFromEditor(documentOf(configuration).toString());
  return configuration;
}

function addPresentText(launch: Launch): void {
  const uri = documentOf(launch).toString();
  launch.text = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri)?.getText();
}

/** A restart repeats the first configuration, so the text is added to each request as it is sent. */
const textSender: vscode.DebugAdapterTracker = {
  onWillReceiveMessage(message: Request) {
    if (message.command === "launch") addPresentText(message.arguments);
    if (message.command === "restart" && message.arguments?.arguments) addPresentText(message.arguments.arguments);
  },
};

export function registerLaunching(server: Server): Subscriptions {
  return [
    vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, {
      // Without a launch.json, F5 gives an empty configuration.
      async resolveDebugConfiguration(_folder, given) {
        if (given.program) return given;
        const job = await jobFromMenu(server, undefined);
        return job && { ...configurationFor(job), ...given };
      },
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, given) => complete(server, given as Configuration),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, {
      createDebugAdapterDescriptor({ workspaceFolder }) {
        return new vscode.DebugAdapterExecutable(server.binary, ["dap"], { cwd: workspaceFolder?.uri.fsPath });
      },
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, { createDebugAdapterTracker: () => textSender }),
  ];
}
