// `;! expect` lines and the `EXPECT`s of Amber scripts in the Testing view: a file is a test item, and each expectation is its child.

import * as vscode from "vscode";
import type { Ending, Runner } from "./runner";
import type { Server } from "./server";
import { AMBER, debounced, fileName, LANGUAGE, type Subscriptions } from "./ui";

const FILES = "**/*.{spvasm,spvasm32,spvasm64,spv.asm,amber}";

const LANGUAGES = [LANGUAGE, AMBER];

/** A cheap look, so that a search of the workspace does not open every module in the server. */
async function mayExpect(uri: vscode.Uri): Promise<boolean> {
  const bytes = Buffer.from(await vscode.workspace.fs.readFile(uri));
  if (!uri.path.endsWith(".amber")) return bytes.includes(";!");
  return bytes.includes("SPIRV-ASM") && bytes.includes("PIPELINE compute");
}

function report(run: vscode.TestRun, item: vscode.TestItem, ending: Ending): void {
  const message = (text: string) => {
    const location = item.uri && item.range && new vscode.Location(item.uri, item.range);
    return Object.assign(new vscode.TestMessage(text), { location });
  };
  if (ending.state === "cancelled") return run.skipped(item);
  if (ending.state === "failed" && ending.unsupported) {
    run.appendOutput(`Not run: ${ending.message}\r\n`, undefined, item);
    return run.skipped(item);
  }
  if (ending.state === "failed") return run.errored(item, message(ending.message));
  const { expectations, timeMs } = ending.result;
  const outcome = expectations.find(({ line }) => line === item.range?.start.line);
  if (!outcome) run.skipped(item);
  else if (outcome.passed) run.passed(item, timeMs ?? undefined);
  else run.failed(item, message(outcome.message ?? "The expectation failed."));
}

function createTests(server: Server, runner: Runner): Subscriptions {
  const controller = vscode.tests.createTestController("spvasm", "SPIR-V");
  const childrenOf = (item: vscode.TestItem) => Array.from(item.children, ([, child]) => child);

  async function discover({ uri, languageId }: vscode.TextDocument): Promise<void> {
    if (!LANGUAGES.includes(languageId) || !["file", "untitled"].includes(uri.scheme)) return;
    const id = uri.toString();
    const expectations = await server.poll("expectations", { uri: id });
    if (!expectations) return;
    if (expectations.length === 0) {
      controller.items.delete(id);
      return;
    }
    const file = controller.items.get(id) ?? controller.createTestItem(id, fileName(uri), uri);
    file.description = vscode.workspace.asRelativePath(uri).slice(0, -file.label.length);
    file.children.replace(
      expectations.map(({ line, text }, index) => {
        const item = controller.createTestItem(String(index), text, uri);
        item.range = new vscode.Range(line, 0, line, 0);
        return item;
      }),
    );
    controller.items.add(file);
  }

  async function discoverFile(uri: vscode.Uri): Promise<void> {
    try {
      if (await mayExpect(uri)) await discover(await vscode.workspace.openTextDocument(uri));
      else controller.items.delete(uri.toString());
    } catch (error) {
      server.log.appendLine(`Cannot look for expectations in ${uri.fsPath}: ${String(error)}`);
    }
  }

  let watcher: vscode.FileSystemWatcher | undefined;
  controller.resolveHandler = controller.refreshHandler = async () => {
    if (!watcher) {
      watcher = vscode.workspace.createFileSystemWatcher(FILES);
      watcher.onDidCreate(discoverFile);
      watcher.onDidChange(discoverFile);
      watcher.onDidDelete((uri) => controller.items.delete(uri.toString()));
    }
    for (const uri of await vscode.workspace.findFiles(FILES)) await discoverFile(uri);
  };

  const runTests = async (request: vscode.TestRunRequest, token: vscode.CancellationToken) => {
    const run = controller.createTestRun(request);
    const asked = request.include ?? Array.from(controller.items, ([, file]) => file);
    const named = (items: readonly vscode.TestItem[] | undefined, item: vscode.TestItem) =>
      items?.some((other) => other === item.parent || (other.parent === item.parent && other.id === item.id));
    const wanted = (file: vscode.TestItem) =>
      childrenOf(file).filter((item) => named(asked, item) && !named(request.exclude, item));
    const files = [...new Set(asked.map((item) => item.parent ?? item))];
    try {
      for (const item of files.flatMap(wanted)) run.enqueued(item);
      for (const file of files) {
        if (token.isCancellationRequested || wanted(file).length === 0) continue;
        const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(file.id));
        // Outcomes are matched by line, so the lines must be those of the text that runs.
        await discover(document);
        const items = wanted(file);
        for (const item of items) run.started(item);
        const ending = await runner.dispatch({ document }, token);
        for (const item of items) report(run, item, ending);
        if (ending.state === "done") {
          const lines = [...ending.result.printed, `${file.label}: ${ending.result.summary}`, ""];
          run.appendOutput(lines.join("\n").replaceAll("\n", "\r\n"), undefined, file);
        }
      }
    } finally {
      run.end();
    }
  };
  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, runTests, true);

  const stale = new Set(vscode.workspace.textDocuments);
  const refresh = debounced(async () => {
    for (const document of stale) {
      stale.delete(document);
      if (!document.isClosed) await discover(document);
    }
  }, 400);
  const note = (document: vscode.TextDocument) => {
    if (!LANGUAGES.includes(document.languageId)) return;
    stale.add(document);
    refresh();
  };
  refresh();

  return [
    controller,
    new vscode.Disposable(() => void watcher?.dispose()),
    vscode.workspace.onDidOpenTextDocument(note),
    vscode.workspace.onDidChangeTextDocument(({ document }) => note(document)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document.isUntitled) controller.items.delete(document.uri.toString());
    }),
  ];
}

/** The Testing view appears only where there can be tests: the extension is active in every C++ project. */
export function registerTesting(server: Server, runner: Runner): Subscriptions {
  let tests: Subscriptions | undefined;
  const show = () => (tests ??= createTests(server, runner));
  const showFor = ({ languageId }: vscode.TextDocument) => {
    if (LANGUAGES.includes(languageId)) show();
  };
  vscode.workspace.textDocuments.forEach(showFor);
  void vscode.workspace.findFiles(FILES, undefined, 1).then((found) => found.length > 0 && show());
  return [
    vscode.workspace.onDidOpenTextDocument(showFor),
    new vscode.Disposable(() => vscode.Disposable.from(...(tests ?? [])).dispose() as unknown),
  ];
}
