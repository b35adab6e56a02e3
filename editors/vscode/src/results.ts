// The extension's side of the results panel.

import * as vscode from "vscode";
import { startDebugging } from "./debug/launch";
import { request, type Sessions } from "./debug/sessions";
import type { ResultsMethods, ResultsState } from "./messages";
import { Panel } from "./panel";
import type { Invocation } from "./protocol";
import type { Job, Runner, Watched } from "./runner";
import type { Server } from "./server";
import type { Traces } from "./traces";
import { AMBER, changeSetting, debounced, fileName, goToLine, settings, showError, type Subscriptions } from "./ui";

/** How long typing must pause, in milliseconds, before the panel follows it. */
const PAUSE = 300;

export function registerResults(
  context: vscode.ExtensionContext,
  server: Server,
  runner: Runner,
  traces: Traces,
  sessions: Sessions,
): Subscriptions {
  let shown: Watched | undefined;
  let isOutdated = false;
  /** The id of the last result, for as long as the server that gave it runs. The next server uses the same ids. */
  let liveRunId: number | undefined;

  /** The shown job with the file's present document: its editor may have been closed since. */
  async function shownJob(): Promise<Job> {
    if (!shown) throw new Error("Nothing has run yet.");
    const { job } = shown;
    return { ...job, document: await vscode.workspace.openTextDocument(job.document.uri) };
  }

  function requireLive(runId: number): void {
    if (runId !== liveRunId) throw new Error("The values of this run are gone. Run it again.");
  }

  async function debug(invocation: Invocation): Promise<void> {
    const job = await shownJob();
    const session = sessions.of(job.document.uri);
    if (session) await request(session, "focus", { invocation }).catch(showError);
    else await startDebugging(sessions, job, { invocation, stopOnEntry: true });
  }

  const panel = new Panel<ResultsState, ResultsMethods>(context, "results", "SPIR-V Results", {
    rows(argument) {
      requireLive(argument.runId);
      return server.call("rows", argument);
    },
    series(argument) {
      requireLive(argument.runId);
      return server.call("series", argument);
    },
    run: async ({ invocation }) => runner.start({ ...(await shownJob()), invocation }),
    debug: ({ invocation }) => debug(invocation),
    async choosePixel({ invocation }) {
      const job = await shownJob();
      if (sessions.of(job.document.uri)) await debug(invocation);
      else await runner.start({ ...job, invocation });
    },
    async whoWrote({ line }) {
      await startDebugging(sessions, await shownJob(), { who: line + 1 });
    },
    record: async () => runner.record(await shownJob()),
    showTurn: async ({ turn }) => traces.showTurn((await shownJob()).document, turn),
    cancel() {
      runner.cancel();
      return Promise.resolve();
    },
    async selectDevice() {
      await vscode.commands.executeCommand("spvasm.selectDevice");
    },
    setRepeat: ({ when, isOn }) => changeSetting(`run.${when}`, isOn),
    async goToLine({ line, uri }) {
      if (shown) await goToLine(uri ? vscode.Uri.parse(uri) : shown.job.document.uri, line);
    },
  });

  function update(): void {
    if (!shown) return;
    const { job, status, serial, isAutomatic } = shown;
    panel.show({
      file: fileName(job.document.uri),
      invocation: job.invocation,
      status,
      serial,
      canDebug: job.document.languageId !== AMBER,
      isAutomatic,
      isOutdated,
      isLost: status.state === "done" && liveRunId === undefined,
      isTraced: traces.get(job.document) !== undefined,
      turn: traces.turnOf(job.document),
      onSave: settings().get("run.onSave", false),
      onEdit: settings().get("run.onEdit", false),
    });
  }

  function showRun(run: Watched): void {
    if (run.serial !== shown?.serial) isOutdated = false;
    shown = run;
    const { status } = run;
    if (status.state === "done") liveRunId = status.result.runId;
    // A trace is read in the editor and the graph, so it does not push the graph aside unless it fails.
    const isLaterTrace = run.job.invocation !== undefined && panel.isOpen;
    const needsAttention = status.state === "failed" || (status.state === "running" && !isLaterTrace);
    if (needsAttention && !run.isAutomatic) panel.reveal();
    update();
  }

  const isShown = ({ uri }: vscode.TextDocument) => uri.toString() === shown?.job.document.uri.toString();

  const compareText = debounced(async () => {
    const document = vscode.workspace.textDocuments.find(isShown);
    if (!shown || !document || !panel.isOpen) return;
    isOutdated = document.getText() !== shown.text;
    if (isOutdated && settings().get("run.onEdit")) {
      await runner.start({ ...shown.job, document }, { isAutomatic: true });
    } else {
      update();
    }
  }, PAUSE);

  return [
    panel,
    runner.onDidChange(showRun),
    traces.onDidChange(update),
    server.onDidChange(() => {
      if (!server.stopped) return;
      liveRunId = undefined;
      update();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isShown(document)) compareText();
    }),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (isShown(document)) compareText();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("spvasm.run")) update();
      if (event.affectsConfiguration("spvasm.run.onEdit")) compareText();
    }),
  ];
}
