// The language server: its process, its settings and its commands.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  State,
  type ProgressToken,
  type StaticFeature,
} from "vscode-languageclient/node";
import { matchBareIds } from "./completion";
import type { Answer, Argument, Commands } from "./protocol";
import { messageOf, OWN_LANGUAGES, settings, showError } from "./ui";

/** The key in the workspace's state of the targets that the user chose for read-only files, by their URIs. */
const CHOSEN_TARGETS = "chosenTargets";

/** Tells the server what this client does beyond the protocol. */
const ownCapabilities: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { showsRuns: true, didReconfigure: true, startsDebugger: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export class Server {
  readonly log = vscode.window.createOutputChannel("spvasm");
  /** Each restart makes a new one, since a client that failed to start cannot start again. */
  client: LanguageClient;
  /** Handlers that take over a server command when a code lens calls it. */
  readonly lensCommands = new Map<string, (argument: unknown) => Promise<void>>();
  private readonly bundled: string;
  private readonly state: vscode.Memento;
  /** Settles when the latest start has succeeded or failed. There is none until something needs the server. */
  private started: Promise<void> | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when an answer may differ though no document changed: a start, a stop, a setting or a spvasm.toml. */
  readonly onDidChange = this.changed.event;

  constructor(context: vscode.ExtensionContext) {
    this.bundled = context.asAbsolutePath(process.platform === "win32" ? "server/spvasm.exe" : "server/spvasm");
    this.state = context.workspaceState;
    this.client = this.createClient();
    const startFor = ({ languageId }: vscode.TextDocument) => {
      if (OWN_LANGUAGES.includes(languageId)) void this.start();
    };
    vscode.workspace.textDocuments.forEach(startFor);
    context.subscriptions.push(
      this.log,
      vscode.workspace.onDidOpenTextDocument(startFor),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (!this.started) this.client = this.createClient();
        else if (event.affectsConfiguration("spvasm.serverPath")) void this.restart();
        else if (event.affectsConfiguration("spvasm")) this.sendSettings().catch(showError);
      }),
    );
  }

  /** The `spvasm` to start. */
  get binary(): string {
    const chosen = settings().get<string | null>("serverPath")?.trim() ?? "";
    return chosen || this.bundled;
  }

  get stopped(): boolean {
    return this.client.state === State.Stopped;
  }

  /** Starts it, unless that was done before. */
  start(): Promise<void> {
    return (this.started ??= this.launch());
  }

  /** Restarts wait for each other. */
  restart(): Promise<void> {
    return (this.started = (this.started ?? Promise.resolve()).then(async () => {
      await this.stop();
      this.client = this.createClient();
      await this.launch();
    }));
  }

  async stop(): Promise<void> {
    if (this.stopped) return;
    await this.client.stop().catch((error: unknown) => this.log.appendLine(messageOf(error)));
  }

  /** Calls one of the server's commands. */
  async call<C extends keyof Commands>(
    name: C,
    argument: Argument<C>,
    token?: vscode.CancellationToken,
    workDoneToken?: ProgressToken,
  ): Promise<Answer<C>> {
    await this.start();
    if (this.stopped) throw new Error('The spvasm server is not running. Use "SPIR-V: Restart the Server".');
    const params = { command: `spvasm.${name}`, arguments: [argument], workDoneToken };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params, token)) as Answer<C>;
  }

  /** Calls a command that the user did not ask for, so a failure goes to the log and gives `undefined`. */
  async poll<C extends keyof Commands>(
    name: C,
    argument: Argument<C>,
    token?: vscode.CancellationToken,
  ): Promise<Answer<C> | undefined> {
    try {
      return await this.call(name, argument, token);
    } catch (error) {
      if (!token?.isCancellationRequested) this.log.appendLine(`spvasm.${name}: ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Sets the target of a document that cannot hold a comment, or takes the choice back. */
  async chooseTarget(uri: string, env?: string): Promise<void> {
    const targets = new Map(Object.entries(this.chosenTargets()));
    if (env) targets.set(uri, env);
    else targets.delete(uri);
    await this.state.update(CHOSEN_TARGETS, Object.fromEntries(targets));
    await this.sendSettings();
  }

  /** The target that a document has from this editor's settings, which no other process can read. */
  async targetFromEditor(uri: string): Promise<string | undefined> {
    const env = this.chosenTargets()[uri] ?? settings().get<string | null>("target");
    if (!env) return undefined;
    // A comment or a spvasm.toml may outrank it.
    const target = await this.poll("target", { uri });
    return target?.env === env ? env : undefined;
  }

  private chosenTargets(): Record<string, string> {
    return this.state.get(CHOSEN_TARGETS, {});
  }

  private serverSettings(): object {
    const all = settings();
    return {
      target: all.get("target"),
      targets: this.chosenTargets(),
      inlayHints: all.get("inlayHints"),
      run: { device: all.get("run.device"), timeout: all.get("run.timeout") },
    };
  }

  private createClient(): LanguageClient {
    const client = new LanguageClient(
      "spvasm",
      "spvasm",
      { command: this.binary, args: ["lsp"] },
      {
        documentSelector: OWN_LANGUAGES.map((language) => ({ language })),
        outputChannel: this.log,
        initializationOptions: () => this.serverSettings(),
        middleware: {
          provideCompletionItem: matchBareIds,
          executeCommand: (command, args: unknown[], next) =>
            this.lensCommands.get(command)?.(args[0]) ?? (next(command, args) as unknown),
          // Outside its regions, a host file is renamed by its own extension, which a refusal would stop.
          prepareRename: async (document, position, token, next) => {
            try {
              return await next(document, position, token);
            } catch (error) {
              if (OWN_LANGUAGES.includes(document.languageId)) throw error;
              return undefined;
            }
          },
        },
      },
    );
    client.registerFeature(ownCapabilities);
    // The server watches each spvasm.toml, and says this once it has read the change.
    client.onNotification("spvasm/didReconfigure", () => this.changed.fire());
    client.onDidChangeState(() => this.changed.fire());
    return client;
  }

  private async launch(): Promise<void> {
    // The client tells the user itself why a start failed.
    await this.client.start().catch((error: unknown) => this.log.appendLine(messageOf(error)));
  }

  private async sendSettings(): Promise<void> {
    await this.started;
    if (this.stopped) return;
    const params = { settings: { spvasm: this.serverSettings() } };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, params);
    this.changed.fire();
  }
}
