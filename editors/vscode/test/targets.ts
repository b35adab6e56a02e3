import assert from "node:assert/strict";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { assemble } from "./binaries";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

/** Valid under plain SPIR-V, and not under Vulkan, which has no Linkage. */
const LIBRARY = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

export function targetTests(code: Workbench): void {
  /** Changes a spvasm.toml as a terminal would, and waits for the status bar and the findings to follow. */
  async function followsEachChange(config: string): Promise<void> {
    try {
      for (const env of ["vulkan1.1", "spv1.4", "vulkan1.3"]) {
        // The watcher of a new folder starts a moment after the file opens.
        await eventually(async () => {
          await writeFile(config, `target = "${env}"`);
          await code.target.filter({ hasText: `${env} (from spvasm.toml)` }).waitFor({ timeout: 2000 });
        });
        await counts(code.squiggles, env.startsWith("vulkan") ? 1 : 0);
      }
    } finally {
      await rm(config);
    }
    await shows(code.target, /spv1\.6/);
  }

  code.test("follows a spvasm.toml in the workspace", async () => {
    await code.open("library.spvasm", LIBRARY);
    await followsEachChange(code.path("spvasm.toml"));
  });

  code.test("follows a spvasm.toml outside the workspace", async () => {
    await code.open("library.spvasm", LIBRARY);
    await followsEachChange(code.path("../spvasm.toml"));
  });

  code.test("takes a file's target comment back", async () => {
    await code.open("chosen.spvasm", `;! target vulkan1.2\n${LIBRARY}`);
    await shows(code.target, /vulkan1\.2.*comment/);
    await code.target.click();
    await code.pick("Automatic");
    await shows(code.text, /^OpCapability Shader/);
    await shows(code.target, /spv1\.6/);
  });

  code.test("picks a target for a .spv under a spvasm.toml, and takes it back", async () => {
    await mkdir(code.path("built"));
    await writeFile(code.path("built/spvasm.toml"), 'target = "spv1.5"');
    await writeFile(code.path("built/library.spv"), assemble(LIBRARY));
    await code.open("built/library.spv");
    await shows(code.target, /spv1\.5 \(from spvasm\.toml\)/);
    await code.target.click();
    await code.pick("vulkan1.2");
    await shows(code.target, /vulkan1\.2 \(from your choice for this file\)/);
    await counts(code.squiggles, 1);
    assert.equal((await code.userSettings())["spvasm.target"], undefined);

    await code.target.click();
    await shows(code.find(".quick-input-list"), /Automatic/);
    await code.pick("Automatic");
    await shows(code.target, /spv1\.5 \(from spvasm\.toml\)/);
    await counts(code.squiggles, 0);
  });
}
