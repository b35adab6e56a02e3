// What `spvasm dap` adds to the Debug Adapter Protocol, as docs/debugger.md describes it.

import type { Invocation } from "../protocol";

export const DEBUG_TYPE = "spvasm";

/** How a session begins. */
export interface Start {
  invocation?: Invocation;
  stopOnEntry?: boolean;
  /** Begins where a failed expectation's wrong value was written: the one on this line, from 1, or the first. */
  who?: number | true;
}

export interface Launch extends Start {
  program: string;
  /** The URI that frames and breakpoints name, for a document that is no file. */
  document?: string;
  text?: string;
  region?: number;
  entry?: string;
  workspace?: string[];
  targetEnv?: string;
}

/** The body of the event `spvasm/state`. */
export interface DebugState {
  focus: Invocation;
  focusName: string;
  stopFor: "focus" | "any";
  view: "assembly" | "source";
  hasSource: boolean;
  isRace: boolean;
  failedPlace: string | null;
}

export interface InlineValue {
  /** From 1. */
  line: number;
  name: string;
  value: string;
}

/** Each request's name after `spvasm/`, with its arguments and its answer. */
export interface Requests {
  focus: [{ invocation: Invocation }, unknown];
  who: [{ expression?: string; frameId?: number }, unknown];
  other: [object, unknown];
  view: [object, unknown];
  stopFor: [Pick<DebugState, "stopFor">, unknown];
  inlineValues: [{ frameId: number }, { values: InlineValue[] }];
}
