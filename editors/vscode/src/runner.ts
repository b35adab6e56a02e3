// Runs and traces. Every request that runs a shader is made by `requestFor`, which holds the check for workspace trust.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { WorkDoneProgress } from "vscode-languageclient/node";
import { binaryOf, isView } from "./binaryView";
import type { Invocation, RunRequest, RunResult } from "./protocol";
import type { Server } from "./server";
import type { Traces } from "./traces";
import { fileName, messageOf, settings, showError, unlinked } from "./ui";

/** A run shorter than this, in milliseconds, shows no notification. */
const QUIET_TIME = 750;

export interface Job {
  document: vscode.TextDocument;
  /** In a host file, the index of the region. */
  region?: number;
  entry?: string;
  /** The invocation to trace; a plain run has none. */
  invocation?: Invocation;
  /** Where to run, in place of the setting. */
  device?: string;
}

export type Ending =
  | { state: "done"; result: RunResult }
  | { state: "failed"; message: string; unsupported?: boolean }
  | { state: "cancelled" };

export type Status = Ending | { state: "running" };

/** A run that the user watches. */
export interface Watched {
  job: Job;
  /** Counts the runs. */
  serial: number;
  /** Whether an edit started it. */
  isAutomatic: boolean;
  /** The text that ran. */
  text: string;
  status: Status;
}

function requestFor({ document, region, entry, invocation, device }: Job): RunRequest {
  if (!vscode.workspace.isTrusted) {
    throw new Error('Nothing runs in an untrusted workspace. To trust it, use "Manage Workspace Trust".');
  }
  const binary = isView(document.uri) ? binaryOf(document.uri).toString() : undefined;
  return { uri: document.uri.toString(), binary, region, entry, invocation, device };
}

export class Runner {
  private serial = 0;
  private readonly lastJobs = new WeakMap<vscode.TextDocument, Job>();
  private current: vscode.CancellationTokenSource | undefined;
  private readonly changed = new vscode.EventEmitter<Watched>();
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
  async start(job: Job, { isAutomatic = false } = {}): Promise<void> {
    this.cancel();
    const source = new vscode.CancellationTokenSource();
    this.current = source;
    this.serial += 1;
    const { version } = job.document;
    const run = { job, serial: this.serial, isAutomatic, text: job.document.getText() };
    this.lastJobs.set(job.document, job);
    this.changed.fire({ ...run, status: { state: "running" } });

    const work = (progressToken?: string) => this.dispatch(job, true, source.token, progressToken);
    const title = `${job.invocation ? "Tracing" : "Running"} ${fileName(job.document.uri)}`;
    const status = await (isAutomatic ? work() : this.withProgress(title, source, work));
    if (this.current !== source) return;
    this.current = undefined;
    if (job.invocation && status.state === "done" && job.document.version === version) {
      this.traces.set(job.document, status.result.trace ?? undefined);
    }
    this.changed.fire({ ...run, status });
  }

  cancel(): void {
    this.current?.cancel();
  }

  /** Runs a job and shows nothing. The buffers of the run that the user watches stay readable. */
  test(job: Job, token: vscode.CancellationToken): Promise<Ending> {
    return this.dispatch(job, false, token);
  }

  /** Runs a job, and has the server write its results as expectations. */
  async record(job: Job): Promise<void> {
    const request = requestFor(job);
    const source = new vscode.CancellationTokenSource();
    const work = (progressToken: string) => this.server.call("record", request, source.token, progressToken);
    try {
      const { recorded } = await this.withProgress(`Recording ${fileName(job.document.uri)}`, source, work);
      const what = recorded === 1 ? "1 expectation" : `${recorded} expectations`;
      void vscode.window.showInformationMessage(recorded ? `Recorded ${what}.` : "There was nothing new to record.");
    } catch (error) {
      if (!source.token.isCancellationRequested) showError(error);
    }
  }

  private async dispatch(
    job: Job,
    keep: boolean,
    token: vscode.CancellationToken,
    progressToken?: string,
  ): Promise<Ending> {
    let ending: Ending;
    try {
      const request = { ...requestFor(job), keep };
      const result = await this.server.call(job.invocation ? "trace" : "run", request, token, progressToken);
      if (result.error) ending = { state: "failed", message: result.error, unsupported: result.unsupported };
      else ending = { state: "done", result };
    } catch (error) {
      ending = { state: "failed", message: messageOf(error) };
    }
    return token.isCancellationRequested ? { state: "cancelled" } : ending;
  }

  /** Shows a notification with the server's progress, once `work` has taken more than a moment. */
  private async withProgress<T>(
    title: string,
    source: vscode.CancellationTokenSource,
    work: (progressToken: string) => Promise<T>,
  ): Promise<T> {
    let message: string | undefined;
    let shown: vscode.Progress<{ message?: string }> | undefined;
    const progressToken = randomUUID();
    const listener = this.server.client.onProgress(WorkDoneProgress.type, progressToken, (report) => {
      message = report.message && unlinked(report.message);
      shown?.report({ message });
    });
    try {
      const answer = work(progressToken);
      const isQuick = await Promise.race([answer.then(() => true), sleep(QUIET_TIME, false)]);
      if (isQuick) return await answer;
      const options = { location: vscode.ProgressLocation.Notification, title: unlinked(title), cancellable: true };
      return await vscode.window.withProgress(options, (progress, token) => {
        shown = progress;
        progress.report({ message });
        token.onCancellationRequested(() => source.cancel());
        return answer;
      });
    } finally {
      listener.dispose();
    }
  }
}
