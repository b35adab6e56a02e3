// The language server: its process, its settings and its commands.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  State,
  type ProgressToken,
} from "vscode-languageclient/node";
import type { Answer, Argument, Commands } from "./protocol";
import { LANGUAGE, messageOf, settings, showError } from "./ui";

function serverSettings(): object {
  const all = settings();
  return {
    target: all.get("target"),
    inlayHints: all.get("inlayHints"),
    run: { device: all.get("run.device"), timeout: all.get("run.timeout") },
  };
}

export class Server {
  readonly log = vscode.window.createOutputChannel("spvasm");
  /** Each restart makes a new one, since a client that failed to start cannot start again. */
  client: LanguageClient;
  /** Handlers that take over a server command when a code lens calls it. */
  readonly lensCommands = new Map<string, (argument: unknown) => Promise<void>>();
  private readonly bundled: string;
  /** Settles when the latest start has succeeded or failed. */
  started: Promise<void>;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when an answer may differ though no document changed: a start, a stop, a setting or a spvasm.toml. */
  readonly onDidChange = this.changed.event;

  constructor(context: vscode.ExtensionContext) {
    this.bundled = context.asAbsolutePath(process.platform === "win32" ? "server/spvasm.exe" : "server/spvasm");
    const projects = vscode.workspace.createFileSystemWatcher("**/spvasm.toml");
    this.client = this.createClient();
    this.started = this.start();
    const fire = () => this.changed.fire();
    context.subscriptions.push(
      this.log,
      projects,
      projects.onDidCreate(fire),
      projects.onDidChange(fire),
      projects.onDidDelete(fire),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("spvasm.serverPath")) void this.restart();
        else if (event.affectsConfiguration("spvasm")) this.sendSettings().catch(showError);
      }),
    );
  }

  get stopped(): boolean {
    return this.client.state === State.Stopped;
  }

  /** Restarts wait for each other. */
  restart(): Promise<void> {
    return (this.started = this.started.then(async () => {
      await this.stop();
      this.client = this.createClient();
      await this.start();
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
    await this.started;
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

  private createClient(): LanguageClient {
    const chosen = settings().get<string | null>("serverPath")?.trim() ?? "";
    const client = new LanguageClient(
      "spvasm",
      "spvasm",
      { command: chosen || this.bundled, args: ["lsp"] },
      {
        documentSelector: [{ language: LANGUAGE }],
        outputChannel: this.log,
        initializationOptions: serverSettings,
        middleware: {
          executeCommand: (command, args: unknown[], next) =>
            this.lensCommands.get(command)?.(args[0]) ?? (next(command, args) as unknown),
        },
      },
    );
    client.onDidChangeState(() => this.changed.fire());
    return client;
  }

  private async start(): Promise<void> {
    // The client tells the user itself why a start failed.
    await this.client.start().catch((error: unknown) => this.log.appendLine(messageOf(error)));
  }

  private async sendSettings(): Promise<void> {
    await this.started;
    if (this.stopped) return;
    const params = { settings: { spvasm: serverSettings() } };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, params);
    this.changed.fire();
  }
}
