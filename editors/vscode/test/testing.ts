// The Testing view.

import assert from "node:assert/strict";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { after, before } from "node:test";
import { assemble } from "./binaries";
import { eventually } from "./eventually";
import { racingModule } from "./modules";
import { counts, shows, type Workbench } from "./workbench";

export function testingTests(code: Workbench): void {
  const rows = () => code.find(".test-explorer .monaco-list-row");
  const row = (label: string) => rows().and(code.find(`[aria-label*=${JSON.stringify(label)}]`));
  const icons = (kind: string) => code.editor.locator(`.glyph-margin-widgets .codicon-testing-${kind}-icon`);

  before(() => code.command("Testing: Focus on Test Explorer View"));
  after(() => code.command("View: Close Primary Side Bar"));

  async function runTestsOf(file: string): Promise<void> {
    await eventually(async () => {
      await row(file).first().hover({ timeout: 5000 });
      await row(file)
        .first()
        .getByRole("button", { name: /^Run Test/ })
        .click({ timeout: 5000 });
    });
  }

  code.test("runs expectations, and keeps each verdict with its own, marked as outdated after an edit", async () => {
    const saxpy = await code.read("saxpy.spvasm");
    await code.open("tested.spvasm", saxpy.replace("[1.0, 3.0, 5.0]", "[1.0, 3.0, 6.0]"));
    // This one is found though it is not open.
    await shows(rows(), /mandelbrot\.spvasm/);
    await code.lens("Run");
    const results = await code.panel("results");
    await shows(results.locator(".position"), /^0–99/);

    await code.goToLine(1);
    await code.command("Test: Run Tests in Current File");
    await counts(icons("failed"), 1);
    await counts(icons("passed"), 1);
    await row("tested.spvasm (Failed)").waitFor();
    await results.locator(".buffer[open]").getByTitle("Last page").click();
    await shows(results.locator(".buffer[open] td"), /^401\.0 .* 511\.0$/);

    await code.goTo("$0;! expect");
    await code.page.keyboard.insertText(";! expect %y[9] = 19.0\n");
    if (!(await row("%y[0..3]").isVisible())) await row("tested.spvasm").locator(".monaco-tl-twistie").click();
    await row("%y[9] = 19.0 (Not yet run)").waitFor();
    await row("within 1e-6 (Failed), outdated").waitFor();
    await row("range(1, 513, 2) (Passed)").and(row("outdated")).waitFor();
  });

  code.test("follows a folder that is renamed or deleted, and fails a mistyped expectation", async () => {
    const saxpy = await code.read("saxpy.spvasm");
    await mkdir(code.path("before"));
    await writeFile(code.path("before/a-typo.spvasm"), saxpy.replace(/;! expect.*\n;! expect/, ";! expcet"));
    // The label of a row for screen readers names the folder in place of the file.
    await shows(row("before/"), /a-typo\.spvasm/);
    await rename(code.path("before"), code.path("after"));
    await shows(row("after/"), /a-typo\.spvasm/);
    await counts(row("before/"), 0);
    await runTestsOf("after/");
    await row("after/ (Errored)").waitFor();
    await rm(code.path("after"), { recursive: true });
    await counts(row("after/"), 0);
  });

  code.test("fails a test whose run has a fault, which the panel lists", async () => {
    await code.withSettings({ "spvasm.run.device": "sim" }, async () => {
      await code.open("a-race.spvasm", racingModule(await code.read("collatz.spvasm")));
      await code.lens("Run");
      const results = await code.panel("results");
      await eventually(async () => {
        await results.getByRole("button", { name: "Run" }).click();
        await results.locator(".faults").waitFor({ timeout: 5000 });
      });
      const line = await code.lineOf("OpStore %out");
      await shows(results.locator(".faults .failed"), new RegExp(`data-race at line ${line}\\b.* writes`));
      await counts(results.locator(".expectations .passed"), 1);
      await results.locator(".faults .failed button").click();
      await shows(code.position, new RegExp(`Ln ${line},`));
      await code.squiggles.first().waitFor();

      await runTestsOf("a-race.spvasm");
      await row("a-race.spvasm (Failed)").waitFor();
    });
  });

  code.test("runs, records and tests a binary with the statements beside it", async () => {
    const statements = ";! groups 1\n;! 0:0 = fill(0, 32)\n";
    await writeFile(code.path("a-built.spv.run"), statements);
    await code.open("a-built.spv", assemble(await code.read("collatz.spvasm")));
    await code.command("SPIR-V: Run");
    const results = await code.panel("results");
    await shows(results.locator("td"), /^0 0 1 7 2 5 8 16 /);
    await results.getByRole("button", { name: "Record" }).click();
    await eventually(async () => assert.match(await code.read("a-built.spv.run"), /expect .*0, 0, 1, 7, 2, 5/s));
    await runTestsOf("a-built.spv.run");
    await row("a-built.spv.run (Passed)").waitFor();
    await rm(code.path("a-built.spv.run"));
  });
}
