// What the extension and its webviews say to each other. A view shows a state, and calls the extension's methods.

import type { Answer, Argument, Graph, Invocation, Trace } from "./protocol";
import type { Status } from "./runner";

export interface ResultsState {
  file: string;
  invocation?: Invocation;
  status: Status;
  onSave: boolean;
}

export interface ResultsMethods {
  rows(argument: Argument<"rows">): Promise<Answer<"rows">>;
  series(argument: Argument<"series">): Promise<Answer<"series">>;
  /** Runs the shown file again, and traces it if an invocation is given. */
  run(argument: { invocation?: Invocation }): Promise<void>;
  cancel(argument: null): Promise<void>;
  selectDevice(argument: null): Promise<void>;
  setOnSave(on: boolean): Promise<void>;
  goToLine(line: number): Promise<void>;
}

export interface GraphState {
  /** Absent outside a function. Of a large function, it is the part around the cursor. */
  graph?: Graph;
  /** How many blocks the whole function has. */
  total: number;
  /** The block that holds the cursor. */
  current?: string;
  trace?: Trace;
}

export interface GraphMethods {
  goToLine(line: number): Promise<void>;
}

export type FromView = { ready: true } | { id: number; method: string; argument: unknown };

export type ToView<State> = { state: State } | { id: number; answer?: unknown; error?: string };
