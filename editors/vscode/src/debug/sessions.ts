// The debug sessions that are under way, and what each adapter has last said of its own.

import * as vscode from "vscode";
import { DEBUG_TYPE, type DebugState, type Launch, type Requests } from "./protocol";

/** The URI of the document that a launch debugs. */
export function documentOf({ document, program }: Launch): vscode.Uri {
  return document ? vscode.Uri.parse(document) : vscode.Uri.file(program);
}

const launchOf = (session: vscode.DebugSession) => session.configuration as vscode.DebugConfiguration & Launch;

export async function request<R extends keyof Requests>(
  session: vscode.DebugSession,
  name: R,
  args: Requests[R][0],
): Promise<Requests[R][1]> {
  return (await session.customRequest(`spvasm/${name}`, args)) as Requests[R][1];
}

export class Sessions {
  private readonly states = new Map<vscode.DebugSession, DebugState>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a session has a new state or ends, and when another becomes the active one. */
  readonly onDidChange = this.changed.event;

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
        if (session.type !== DEBUG_TYPE || event !== "spvasm/state") return;
        this.states.set(session, body as DebugState);
        this.changed.fire();
      }),
      vscode.debug.onDidTerminateDebugSession((session) => {
        this.states.delete(session);
        this.changed.fire();
      }),
      vscode.debug.onDidChangeActiveDebugSession(() => this.changed.fire()),
    );
  }

  /** The session that the user is in, if it is one of ours. */
  get active(): { session: vscode.DebugSession; state: DebugState } | undefined {
    const session = vscode.debug.activeDebugSession;
    const state = session && this.states.get(session);
    return state && { session, state };
  }

  /** The active session, for a command that cannot do without one. */
  require(): { session: vscode.DebugSession; state: DebugState } {
    if (!this.active) throw new Error("Start debugging a shader first.");
    return this.active;
  }

  /** The session that debugs a document. */
  of(uri: vscode.Uri): vscode.DebugSession | undefined {
    const all = Array.from(this.states.keys());
    return all.find((session) => documentOf(launchOf(session)).toString() === uri.toString());
  }
}
