// What the extension and its webviews say to each other. A view shows a state, and calls the extension's methods.

import type { Answer, Argument, Graph, Invocation, Trace } from "./protocol";
import type { Status } from "./runner";

export interface ResultsState {
  file: string;
  invocation?: Invocation;
  status: Status;
  /** Differs from run to run. The server's own ids start again when it restarts. */
  serial: number;
  /** The debugger does not know an Amber script's expectations. */
  canDebug: boolean;
  /** Whether an edit started the run. */
  isAutomatic: boolean;
  /** Whether the text differs from the one that ran. */
  isOutdated: boolean;
  /** Whether the server that kept the run's buffers has stopped. */
  isLost: boolean;
  /** Whether the editor shows a trace, and which turn of its loops. */
  isTraced: boolean;
  turn?: number;
  onSave: boolean;
  onEdit: boolean;
}

export interface ResultsMethods {
  rows(argument: Argument<"rows">): Promise<Answer<"rows">>;
  series(argument: Argument<"series">): Promise<Answer<"series">>;
  /** Runs the shown file again, and traces it if an invocation is given. */
  run(argument: { invocation?: Invocation }): Promise<void>;
  /** Puts an invocation in the debugger's focus, and starts a session if the file has none. */
  debug(argument: { invocation: Invocation }): Promise<void>;
  /** Focuses on a pixel if the file is being debugged, and otherwise traces it. */
  choosePixel(argument: { invocation: Invocation }): Promise<void>;
  /** Debugs the write of the wrong value of the failed expectation on this line. */
  whoWrote(argument: { line: number }): Promise<void>;
  cancel(argument: null): Promise<void>;
  selectDevice(argument: null): Promise<void>;
  record(argument: null): Promise<void>;
  showTurn(argument: { turn?: number }): Promise<void>;
  setRepeat(argument: { when: "onSave" | "onEdit"; isOn: boolean }): Promise<void>;
  /** Without `uri`, the line is in the shown file. */
  goToLine(argument: { line: number; uri?: string | null }): Promise<void>;
}

export interface GraphState {
  /** Absent outside a function. Of a large function, it is the part around the cursor. */
  graph?: Graph;
  /** How many blocks the whole function has. */
  total: number;
  /** The block that holds the cursor. */
  current?: string;
  /** For each block of `graph`, the messages of the errors that it has a part in. */
  errors: string[][];
  trace?: Trace;
}

export interface GraphMethods {
  goToLine(line: number): Promise<void>;
}

export type FromView = { ready: true } | { id: number; method: string; argument: unknown };

export type ToView<State> = { state: State } | { id: number; answer?: unknown; error?: string };
