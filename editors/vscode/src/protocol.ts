// The server's own commands, as docs/protocol.md describes them.

import type { Location, Position, Range, TextEdit } from "vscode-languageclient";

export type Invocation = [number, number, number];

export interface RunRequest {
  uri: string;
  /** In a host file, the index of the region. */
  region?: number;
  entry?: string;
  /** The invocation to trace. */
  invocation?: Invocation;
  /** Where to run, in place of the setting. */
  device?: string;
  /** The binary that the document is a view of. */
  binary?: string;
  /** Whether the server keeps the buffers for paging, in place of those of the file's last run. */
  keep?: boolean;
}

export interface BufferInfo {
  slot: string;
  name: string;
  type: string;
  written: boolean;
  columns: string[];
  rowCount: number;
}

export interface ImageInfo {
  slot: string;
  name: string;
  width: number;
  height: number;
  png: string;
}

export interface Expectation {
  line: number;
  text: string;
}

export interface Outcome extends Expectation {
  passed: boolean;
  message?: string | null;
  /** For a binary, the file of statements that has the line. */
  uri?: string | null;
}

export interface Fault {
  range: Range;
  code: string;
  message: string;
  /** How often it happened. */
  count: number;
  isWarning: boolean;
}

export interface Trace {
  invocation: Invocation;
  cut: boolean;
  blocks: string[];
  edges: [string, string][];
  dimmed: Range[];
}

export interface RunResult {
  ok: boolean;
  error?: string | null;
  /** Whether the error is only that an Amber script needs more than can be run. */
  unsupported?: boolean;
  runId: number;
  entry: string;
  device: string;
  timeMs?: number | null;
  compileMs?: number | null;
  /** Why a run that still has results did not reach its end. */
  stopped?: string | null;
  summary: string;
  printed: string[];
  buffers: BufferInfo[];
  images: ImageInfo[];
  expectations: Outcome[];
  /** Only the simulator looks for faults. */
  faults?: Fault[] | null;
  trace?: Trace | null;
}

export interface Row {
  label: string;
  cells: string[];
  changed: boolean[];
}

export interface Series {
  /** Null stands for an infinity or a NaN. */
  values: (number | null)[];
  /** How many rows lie between two values. */
  step: number;
}

export interface Target {
  env: string;
  version: string;
  origin: string;
  /** Whether a comment or the user's choice names it, which can be taken back. */
  isChosen: boolean;
  choices: string[];
}

export interface Block {
  name: string;
  range: Range;
  lines: string[];
  hasError: boolean;
}

export interface Edge {
  from: string;
  to: string;
  kind: "branch" | "merge" | "continue";
  label?: string | null;
}

export interface Graph {
  function: string;
  blocks: Block[];
  edges: Edge[];
}

interface InFile {
  uri: string;
}

interface InBuffer {
  runId: number;
  slot: string;
}

/** Each command's name after `spvasm.`, with its argument and its answer. */
export interface Commands {
  run: [RunRequest, RunResult];
  trace: [RunRequest, RunResult];
  record: [RunRequest, { recorded: number }];
  showTurn: [InFile & { turn?: number }, null];
  rows: [InBuffer & { start: number; count: number }, { rows: Row[] }];
  series: [InBuffer & { column: number; points: number }, Series];
  devices: [object, { index: number; name: string; kind: string }[]];
  expectations: [InFile, Expectation[]];
  clearTrace: [InFile, null];
  target: [InFile, Target | null];
  setTarget: [InFile & { env?: string }, TextEdit[]];
  cfg: [InFile & { position: Position }, Graph | null];
  sources: [InFile & { position: Position }, Location[] | null];
  sourceLine: [InFile & { position: Position }, Location | null];
  instructions: [InFile & { position: Position }, Location[]];
  regions: [InFile, { range: Range; whole: boolean }[]];
  openRegion: [InFile & { position: Position }, { uri: string; text: string }];
  assemble: [InFile, { base64: string; errorCount: number }];
  disassemble: [InFile & { base64: string; forView?: boolean }, { text: string }];
}

export type Argument<C extends keyof Commands> = Commands[C][0];
export type Answer<C extends keyof Commands> = Commands[C][1];
