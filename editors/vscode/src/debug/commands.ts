// The commands that start a session, and those that steer one.

import * as vscode from "vscode";
import { askForInvocation, jobFromLens, jobFromMenu } from "../jobs";
import type { Server } from "../server";
import { registerCommands, type Subscriptions } from "../ui";
import { startDebugging } from "./launch";
import { request, type Sessions } from "./sessions";
import { expressionRange } from "./values";

/** What the menu of the Variables view passes to a command. */
interface FromVariables {
  variable?: { evaluateName?: string };
}

const EXPECTATION = /;!\s*expect\b/;

function frameId(): number | undefined {
  const item = vscode.debug.activeStackItem;
  return item instanceof vscode.DebugStackFrame ? item.frameId : undefined;
}

/** The variable that a menu passed to a command, or else the selection, or else the expression at the cursor. */
function chosenExpression(sessions: Sessions, chosen: unknown): string {
  const name = (chosen as FromVariables | undefined)?.variable?.evaluateName;
  if (name) return name;
  const editor = vscode.window.activeTextEditor;
  let range: vscode.Range | undefined = editor?.selection;
  if (editor?.selection.isEmpty) range = expressionRange(sessions, editor.document, editor.selection.active);
  if (!editor || !range) throw new Error("Put the cursor on an id or a variable first.");
  return editor.document.getText(range);
}

/** The line, from 1, of the expectation at the cursor. */
function expectationAtCursor(): number | undefined {
  const editor = vscode.window.activeTextEditor;
  const line = editor?.document.lineAt(editor.selection.active);
  return line && EXPECTATION.test(line.text) ? line.lineNumber + 1 : undefined;
}

export function registerDebugCommands(server: Server, sessions: Sessions): Subscriptions {
  async function debugFile(chosen: unknown): Promise<void> {
    const job = await jobFromMenu(server, chosen);
    if (job) await startDebugging(sessions, job);
  }

  async function debugInvocation(chosen: unknown): Promise<void> {
    const job = await jobFromMenu(server, chosen);
    if (!job) return;
    const invocation = await askForInvocation("Debug an Invocation", [0, 0, 0]);
    if (invocation) await startDebugging(sessions, job, { invocation, stopOnEntry: true });
  }

  async function focusInvocation(): Promise<void> {
    const { session, state } = sessions.require();
    const invocation = await askForInvocation("Focus on an Invocation", state.focus);
    if (invocation) await request(session, "focus", { invocation });
  }

  async function toggleStopFor(): Promise<void> {
    const { session, state } = sessions.require();
    await request(session, "stopFor", { stopFor: state.stopFor === "any" ? "focus" : "any" });
  }

  async function whoWrote(chosen: unknown): Promise<void> {
    const isVariable = (chosen as FromVariables | undefined)?.variable !== undefined;
    const expectation = isVariable ? undefined : expectationAtCursor();
    if (expectation) {
      const job = await jobFromMenu(server, undefined);
      if (job) await startDebugging(sessions, job, { who: expectation });
      return;
    }
    if (!sessions.active) throw new Error("Put the cursor on a failed expectation, or start debugging first.");
    const expression = chosenExpression(sessions, chosen);
    await request(sessions.active.session, "who", { expression, frameId: frameId() });
  }

  /** A watch follows each step, and unfolds to the lanes. */
  async function showLanes(chosen: unknown): Promise<void> {
    const variable = { evaluateName: `lanes(${chosenExpression(sessions, chosen)})` };
    await vscode.commands.executeCommand("debug.addToWatchExpressions", { variable });
    await vscode.commands.executeCommand("workbench.debug.action.focusWatchView");
  }

  return registerCommands({
    debug: async (argument) => startDebugging(sessions, await jobFromLens(argument)),
    debugFile,
    debugInvocation,
    focusInvocation,
    toggleStopFor,
    whoWrote,
    showLanes,
    goToWrongWrite: () => request(sessions.require().session, "who", {}),
    goToOtherAccess: () => request(sessions.require().session, "other", {}),
    switchView: () => request(sessions.require().session, "view", {}),
  });
}
