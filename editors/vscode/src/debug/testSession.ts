// A debug session for the Testing view, which waits for its end.

import * as vscode from "vscode";
import type { Job } from "../runner";
import { startDebugging } from "./launch";
import { DEBUG_TYPE } from "./protocol";
import type { Sessions } from "./sessions";

/** Debugs a job until the session ends. It answers whether the run came to its end, and was not stopped before. */
export async function debugToEnd(sessions: Sessions, job: Job, token: vscode.CancellationToken): Promise<boolean> {
  let own: vscode.DebugSession | undefined;
  let hasExited = false;
  const listeners = [
    vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
      createDebugAdapterTracker(session) {
        own ??= session;
        return {
          onDidSendMessage({ event }: { event?: string }) {
            if (session === own && event === "exited") hasExited = true;
          },
        };
      },
    }),
    token.onCancellationRequested(() => own && vscode.debug.stopDebugging(own)),
  ];
  const ended = new Promise<boolean>((resolve) => {
    listeners.push(
      vscode.debug.onDidTerminateDebugSession((session) => {
        if (session === own) resolve(hasExited);
      }),
    );
  });
  try {
    if (!(await startDebugging(sessions, job))) throw new Error("The debugger did not start.");
    return await ended;
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
