import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { expressionAt } from "../src/debug/expression";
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

describe("the expression under the pointer", () => {
  function at(marked: string, view: "assembly" | "source"): string | undefined {
    const line = marked.replace("$0", "");
    const found = expressionAt(line, marked.indexOf("$0"), view);
    return found && line.slice(found.start, found.end);
  }

  it("is a path up to the step that is pointed at", () => {
    assert.equal(at("%a = OpLoad %t $0%ptr", "assembly"), "%ptr");
    assert.equal(at("%a = OpFNegate %t %1$02", "assembly"), "%12");
    assert.equal(at(";! expect %do$0ts[2].mass = 1", "assembly"), "%dots");
    assert.equal(at(";! expect %dots[$02].mass = 1", "assembly"), "%dots[2]");
    assert.equal(at(";! expect %dots[2].m$0ass = 1", "assembly"), "%dots[2].mass");
    assert.equal(at(";! expect o$0ut:0[1, 2] = 1", "assembly"), "out:0");
    assert.equal(at(";! expect out:0[1, $02] = 1", "assembly"), "out:0[1, 2]");
    assert.equal(at("r = io.v[$0i].x;", "source"), "i");
    assert.equal(at("r = io.v[i].$0x;", "source"), "io.v[i].x");
  });

  it("is neither an opcode nor a number", () => {
    assert.equal(at("%a = OpL$0oad %t %ptr", "assembly"), undefined);
    assert.equal(at("r = v * $02.0;", "source"), undefined);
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
