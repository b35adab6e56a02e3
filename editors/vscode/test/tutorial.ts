// The steps of docs/tutorial.md that happen in VS Code. They also make the README's pictures.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { DebugViews } from "./debugViews";
import { counts, shows, type Workbench } from "./workbench";

/** The README shows two pictures side by side, so they are of a narrow editor alone. */
const EDITOR = { x: 0, y: 35, width: 800, height: 474 };

/** The tutorial's shader after its first edits. Each is a block of a diff. */
async function draftAfter(editCount: number): Promise<string> {
  let text = await readFile("../../examples/smooth.spvasm.draft", "utf8");
  const blocks = (await readFile("../../docs/tutorial.md", "utf8")).split("```diff\n").slice(1, editCount + 1);
  for (const block of blocks) {
    for (const diff of block.slice(0, block.indexOf("```")).split("@@\n")) {
      const before = diff.replace(/^\+.*\n/gm, "").replace(/^./gm, "");
      const after = diff.replace(/^-.*\n/gm, "").replace(/^./gm, "");
      assert.ok(text.includes(before), before);
      text = text.replace(before, after);
    }
  }
  return text;
}

export function tutorialTests(code: Workbench): void {
  const debug = new DebugViews(code);
  const icons = (kind: string) => code.editor.locator(`.glyph-margin-widgets .codicon-testing-${kind}-icon`);

  debug.test("stops at the race, and goes to its other access", async () => {
    await code.open("racing.spvasm", await draftAfter(1));
    await code.press("F5");
    await debug.stopsAt(/%next = OpLoad/);
    await shows(debug.exception, /data-race.*invocation 0,0,0 reads `%tile\[1\]`, which invocation 1,0,0 writes/);
    await code.screenshot("fault", EDITOR, EDITOR.width);
    await debug.click("Other Access");
    await debug.stopsAt(/OpStore %own_ptr/);
    await shows(debug.focus, /invocation 1,0,0/);
  });

  debug.test("finds who wrote a wrong value, from an expectation and from a variable", async () => {
    await code.open("wrong.spvasm", await draftAfter(3));
    await code.goTo("$0;! expect");
    await code.command("SPIR-V: Who Wrote This?");
    await debug.stopsAt(/OpStore %y_ptr/);
    await shows(debug.focus, /invocation 2,0,0/);
    await shows(code.text, /%after = 3 .*%j = 0 /);
    await code.screenshot("debugger", EDITOR, EDITOR.width);

    await debug.showSideBar();
    await debug.fold("Watch");
    await debug.fold("Breakpoints");
    await debug.setUnfolded("Ids", false);
    await debug.setUnfolded("Workgroup", true);
    await debug.setUnfolded("%tile", true);
    await code.menu(debug.variable("[0]"), "Who Wrote This?");
    await debug.stopsAt(/OpStore %own_ptr/);
    await shows(debug.focus, /invocation 0,0,0/);
    await debug.stop();

    await code.lens("Run");
    await (await code.panel("results")).getByRole("button", { name: "Who wrote this?" }).click();
    await debug.stopsAt(/OpStore %y_ptr/);
    await shows(debug.focus, /invocation 2,0,0/);
  });

  debug.test("debugs a test, which stops at its failure and gets its verdict", async () => {
    await code.open("tested-again.spvasm", await draftAfter(3));
    await code.editor.locator(".testing-run-glyph").waitFor();
    await code.command("Test: Debug Tests in Current File");
    await shows(debug.exception, /%y\[2\] is 25\.0, not 60\.0/);
    await debug.click("Wrong Value");
    await debug.stopsAt(/OpStore %y_ptr/);
    await code.press("F5");
    await debug.stopsAt(/expect %y/);
    await code.press("F5");
    await counts(debug.toolbar, 0);
    await counts(icons("failed"), 1);

    await code.goTo("$0;! expect");
    await code.command("Test: Peek Output");
    await code.find(".test-output-peek").getByText("Who Wrote This?").click();
    await shows(debug.focus, /invocation 2,0,0/);
  });
}
