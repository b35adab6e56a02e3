import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { counts, shows, type Workbench } from "./workbench";

const assemble = (text: string) =>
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
