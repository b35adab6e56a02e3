// What the Testing view says of a test after its file has run.

import type { Range } from "vscode-languageclient";
import type { Ending } from "./runner";

export interface Reason {
  message: string;
  /** The instruction of a fault. Other reasons stand at the test itself. */
  range?: Range;
  /** Whether it is an expectation that failed. */
  isWrongValue?: boolean;
}

export type Verdict = { kind: "passed" } | { kind: "skipped" } | { kind: "failed" | "errored"; reasons: Reason[] };

const errored = (message: string): Verdict => ({ kind: "errored", reasons: [{ message }] });

/** Judges the expectations on one line or, without a line, all of them as one test. */
export function verdictOf(ending: Ending, line?: number): Verdict {
  if (ending.state === "cancelled") return { kind: "skipped" };
  if (ending.state === "failed") return ending.unsupported ? { kind: "skipped" } : errored(ending.message);
  const { expectations, faults, stopped } = ending.result;

  // A fault puts every result in doubt, so it fails each test of the run.
  const reasons: Reason[] = [];
  for (const { isWarning, code, message, range } of faults ?? []) {
    if (!isWarning) reasons.push({ message: `${code}: ${message}`, range });
  }
  const outcomes = expectations.filter((outcome) => line === undefined || outcome.line === line);
  for (const { passed, message } of outcomes) {
    if (!passed) reasons.push({ message: message ?? "The expectation failed.", isWrongValue: true });
  }
  if (reasons.length > 0) return { kind: "failed", reasons };
  if (stopped) return errored(stopped);
  return outcomes.length > 0 ? { kind: "passed" } : { kind: "skipped" };
}
