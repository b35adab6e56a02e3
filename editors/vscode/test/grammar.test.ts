import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, describe, it } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry, type IGrammar } from "vscode-textmate";

/** A text, and the innermost scope of some of its tokens. */
const CASES: [string, Record<string, string>][] = [
  [
    "%v4 = OpTypeVector %float 4 ; four",
    { "%v4": "variable.other.definition", OpTypeVector: "storage.type", "4": "constant.numeric", " four": "comment" },
  ],
  ["OpLoopMerge %a %b Unroll|DontInline", { OpLoopMerge: "keyword.control", Unroll: "support.constant" }],
  ["OpTypeImage %f 2D 0", { "2D": "support.constant", "0": "constant.numeric" }],
  ["OpConstant %f -0x1.8p+128 1e-6 !0x7f", { "-0x1.8p+128": "constant", "1e-6": "constant", "!0x7f": "constant" }],
  ["OpMemoryModel Physical64 OpenCL", { OpenCL: "support.constant", Physical64: "support.constant" }],
  ['OpString "a;b\\"\nc" OpNop', { "a;b": "string", '\\"': "constant.character", c: "string", OpNop: "keyword" }],
  [
    ";! expect %y[0..3] = fill(1.5, 3) within 1e-6 ; why",
    { expect: "keyword.control", "%y": "variable", "..": "keyword.operator", "3": "constant.numeric", fill: "support" },
  ],
  [";! %p = { scale: true }\nOpNop", { scale: "variable.other.property", true: "constant", OpNop: "keyword.other.op" }],
  [";! target vulkan1.2", { "vulkan1.2": "support.constant" }],
  ["; RUN: spirv-as %s", { "RUN:": "keyword", " spirv-as %s": "comment" }],
];

describe("highlighting", () => {
  let grammar: IGrammar | null;

  before(async () => {
    await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
    const path = "syntaxes/spirv.tmLanguage.json";
    const loadGrammar = () => Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path));
    grammar = await new Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar }).loadGrammar("source.spirv");
  });

  for (const [text, expected] of CASES) {
    it(JSON.stringify(text), () => {
      assert.ok(grammar);
      const scopes = new Map<string, string | undefined>();
      let state = INITIAL;
      for (const line of text.split("\n")) {
        const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
        for (const token of tokens) scopes.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
        state = ruleStack;
      }
      for (const [token, scope] of Object.entries(expected)) {
        assert.equal(scopes.get(token)?.slice(0, scope.length), scope, token);
      }
    });
  }
});
