import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { mayHoldAssembly } from "../src/hostText";
import { parseInvocation } from "../src/invocation";
import { neighbourhood } from "../src/neighbourhood";
import type { Graph } from "../src/protocol";

describe("an invocation", () => {
  it("is read as people type it", () => {
    assert.deepEqual(parseInvocation("7"), [7, 0, 0]);
    assert.deepEqual(parseInvocation(" 1, 2 ,3 "), [1, 2, 3]);
    assert.deepEqual(parseInvocation("1 2"), [1, 2, 0]);
  });

  it("is refused unless it is up to three 32-bit numbers", () => {
    for (const text of ["", "-1", "1.5", "1,,2", "1,2,3,4", "4294967296", "x"]) {
      assert.equal(parseInvocation(text), undefined, text);
    }
  });
});

describe("a large graph", () => {
  it("is cut to the blocks nearest the cursor, with no loose edge", () => {
    const start = { line: 0, character: 0 };
    const names = Array.from({ length: 10_000 }, (_, index) => `%${index}`);
    const chain: Graph = {
      function: "%main",
      blocks: names.map((name) => ({ name, range: { start, end: start }, lines: [], hasError: false })),
      edges: names.slice(1).map((to, index) => ({ from: `%${index}`, to, kind: "branch" })),
    };
    const { blocks, edges } = neighbourhood(chain, "%500", 5);
    assert.equal(blocks.map(({ name }) => name).join(" "), "%498 %499 %500 %501 %502");
    assert.equal(edges.length, 4);
  });
});

describe("a host file", () => {
  it("reaches the server only if it may hold assembly", () => {
    for (const text of ['"%x = OpLabel"', '"OpReturn\\n"', "  OpStore %a %b", '"OpCapability Int8"']) {
      assert.ok(mayHoldAssembly("cpp", text), text);
    }
    for (const text of ["case spv::OpLoad:", 'add("OpIAdd");', "Options options;"]) {
      assert.ok(!mayHoldAssembly("cpp", text), text);
    }
    assert.ok(mayHoldAssembly("markdown", "```spvasm\n"));
    assert.ok(!mayHoldAssembly("markdown", "OpStore %a %b"));
  });
});
