// Runs and debugs the tests of the Testing view.

import * as vscode from "vscode";
import { viewOf } from "./binaryView";
import { startDebugging } from "./debug/launch";
import type { Sessions } from "./debug/sessions";
import { debugToEnd } from "./debug/testSession";
import type { Ending, Job, Runner } from "./runner";
import type { Server } from "./server";
import { binaryBeside, DEBUGGABLE, TEST_FILES, TEST_LANGUAGES, TestTree } from "./testTree";
import { messageOf, registerCommands, type Subscriptions } from "./ui";
import { verdictOf, type Reason } from "./verdict";

/** The tests of a file that a request asks for. */
function wanted({ include, exclude, profile }: vscode.TestRunRequest, file: vscode.TestItem): vscode.TestItem[] {
  if (profile?.tag && !file.tags.includes(profile.tag)) return [];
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

/** The module that a file's tests are about. */
function moduleOf(file: vscode.Uri): Thenable<vscode.TextDocument> {
  const binary = binaryBeside(file);
  return vscode.workspace.openTextDocument(binary ? viewOf(binary) : file);
}

function createTests(server: Server, runner: Runner, sessions: Sessions): Subscriptions {
  const controller = vscode.tests.createTestController("spvasm", "SPIR-V");
  const tree = new TestTree(controller, server);

  function testMessage(
    { message, range, isWrongValue }: Reason,
    test: vscode.TestItem,
    module: vscode.Uri,
  ): vscode.TestMessage {
    const shown = new vscode.TestMessage(message);
    if (range) shown.location = new vscode.Location(module, server.client.protocol2CodeConverter.asRange(range));
    else if (test.uri && test.range) shown.location = new vscode.Location(test.uri, test.range);
    // package.json gives such a message the button "Who Wrote This?".
    if (isWrongValue && test.tags.includes(DEBUGGABLE)) shown.contextValue = "spvasm.wrongValue";
    return shown;
  }

  async function whoWrote({ uri, range }: vscode.TestItem): Promise<void> {
    if (!uri) return;
    // A binary's statements are one test, which has no line.
    await startDebugging(sessions, { document: await moduleOf(uri) }, { who: range ? range.start.line + 1 : true });
  }

  /** The adapter tells only whether all passed. The simulator repeats a run exactly, so another gives the verdicts. */
  async function debug(job: Job, token: vscode.CancellationToken): Promise<Ending> {
    const hasEnded = await debugToEnd(sessions, job, token);
    return hasEnded ? runner.test({ ...job, device: "sim" }, token) : { state: "cancelled" };
  }

  async function runFile(run: vscode.TestRun, request: vscode.TestRunRequest, file: vscode.TestItem): Promise<void> {
    const uri = vscode.Uri.parse(file.id);
    const document = await moduleOf(uri);
    const { version } = document;
    // Outcomes are matched by line, so the lines must be those of the text that runs.
    await tree.read(document);
    if (!controller.items.get(file.id)) return;
    const tests = wanted(request, file).map((test) => ({ test, line: test.range?.start.line }));
    for (const { test } of tests) run.started(test);

    const isDebugged = request.profile?.kind === vscode.TestRunProfileKind.Debug;
    const ending = await (isDebugged ? debug({ document }, run.token) : runner.test({ document }, run.token));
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
  controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, runTests, true, DEBUGGABLE);
  const commands = registerCommands({
    whoWroteForTest: (argument) => whoWrote((argument as { test: vscode.TestItem }).test),
  });
  return [controller, tree, ...commands];
}

/** The Testing view appears only where there can be tests: the extension is active in every C++ project. */
export function registerTesting(server: Server, runner: Runner, sessions: Sessions): Subscriptions {
  let tests: Subscriptions | undefined;
  const show = () => (tests ??= createTests(server, runner, sessions));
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
