// What the status bar and the menus show of a session.

import * as vscode from "vscode";
import { setContext, type Subscriptions } from "../ui";
import type { Sessions } from "./sessions";

function statusItem(id: string, name: string, command: string, tooltip: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left);
  return Object.assign(item, { name, command, tooltip });
}

export function registerStatus(sessions: Sessions): Subscriptions {
  const focus = statusItem("focus", "SPIR-V Focus", "spvasm.focusInvocation", "Focus on another invocation");
  const stopFor = statusItem(
    "stopFor",
    "SPIR-V Breakpoints",
    "spvasm.toggleStopFor",
    "Change whom breakpoints stop for",
  );

  function update(): void {
    const state = sessions.active?.state;
    setContext("hasSource", state?.hasSource === true);
    setContext("atRace", state?.isRace === true);
    setContext("atFailure", Boolean(state?.failedPlace));
    if (!state) {
      focus.hide();
      stopFor.hide();
      return;
    }
    focus.text = `$(target) focus: ${state.focusName}`;
    stopFor.text = `$(debug-breakpoint) stops for ${state.stopFor === "any" ? "any" : "the focus"}`;
    focus.show();
    stopFor.show();
  }

  return [focus, stopFor, sessions.onDidChange(update)];
}
