// Runs the tests of the Testing view.

import * as vscode from "vscode";
import { viewOf } from "./binaryView";
import type { Ending, Runner } from "./runner";
import type { Server } from "./server";
import { binaryBeside, TEST_FILES, TEST_LANGUAGES, TestTree } from "./testTree";
import { messageOf, type Subscriptions } from "./ui";
import { verdictOf, type Reason } from "./verdict";

/** The tests of a file that a request asks for. */
function wanted({ include, exclude }: vscode.TestRunRequest, file: vscode.TestItem): vscode.TestItem[] {
  const tests = file.children.size > 0 ? Array.from(file.children, ([, child]) => child) : [file];
  const names = (item: vscode.TestItem, test: vscode.TestItem) =>
    item.id === file.id || (item.parent?.id === file.id && item.id === test.id);
  const isIncluded = (test: vscode.TestItem) => !include || include.some((item) => names(item, test));
  const isExcluded = (test: vscode.TestItem) => exclude?.some((item) => names(item, test));
  return tests.filter((test) => isIncluded(test) && !isExcluded(test));
}

/** What a file's run adds to the test output. */
function outputOf(file: vscode.TestItem, ending: Ending): string[] {
  if (ending.state === "done") return [...ending.result.printed, `${file.label}: ${ending.result.summary}`];
  if (ending.state === "failed") return [`${file.label}: not run: ${ending.message}`];
  return [];
}

function createTests(server: Server, runner: Runner): Subscriptions {
  const controller = vscode.tests.createTestController("spvasm", "SPIR-V");
  const tree = new TestTree(controller, server);

  function testMessage({ message, range }: Reason, test: vscode.TestItem, module: vscode.Uri): vscode.TestMessage {
    const shown = new vscode.TestMessage(message);
    if (range) shown.location = new vscode.Location(module, server.client.protocol2CodeConverter.asRange(range));
    else if (test.uri && test.range) shown.location = new vscode.Location(test.uri, test.range);
    return shown;
  }

  async function runFile(run: vscode.TestRun, request: vscode.TestRunRequest, file: vscode.TestItem): Promise<void> {
    const uri = vscode.Uri.parse(file.id);
    const binary = binaryBeside(uri);
    const document = await vscode.workspace.openTextDocument(binary ? viewOf(binary) : uri);
    const { version } = document;
    // Outcomes are matched by line, so the lines must be those of the text that runs.
    await tree.read(document);
    if (!controller.items.get(file.id)) return;
    const tests = wanted(request, file).map((test) => ({ test, line: test.range?.start.line }));
    for (const { test } of tests) run.started(test);

    const ending = await runner.test({ document }, run.token);
    const timeMs = ending.state === "done" ? ending.result.timeMs : undefined;
    for (const { test, line } of tests) {
      const verdict = verdictOf(ending, line);
      if (verdict.kind === "passed") run.passed(test, timeMs ?? undefined);
      else if (verdict.kind === "skipped") run.skipped(test);
      else {
        const messages = verdict.reasons.map((reason) => testMessage(reason, test, document.uri));
        run[verdict.kind](test, messages);
      }
    }
    for (const text of outputOf(file, ending)) run.appendOutput(`${text.replaceAll("\n", "\r\n")}\r\n`);
    if (document.version !== version) tree.outdate(uri);
  }

  async function runTests(request: vscode.TestRunRequest): Promise<void> {
    const run = controller.createTestRun(request);
    const files = Array.from(controller.items, ([, file]) => file).filter((file) => wanted(request, file).length > 0);
    for (const test of files.flatMap((file) => wanted(request, file))) run.enqueued(test);
    for (const file of files) {
      if (run.token.isCancellationRequested) break;
      try {
        await runFile(run, request, file);
      } catch (error) {
        for (const test of wanted(request, file)) run.errored(test, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }

  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, runTests, true);
  return [controller, tree];
}

/** The Testing view appears only where there can be tests: the extension is active in every C++ project. */
export function registerTesting(server: Server, runner: Runner): Subscriptions {
  let tests: Subscriptions | undefined;
  const show = () => (tests ??= createTests(server, runner));
  const showFor = ({ languageId }: vscode.TextDocument) => {
    if (TEST_LANGUAGES.includes(languageId)) show();
  };
  vscode.workspace.textDocuments.forEach(showFor);
  void vscode.workspace.findFiles(TEST_FILES, undefined, 1).then((found) => found.length > 0 && show());
  return [
    vscode.workspace.onDidOpenTextDocument(showFor),
    new vscode.Disposable(() => vscode.Disposable.from(...(tests ?? [])).dispose() as unknown),
  ];
}
