import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { after } from "node:test";
import { counts, shows, type Workbench } from "./workbench";

const restricted = (code: Workbench) => code.find('[id="status.workspaceTrust"]');

/** Makes the folder ask for a server of its own, which leaves a mark if it is run. */
export async function plantServer(code: Workbench): Promise<void> {
  await writeFile(code.path("server.sh"), `#!/bin/sh\ntouch "$0.ran"\n`, { mode: 0o755 });
  await code.writeSettings({ "spvasm.serverPath": code.path("server.sh") });
}

export function untrustedTests(code: Workbench): void {
  after(() => code.writeSettings({}));

  code.test("is checked, but runs neither a shader nor a server of its own choosing", async () => {
    await restricted(code).waitFor();
    await code.open("saxpy.spvasm");
    await shows(code.target, /vulkan1\.1/);
    await code.lens("Run");
    const results = await code.panel("results");
    await shows(results.getByRole("alert"), /Nothing runs in an untrusted workspace/);
    await counts(results.locator("table"), 0);
    assert.ok(!existsSync(code.path("server.sh.ran")));
  });
}

export async function trust(code: Workbench): Promise<void> {
  await restricted(code).click();
  await code
    .find(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await restricted(code).waitFor({ state: "hidden" });
  // A .spv that is opened before the extension has loaded gets VS Code's own editor.
  await code.open("saxpy.spvasm");
  await shows(code.target, /vulkan1\.1/);
  await code.closeAll();
  await code.command("View: Close Primary Side Bar");
}
