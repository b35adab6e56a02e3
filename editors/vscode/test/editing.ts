import assert from "node:assert/strict";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

export function editingTests(code: Workbench): void {
  const hover = () => code.find(".monaco-hover:visible");
  const openSaxpy = async (name: string) => code.open(name, await code.read("saxpy.spvasm"));

  code.test("underlines a mistake as it is typed, and explains it", async () => {
    await code.open("saxpy.spvasm");
    await code.goTo("OpFAdd %float %scaled %y_i$0");
    await counts(code.squiggles, 0);
    await code.press("Backspace", "Backspace", "Backspace");
    await code.page.keyboard.insertText("count");
    await counts(code.squiggles, 1);
    await code.press("Escape", "ArrowLeft");
    await code.command("Show or Focus Hover");
    await shows(hover(), /%count.*OpFAdd.*u32/);
    await shows(code.text, /y\.data\[i\]/);
    await code.screenshot("editing", { x: 0, y: 35, width: 1100, height: 580 });
  });

  code.test("goes to a definition on F12", async () => {
    await code.open("saxpy.spvasm");
    await code.goTo("OpFMul %float %sc$0ale");
    await code.press("F12");
    await shows(code.position, new RegExp(`Ln ${await code.lineOf("%scale = OpLoad")},`));
    await counts(code.find(".tab"), 1);
  });

  code.test("completes an opcode and an id", async () => {
    await code.open("saxpy.spvasm");
    await code.goTo("OpFAdd %float %scaled %y_i$0");
    await code.press("Enter");
    // Only the last word is typed: VS Code asks for no list while it waits for that of an earlier word.
    await code.page.keyboard.insertText("%minus = ");
    await code.type("OpFNeg");
    const chosen = code.find(".suggest-widget.visible .monaco-list-row.focused");
    await shows(chosen, /^OpFNegate/);
    await code.press("Enter", "Escape", "Escape", "End", "Shift+Home");
    await shows(code.text, /%minus = OpFNegate/);
    await code.page.keyboard.insertText("%minus = OpFNegate %float ");
    await code.type("%su");
    await shows(chosen, /^%sum/);
    await code.press("Enter");
    await shows(code.text, /%minus = OpFNegate %float %sum/);
    await counts(code.squiggles, 0);
  });

  code.test("renames an id, also in run comments", async () => {
    await openSaxpy("rename.spvasm");
    await code.goTo("%par$0ams = OpVariable");
    await code.press("F2");
    await code.find(".rename-box input:visible").fill("%knobs");
    await code.press("Enter");
    await shows(code.text, /%knobs = OpVariable/);
    await code.press("Control+s");
    const expected = plainWords(await code.read("saxpy.spvasm")).replaceAll("%params", "%knobs");
    await eventually(async () => assert.equal(plainWords(await code.read("rename.spvasm")), expected));
  });

  code.test("mends a misspelt id with a quick fix", async () => {
    await code.open("fix.spvasm", (await code.read("saxpy.spvasm")).replace("%float %scaled", "%float %scaeld"));
    await code.goTo("%scae$0ld");
    await counts(code.squiggles, 1);
    await code.press("Control+.");
    await shows(code.find(".action-widget .monaco-list-row.focused"), /%scaled/);
    await code.press("Enter");
    await shows(code.text, /OpFAdd %float %scaled %y_i/);
    await counts(code.squiggles, 0);
  });

  code.test("turns a kind of inlay hint off and on with its setting", async () => {
    await code.open("saxpy.spvasm");
    await code.goTo("$0%x_ptr =");
    await shows(code.text, /x\.data\[i\]/);
    await code.withSettings({ "spvasm.inlayHints.accessChains": false }, () => shows(code.text, /^(?!.*x\.data)/));
    await shows(code.text, /x\.data\[i\]/);
  });

  code.test("shows the target and its origin in the status bar, and changes it", async () => {
    await code.open("target.spvasm", (await code.read("saxpy.spvasm")).replace(/;! target.*\n/, ""));
    await shows(code.target, /spv1\.6/);
    await code.withSettings({ "spvasm.target": "vulkan1.3" }, () => shows(code.target, /vulkan1\.3.*setting/));
    await code.target.click();
    await code.pick("vulkan1.2");
    await shows(code.text, /;! target vulkan1\.2/);
    await shows(code.target, /vulkan1\.2.*comment/);
  });

  code.test("knows SPIR-V by each file name, and by its first line", async () => {
    for (const name of ["a.spvasm32", "b.spvasm64", "c.spv.asm", "dump"]) {
      await code.open(name, "; SPIR-V\nOpCapability Shadr\n".slice(name === "dump" ? 0 : 9));
      await shows(code.find('[id="status.editor.mode"]'), /SPIR-V/);
      await code.squiggles.first().waitFor();
    }
  });

  code.test("says when the server cannot start, and works again after a restart", async () => {
    await code.open("saxpy.spvasm");
    await code.withSettings({ "spvasm.serverPath": code.path("absent") }, () => shows(code.target, /spvasm stopped/));
    await shows(code.target, /vulkan1\.1/);
    await code.command("SPIR-V: Restart the Server");
    await code.goTo("OpFAdd %float %scaled %y_i$0");
    await code.type("x");
    await counts(code.squiggles, 1);
  });

  code.test("checks and navigates a function of 100,000 lines", async () => {
    const sums = Array.from({ length: 100_000 }, (_, n) => `%s${n + 1} = OpFAdd %float %s${n} %scale\n`);
    const body = `%s0 = OpFAdd %float %sum %sum\n${sums.join("")}OpStore %y_ptr %s100000`;
    await code.open("long.spvasm", (await code.read("saxpy.spvasm")).replace("OpStore %y_ptr %sum", body));
    await code.goTo("%s99999 %scale$0");
    await code.type("z");
    await counts(code.squiggles, 1);
    await code.press("Escape", "Backspace");
    await counts(code.squiggles, 0);
    await code.press("F12");
    await shows(code.position, new RegExp(`Ln ${await code.lineOf("%scale = OpLoad")},`));
  });

  code.test("shows where a value comes from", async () => {
    await code.open("collatz.spvasm");
    await code.goTo("%$0m = OpPhi");
    await code.command("SPIR-V: Where Does This Value Come From?");
    await shows(code.find(".ref-tree .referenceMatch"), /%up = OpIAdd.*%half = OpShift/);
  });
}

const plainWords = (text: string) => text.replace(/ +/g, " ");
