// The logic between a run's result and what the editor shows of it.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { errorsByBlock } from "../src/blockErrors";
import { pixelAt } from "../src/pixel";
import type { Fault, RunResult } from "../src/protocol";
import type { Ending } from "../src/runner";
import { withIds } from "../src/testIds";
import { parseTurn } from "../src/turn";
import { verdictOf } from "../src/verdict";

const lines = (first: number, last: number) => ({
  start: { line: first, character: 0 },
  end: { line: last, character: 9 },
});

function done(changes: Partial<RunResult>): Ending {
  const expectations = [
    { line: 1, text: "met", passed: true },
    { line: 2, text: "missed", passed: false, message: "3 is not 4" },
  ];
  const empty = { ok: false, runId: 1, entry: "main", device: "", summary: "", printed: [], buffers: [], images: [] };
  return { state: "done", result: { ...empty, expectations, ...changes } };
}

describe("a test's verdict", () => {
  const race: Fault = { range: lines(7, 7), code: "data-race", message: "two write", count: 1, isWarning: false };

  it("is that of the expectation on its line, or of all for a binary", () => {
    const failed = { kind: "failed", reasons: [{ message: "3 is not 4", isWrongValue: true }] };
    assert.deepEqual(verdictOf(done({}), 1), { kind: "passed" });
    assert.deepEqual(verdictOf(done({}), 2), failed);
    assert.deepEqual(verdictOf(done({}), 3), { kind: "skipped" });
    assert.deepEqual(verdictOf(done({})), failed);
  });

  it("is a failure at a fault's instruction, but not after a warning", () => {
    const reasons = [{ message: "data-race: two write", range: race.range }];
    assert.deepEqual(verdictOf(done({ faults: [race] }), 1), { kind: "failed", reasons });
    assert.deepEqual(verdictOf(done({ faults: [{ ...race, isWarning: true }] }), 1), { kind: "passed" });
  });

  it("is an error if the run did not happen or did not end", () => {
    const errored = { kind: "errored", reasons: [{ message: "why" }] };
    assert.deepEqual(verdictOf({ state: "failed", message: "why" }, 1), errored);
    assert.deepEqual(verdictOf(done({ stopped: "why" }), 1), errored);
  });
});

describe("a test's id", () => {
  const ids = (...texts: string[]) => withIds(texts.map((text, line) => ({ line, text }))).map(({ id }) => id);

  it("stays when another expectation is put above it", () => {
    assert.deepEqual(ids("new", "a", "b").slice(1), ids("a", "b"));
  });

  it("differs between two that read the same", () => {
    assert.equal(new Set(ids("a", "a")).size, 2);
  });
});

describe("an error in the graph", () => {
  it("marks its own block, and one whose branch it points at", () => {
    const blocks = [lines(0, 3), lines(4, 7), lines(8, 9)].map((range) => ({
      name: "",
      range,
      lines: [],
      hasError: false,
    }));
    const error = { message: "no such edge", line: 8, relatedLines: [1, 7] };
    assert.deepEqual(errorsByBlock(blocks, [error]), [[], ["no such edge"], ["no such edge"]]);
  });
});

describe("the pixel under the pointer", () => {
  it("is found at any scale, and never lies outside the image", () => {
    const drawn = { width: 256, height: 128 };
    assert.deepEqual(pixelAt({ x: 7.9, y: 8 }, drawn, { width: 64, height: 32 }), { x: 1, y: 2 });
    assert.deepEqual(pixelAt({ x: 256, y: -1 }, drawn, { width: 4096, height: 2048 }), { x: 4095, y: 0 });
  });
});

describe("a turn", () => {
  it("is a number from 1, or nothing", () => {
    assert.deepEqual(parseTurn(" 12,000 "), { turn: 12_000 });
    assert.deepEqual(parseTurn(""), {});
    for (const text of ["0", "-1", "1.5", "x"]) assert.equal(parseTurn(text), undefined, text);
  });
});
