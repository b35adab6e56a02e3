// The results panel says only what is true of the present text, and shows frames.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

/** The middle of a pixel in the picture of a frame of 64 × 64, which is enlarged four times. */
const middleOf = (x: number, y: number) => ({ position: { x: 4 * x + 2, y: 4 * y + 2 } });

export function resultsTests(code: Workbench): void {
  code.test("says when the file has changed or the server has restarted, and then shows new numbers", async () => {
    await code.open("stale.spvasm", await code.read("saxpy.spvasm"));
    await code.command("SPIR-V: Restart the Server");
    await code.lens("Run");
    const results = await code.panel("results");
    await shows(results.locator("td"), /^1\.0 3\.0 5\.0 /);
    await counts(results.getByRole("status"), 0);

    await code.command("SPIR-V: Restart the Server");
    await shows(results.getByRole("status"), /server has restarted/);
    await code.goTo("scale: $02.0");
    await code.type("1");
    await shows(results.getByRole("status"), /file has changed/);

    // This run has the same id as the first, since each is the first of its server.
    await results.getByRole("button", { name: "Run" }).click();
    await shows(results.locator("td"), /^1\.0 13\.0 25\.0 /);
    await counts(results.locator(".expectations .failed"), 2);
    await counts(results.getByRole("status"), 0);

    await code.goToLine(1);
    await code.command("SPIR-V: Record the Results as Expectations");
    await shows(code.notifications, /Recorded 2 expectations/);
    await shows(code.text, /expect %y\[0\.\.3\] = \[1\.0, 13\.0, 25\.0\] within 1e-6/);
  });

  code.test("shows a frame that follows edits, with the values and the trace of a pixel", async () => {
    await code.open("frame.spvasm", await code.read("disc.spvasm"));
    await code.lens("Run");
    const results = await code.panel("results");
    const frame = results.locator(".image").first();
    const reads = (picture: Locator, x: number, y: number, expected: RegExp) =>
      eventually(async () => {
        await picture.locator("img").hover(middleOf(0, 0));
        await picture.locator("img").hover(middleOf(x, y));
        await picture.locator(".reading", { hasText: expected }).waitFor({ timeout: 3000 });
      });
    await reads(frame, 20, 40, /^x 20, y 40: 0\.0, 0\.0, 1\.0, 1\.0$/);
    await reads(results.locator(".image").nth(1), 48, 32, /^x 48, y 32: 0\.51\d+$/);

    await frame.locator("img").click(middleOf(48, 32));
    await shows(results.locator(".facts"), /traced 48,32,0/);
    await frame.locator(".pixel.traced").waitFor();
    await code.goTo("$0%distance =");
    await shows(code.text, /Length %at = 0\.51/);

    await results.getByLabel("On edit").check();
    try {
      await code.goTo("OpStore %colour %texel$0");
      await code.type("x");
      await shows(results.getByRole("alert"), /error/);
      await counts(results.locator("img"), 3);
      await code.press("Escape", "Backspace", "Escape");
      await code.goTo("%float_1 = OpConstant %float $01");
      await code.page.keyboard.insertText("0.");
      // Only a disc of a tenth of the radius is left.
      await reads(frame, 20, 40, /^x 20, y 40: 0\.0, 0\.0, 0\.0, 0\.0$/);
      await counts(results.getByRole("alert"), 0);
    } finally {
      await results.getByLabel("On edit").uncheck();
      await eventually(async () => assert.notEqual((await code.userSettings())["spvasm.run.onEdit"], true));
    }
  });
}
