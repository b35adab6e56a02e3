import assert from "node:assert/strict";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

export function runningTests(code: Workbench): void {
  const saxpyWith = async (from: string | RegExp, to: string) => (await code.read("saxpy.spvasm")).replace(from, to);

  code.test("shows a run's buffers as tables and plots, with the device and its time", async () => {
    await code.open("saxpy.spvasm");
    await code.lens("Run");
    const results = await code.panel("results");
    const y = results.locator(".buffer[open]");
    await shows(y.locator("summary"), /%y .*f32.* written/);
    await shows(y.locator("td"), /^1\.0 3\.0 5\.0 7\.0 /);
    // y[0] stays 1.0, and the page holds 100 rows.
    await counts(y.locator("td.changed"), 99);
    await shows(y.locator(".y-axis"), /^511 1$/);
    await shows(results.locator(".facts"), /\w.*\d (µs|ms|s)$/);
    await counts(results.locator(".expectations .passed"), 2);

    await y.getByTitle("Last page").click();
    await shows(y.locator("td"), /^401\.0 .* 511\.0$/);
  });

  code.test("runs unsaved text, and then again on each save", async () => {
    await code.open("save.spvasm", await code.read("saxpy.spvasm"));
    await code.goTo("scale: $02.0");
    await code.type("1");
    await code.command("SPIR-V: Run");
    const results = await code.panel("results");
    await shows(results.locator("td"), /^1\.0 13\.0 25\.0 /);
    await shows(results.locator(".expectations .failed"), /13/);

    await results.getByLabel("On save").check();
    await eventually(async () => assert.equal((await code.userSettings())["spvasm.run.onSave"], true));
    await code.goTo("scale: $02.0");
    await code.type("1");
    await code.press("Control+s");
    await shows(results.locator("td"), /^1\.0 113\.0 225\.0 /);
    await results.getByLabel("On save").uncheck();
    await eventually(async () => assert.notEqual((await code.userSettings())["spvasm.run.onSave"], true));
  });

  code.test("pages through two million elements", async () => {
    const inputs =
      ";! groups 32768\n;! %params = { scale: 2.0 }\n;! %x = range(0, 2097152)\n;! %y = fill(1.0, 2097152)\n";
    await code.open("large.spvasm", await saxpyWith(/;! groups[^]*?\n\n/, inputs));
    await code.lens("Run");
    const y = (await code.panel("results")).locator(".buffer[open]");
    await shows(y.locator(".position"), /of 2,097,152/);
    await y.getByLabel("Go to row").fill("2000001");
    await code.press("Enter");
    await shows(y.locator("tr.marked"), /2000001.* 4000003\.0$/);
    await counts(y.locator("tbody tr"), 100);
  });

  code.test("shows an image, in a light theme too", async () => {
    await code.page.emulateMedia({ colorScheme: "light" });
    try {
      await code.open("mandelbrot.spvasm");
      await code.lens("Run");
      const results = await code.panel("results");
      const image = results.locator("img");
      await eventually(async () =>
        assert.equal(await image.evaluate((img: HTMLImageElement) => img.naturalWidth), 384),
      );
      await image.hover({ position: { x: 0, y: 0 } });
      await shows(results.locator(".reading"), /^x 0, y 0: 3[5-7], [4-6], 9[4-6], 255$/);
      await eventually(async () => assert.match((await results.getAttribute("class")) ?? "", /vscode-light/));
    } finally {
      await code.page.emulateMedia({ colorScheme: "dark" });
    }
  });

  code.test("keeps a module's strings as text", async () => {
    const markup = "<img src=x onerror=alert(1)>[a](command:workbench.action.quit)";
    await code.open("markup.spvasm", await saxpyWith(/"data"|"main"/g, `"${markup}"`));
    await code.lens("Run");
    const results = await code.panel("results");
    await shows(results, /<img src=x onerror=alert\(1\)>/);
    await counts(results.locator("img, a"), 0);

    await code.goTo("%Flo$0ats = OpTypeStruct");
    await code.command("Show or Focus Hover");
    const hover = code.find(".monaco-hover:visible");
    await shows(hover, /<img src=x onerror=alert\(1\)>\[a\]\(command:/);
    await counts(hover.locator('img, a[data-href^="command:workbench"]'), 0);
  });

  code.test("says why a module with an error does not run", async () => {
    await code.open("broken.spvasm", await saxpyWith("OpFAdd", "OpIAdd"));
    await code.lens("Run");
    await shows((await code.panel("results")).getByRole("alert"), /error/);
  });

  code.test("shows the progress of a long run, and cancels it", async () => {
    await code.withSettings({ "spvasm.run.timeout": 600 }, async () => {
      // From 1 the sequence goes round 4, 2, 1, and never reaches 3.
      const endless = (await code.read("collatz.spvasm")).replace(/OpUGreaterThan.*/, "OpINotEqual %bool %n %three");
      await code.open(
        "endless.spvasm",
        endless.replace("groups 1", "groups 65535").replace("%zero %i\n", "%zero %zero\n"),
      );
      await code.lens("Run");
      await shows(code.notifications, /Running endless\.spvasm/);
      await code.notifications.getByRole("button", { name: "Cancel" }).click();
      await shows((await code.panel("results")).locator(".facts"), /cancelled/);
    });
  });

  code.test("runs on the device that is picked", async () => {
    await code.open("saxpy.spvasm");
    await code.command("SPIR-V: Select a Device...");
    await code.pick("Simulator");
    await eventually(async () => assert.equal((await code.userSettings())["spvasm.run.device"], "sim"));
    await code.lens("Run");
    await shows((await code.panel("results")).locator(".facts"), /simulator.*no faults/i);

    await code.goToLine(1);
    await code.command("SPIR-V: Select a Device...");
    await code.pick(/llvmpipe/);
    await eventually(async () => assert.match(String((await code.userSettings())["spvasm.run.device"]), /llvmpipe/));
    await code.lens("Run");
    const results = await code.panel("results");
    await shows(results.locator(".facts"), /llvmpipe/);
    await code.withSettings({ "spvasm.run.device": "no such card" }, () =>
      eventually(async () => {
        await results.getByRole("button", { name: "Run" }).click();
        await results.getByRole("alert").getByText("no such card").waitFor({ timeout: 5000 });
      }),
    );
  });
}
