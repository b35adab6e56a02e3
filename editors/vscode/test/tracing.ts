import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

async function names(blocks: Locator, expected: string): Promise<void> {
  await eventually(async () => assert.equal((await blocks.locator(".name").allTextContents()).join(" "), expected));
}

export function tracingTests(code: Workbench): void {
  const line = (text: string) => code.text.locator(".view-line").filter({ hasText: new RegExp(`${text}\\s=`) });
  const opacity = (id: string, expected: string) =>
    eventually(async () => {
      const word = line(id).locator("span:not(:has(span))", { hasText: "Op" }).first();
      assert.equal(await word.evaluate((span) => getComputedStyle(span).opacity), expected);
    });

  code.test("draws the function's graph, marks errors, and goes to a block on a click", async () => {
    await code.open("collatz.spvasm");
    await code.goTo("$0%low =");
    await code.command("SPIR-V: Show the Control-Flow Graph");
    const graph = await code.panel("graph");
    await names(graph.locator(".block"), "%entry %loop %test %odd %even %join %next %done");
    await names(graph.locator(".block.current"), "%test");
    await counts(graph.locator(".edge.branch"), 9);
    await counts(graph.locator(".edge.merge"), 2);
    await counts(graph.locator(".edge.continue"), 1);

    await graph.getByRole("button", { name: "Go to %even" }).click();
    await shows(code.position, new RegExp(`Ln ${await code.lineOf("%even = OpLabel")},`));
    await names(graph.locator(".block.current"), "%even");

    // A drag that starts and ends on a block is no click on it.
    await graph.getByRole("button", { name: "Go to %odd" }).hover({ position: { x: 10, y: 10 } });
    await code.page.mouse.down();
    await graph.getByRole("button", { name: "Go to %odd" }).hover({ position: { x: 60, y: 10 } });
    await code.page.mouse.up();
    await code.page.waitForTimeout(1000);
    await names(graph.locator(".block.current"), "%even");

    await code.goTo("%n %three$0");
    await code.type("s");
    await names(graph.locator(".block.error"), "%odd");

    // The error of this branch stands at the OpPhi of %join.
    await code.press("Escape", "Backspace", "Escape");
    await code.goTo("OpBranch $0%join");
    await code.press("Shift+End");
    await code.page.keyboard.insertText("%even");
    await names(graph.locator(".block.error"), "%odd %join");
  });

  code.test("shows traced values, dims what did not run, and clears both on an edit", async () => {
    await code.open("collatz.spvasm");
    await code.command("SPIR-V: Trace an Invocation...");
    await code.answer(/Trace an Invocation/, "0,0,0", "16");
    await shows((await code.panel("results")).locator(".facts"), /traced 16,0,0/);
    await code.goTo("$0%odd = OpLabel");
    await shows(line("%id"), /16, 0, 0/);
    await opacity("%triple", "0.4");
    await opacity("%half", "1");

    await code.command("SPIR-V: Show the Control-Flow Graph");
    const graph = await code.panel("graph");
    await names(graph.locator(".block.skipped"), "%odd");
    await counts(graph.locator(".edge.traced"), 7);
    await graph.getByLabel("Instructions").uncheck();
    await graph.getByTitle("Zoom in").click();
    await code.goTo("$0%test = OpLabel");
    await code.screenshot("trace");

    await code.goTo("%ha$0lf =");
    await code.command("Show or Focus Hover");
    await shows(code.find(".monaco-hover:visible"), /\b8\b.*\b4\b.*\b2\b.*\b1\b/);

    await code.command("SPIR-V: Show a Turn of a Loop...");
    await code.answer(/Show a Turn/, "", "3");
    await shows(line("%half"), /%one = [^,]*\b2\b[^,]*$/);

    await code.goTo("OpBranch %loop$0");
    await code.type(" ");
    await shows(line("%id"), /%global_id$/);
    await opacity("%triple", "1");
    await counts(graph.locator(".block.traced, .block.skipped"), 0);
  });

  code.test("traces from the code lens, and another invocation from the results panel", async () => {
    await code.open("saxpy.spvasm");
    await code.lens("Trace");
    const results = await code.panel("results");
    await shows(results.locator(".facts"), /traced 0,0,0/);
    await results.getByLabel("Invocation", { exact: true }).fill("21");
    await code.press("Enter");
    await code.goTo("$0%sum =");
    await shows(line("%sum"), /43/);
    await code.screenshot("results");
    // Each hint is in view, though the panel takes half of the width.
    const edge = (await code.editor.boundingBox()) ?? assert.fail("no editor");
    const ends = await code.text
      .locator(".view-line > span")
      .evaluateAll((spans) => spans.map((span) => span.getBoundingClientRect().right));
    assert.ok(Math.max(...ends) <= edge.x + edge.width);
    await code.command("SPIR-V: Clear the Trace");
    await shows(line("%sum"), /%y_i$/);

    await code.lens("Run");
    await shows(results.locator(".facts"), /\d (µs|ms|s)$/);
    await code.lens("Trace");
    await shows(results.locator(".facts"), /traced 21,0,0/);
  });
}
