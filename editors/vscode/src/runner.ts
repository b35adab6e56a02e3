// Runs and traces. Every dispatch passes through `Runner.dispatch`, which holds the check for workspace trust.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { WorkDoneProgress } from "vscode-languageclient/node";
import type { Invocation, RunResult } from "./protocol";
import type { Server } from "./server";
import type { Traces } from "./traces";
import { fileName, messageOf, settings, unlinked } from "./ui";

/** A run shorter than this, in milliseconds, shows no notification. */
const QUIET_TIME = 750;

export interface Job {
  document: vscode.TextDocument;
  /** In a host file, the index of the region. */
  region?: number;
  entry?: string;
  /** The invocation to trace; a plain run has none. */
  invocation?: Invocation;
}

export type Ending =
  | { state: "done"; result: RunResult }
  | { state: "failed"; message: string; unsupported?: boolean }
  | { state: "cancelled" };

export type Status = Ending | { state: "running" };

export class Runner {
  private readonly lastJobs = new WeakMap<vscode.TextDocument, Job>();
  private current: vscode.CancellationTokenSource | undefined;
  private readonly changed = new vscode.EventEmitter<{ job: Job; status: Status }>();
  /** Fires when the run that the user watches starts or ends. */
  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly traces: Traces,
  ) {
    context.subscriptions.push(
      vscode.workspace.onDidSaveTextDocument((document) => {
        const job = this.lastJobs.get(document);
        if (job && settings().get("run.onSave")) void this.start(job);
      }),
    );
  }

  lastJob(document: vscode.TextDocument): Job | undefined {
    return this.lastJobs.get(document);
  }

  /** Starts a run for the user to watch, in place of any that is under way. */
  async start(job: Job): Promise<void> {
    this.cancel();
    const source = (this.current = new vscode.CancellationTokenSource());
    const { version } = job.document;
    this.lastJobs.set(job.document, job);
    this.changed.fire({ job, status: { state: "running" } });

    const status = await this.withProgress(job, source);
    if (this.current !== source) return;
    this.current = undefined;
    if (job.invocation && status.state === "done" && job.document.version === version) {
      this.traces.set(job.document, status.result.trace ?? undefined);
    }
    this.changed.fire({ job, status });
  }

  cancel(): void {
    this.current?.cancel();
  }

  /** Runs a job and shows nothing. */
  async dispatch(job: Job, token: vscode.CancellationToken, progressToken?: string): Promise<Ending> {
    if (!vscode.workspace.isTrusted) {
      const message = 'Nothing runs in an untrusted workspace. To trust it, use "Manage Workspace Trust".';
      return { state: "failed", message };
    }
    const { document, region, entry, invocation } = job;
    const request = { uri: document.uri.toString(), region, entry, invocation };
    const ending = await this.server.call(job.invocation ? "trace" : "run", request, token, progressToken).then(
      (result): Ending =>
        result.error
          ? { state: "failed", message: result.error, unsupported: result.unsupported }
          : { state: "done", result },
      (error: unknown): Ending => ({ state: "failed", message: messageOf(error) }),
    );
    return token.isCancellationRequested ? { state: "cancelled" } : ending;
  }

  private async withProgress(job: Job, source: vscode.CancellationTokenSource): Promise<Ending> {
    let message: string | undefined;
    let shown: vscode.Progress<{ message?: string }> | undefined;
    const progressToken = randomUUID();
    const listener = this.server.client.onProgress(WorkDoneProgress.type, progressToken, (report) => {
      message = report.message && unlinked(report.message);
      shown?.report({ message });
    });
    const ending = this.dispatch(job, source.token, progressToken);
    if (!(await Promise.race([ending, sleep(QUIET_TIME)]))) {
      const title = unlinked(`${job.invocation ? "Tracing" : "Running"} ${fileName(job.document.uri)}`);
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      await vscode.window.withProgress(options, (progress, token) => {
        (shown = progress).report({ message });
        token.onCancellationRequested(() => source.cancel());
        return ending;
      });
    }
    listener.dispose();
    return ending;
  }
}
