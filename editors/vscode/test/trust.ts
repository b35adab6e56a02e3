import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

const restricted = (code: Workbench) => code.find('[id="status.workspaceTrust"]');

export function untrustedTests(code: Workbench): void {
  code.test("is checked, but runs neither a shader nor a server of its own choosing", async () => {
    await restricted(code).waitFor();
    const server = code.path("server.sh");
    await writeFile(server, `#!/bin/sh\ntouch "$0.ran"\n`, { mode: 0o755 });
    await code.withSettings({ "spvasm.serverPath": server }, async () => {
      await code.page.reload();
      await restricted(code).waitFor();
      await code.open("saxpy.spvasm");
      await shows(code.target, /vulkan1\.1/);
      await code.lens("Run");
      const results = await code.panel("results");
      await shows(results.getByRole("alert"), /Nothing runs in an untrusted workspace/);
      await counts(results.locator("table"), 0);
      assert.ok(!existsSync(`${server}.ran`));
    });
  });
}

export async function trust(code: Workbench): Promise<void> {
  // The browser stores the decision a moment after it is made, and a reload before that forgets it.
  await eventually(async () => {
    await restricted(code).click();
    await code
      .find(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await restricted(code).waitFor({ state: "hidden" });
    await code.page.waitForTimeout(2000);
    await code.page.reload();
    // A .spv that is opened before the extension has loaded gets VS Code's own editor.
    await code.open("saxpy.spvasm");
    assert.equal(await restricted(code).count(), 0, "the workspace is still restricted");
  });
  await code.closeAll();
  await code.command("View: Close Primary Side Bar");
}
