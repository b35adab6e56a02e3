// The extension's side of the results panel.

import * as vscode from "vscode";
import type { ResultsMethods, ResultsState } from "./messages";
import { Panel } from "./panel";
import type { Job, Runner, Status } from "./runner";
import type { Server } from "./server";
import { changeSetting, fileName, goToLine, settings, type Subscriptions } from "./ui";

export function registerResults(context: vscode.ExtensionContext, server: Server, runner: Runner): Subscriptions {
  let shown: { job: Job; status: Status } | undefined;

  const panel = new Panel<ResultsState, ResultsMethods>(context, "results", "SPIR-V Results", {
    rows: (argument) => server.call("rows", argument),
    series: (argument) => server.call("series", argument),
    async run({ invocation }) {
      if (!shown) return;
      // The file's editor may have been closed since.
      const document = await vscode.workspace.openTextDocument(shown.job.document.uri);
      await runner.start({ ...shown.job, document, invocation });
    },
    cancel() {
      runner.cancel();
      return Promise.resolve();
    },
    async selectDevice() {
      await vscode.commands.executeCommand("spvasm.selectDevice");
    },
    setOnSave: (on) => changeSetting("run.onSave", on),
    async goToLine(line) {
      if (shown) await goToLine(shown.job.document.uri, line);
    },
  });

  const update = () => {
    if (!shown) return;
    const { job, status } = shown;
    const onSave = settings().get("run.onSave", false);
    panel.show({ file: fileName(job.document.uri), invocation: job.invocation, status, onSave });
  };

  return [
    panel,
    runner.onDidChange((event) => {
      shown = event;
      // A trace is read in the editor and the graph, so it does not push the graph aside unless it fails.
      const { state } = event.status;
      if (state === "failed" || (state === "running" && !(event.job.invocation && panel.isOpen))) panel.reveal();
      update();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("spvasm.run.onSave")) update();
    }),
  ];
}
