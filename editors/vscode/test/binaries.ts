import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { counts, shows, type Workbench } from "./workbench";

export const assemble = (text: string) =>
  execFileSync("spirv-as", ["--target-env", "vulkan1.1", "-o", "-", "-"], { input: text });

export function binaryTests(code: Workbench): void {
  code.test("opens a .spv as read-only assembly, with the server's features, and follows the file", async () => {
    const text = await code.read("collatz.spvasm");
    await code.open("view.spv", assemble(text));
    await shows(code.text, /OpCapability Shader/);
    await shows(code.find(".tab"), /^view\.spv\.asm$/);

    const listing = execFileSync("spirv-dis", [code.path("view.spv")], { encoding: "utf8" });
    await code.goTo("OpTypeVector %ui$0nt", listing);
    await code.press("F12");
    await shows(code.position, new RegExp(`Ln ${await code.lineOf("%uint = OpTypeInt", listing)},`));
    await code.type("x");
    await shows(code.find(".monaco-editor-overlaymessage"), /read-only/);

    await counts(code.squiggles, 0);
    await writeFile(code.path("view.spv"), assemble(text.replace("OpTypeVector %uint 3", "OpTypeVector %void 3")));
    await shows(code.text, /OpTypeVector %void/);
    await code.squiggles.first().waitFor();
  });

  code.test("says why a .spv that holds text cannot be shown", async () => {
    await code.open("text.spv", "OpCapability Shader\n");
    await shows(code.text, /Cannot disassemble this file: .*assembly/);
  });

  code.test("names the damage of a .spv as its one problem, also after a restart", async () => {
    const sound = assemble(await code.read("collatz.spvasm"));
    const smallBound = Buffer.from(sound);
    smallBound.writeUInt32LE(5, 12);
    const damaged: [Buffer, RegExp][] = [
      [Buffer.concat([sound, Buffer.alloc(2)]), /2 of a word's 4 bytes/],
      [Buffer.concat([sound, Buffer.alloc(16)]), /word count of 0/],
      [sound.subarray(0, -8), /cut short/],
      [smallBound, /below the bound, 5/],
    ];
    await code.open("damaged.spv", sound);
    await code.command("Problems: Focus on Problems View");
    const problems = code.find(".markers-panel .marker-message-details-container");
    for (const [bytes, cause] of damaged) {
      await writeFile(code.path("damaged.spv"), bytes);
      await shows(problems, cause);
      await counts(problems, 1);
    }
    await code.withSettings({ "spvasm.serverPath": code.path("absent") }, () => counts(problems, 0));
    await shows(problems, /below the bound, 5/);
    await writeFile(code.path("damaged.spv"), sound);
    await counts(problems, 0);
    await code.command("View: Toggle Panel Visibility");
  });

  code.test("marks the view of a .spv while the file is deleted, and keeps it over a reload", async () => {
    const bytes = assemble(await code.read("collatz.spvasm"));
    await code.open("kept.spv", bytes);
    await shows(code.find(".tab"), /^kept\.spv\.asm$/);
    const markedTab = code.find('.tab .monaco-icon-label[aria-label*="Deleted"]');
    await rm(code.path("kept.spv"));
    await counts(markedTab, 1);
    await writeFile(code.path("kept.spv"), bytes);
    await counts(markedTab, 0);

    const reloaded = code.page.waitForEvent("load");
    await code.command("Developer: Reload Window");
    await reloaded;
    await shows(code.find(".tab"), /^kept\.spv\.asm$/);
    await shows(code.text, /OpCapability Shader/);
    await code.target.waitFor();
  });

  code.test("warns when it has assembled a module with errors", async () => {
    await code.open(
      "invalid.spvasm",
      (await code.read("saxpy.spvasm")).replace("OpStore %y_ptr %sum", "OpStore %y_ptr %i"),
    );
    await code.command("SPIR-V: Assemble to a File...");
    await code.answer(/Assemble to/, code.path("invalid.spv"), code.path("invalid.spv"));
    await shows(code.notifications, /Wrote \d+ bytes to invalid\.spv, but the module has 1 error\./);
  });

  code.test("assembles to a file as spirv-as does, and disassembles it again", async () => {
    await code.open("collatz.spvasm");
    await code.command("SPIR-V: Assemble to a File...");
    await code.answer(/Assemble to/, code.path("collatz.spv"), code.path("out.spv"));
    await shows(code.notifications, /Wrote \d+ bytes to out\.spv/);
    const [ours, theirs] = [await readFile(code.path("out.spv")), assemble(await code.read("collatz.spvasm"))];
    // Each tool has its own generator word.
    assert.deepEqual(ours.fill(0, 8, 12), theirs.fill(0, 8, 12));

    await code.open("out.spv");
    await code.command("SPIR-V: Disassemble to a File...");
    await code.answer(/Disassemble to/, code.path("out.spvasm"), code.path("back.spvasm"));
    await shows(code.find(".tab.active"), /back\.spvasm/);
    assert.match(await code.read("back.spvasm"), /OpEntryPoint GLCompute %\w+ "main"/);
  });
}
