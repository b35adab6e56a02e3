import assert from "node:assert/strict";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

const colourOfToken = (token: Element) => getComputedStyle(token).color;

export function hostTests(code: Workbench): void {
  /** The colour of the first token on screen that holds `text`. */
  const colourOf = (text: string) =>
    code.text.locator(".view-line > span > span").filter({ hasText: text }).first().evaluate(colourOfToken);

  code.test("serves the assembly inside a C++ file", async () => {
    await code.show("doubler.cpp");
    await code.lens("Run");
    await shows(await code.panel("results"), /\b42\b/);
    await code.command("View: Close Editors in Other Groups");
    await code.show("doubler.cpp");

    await code.goTo("%result = OpUndef$0");
    await code.page.keyboard.insertText("z");
    await counts(code.squiggles, 1);
    await eventually(async () => assert.notEqual(await colourOf("OpName"), await colourOf("needs")));
    await eventually(async () => assert.equal(await colourOf("OpName"), await colourOf("OpLoad")));
    await code.command("Show or Focus Hover");
    await shows(code.find(".monaco-hover:visible"), /OpUndefz.*did you mean.*OpUndef/);
    await code.press("Escape", "Backspace");
    await counts(code.squiggles, 0);

    await code.goTo("OpStore %place %tw$0ice");
    await code.press("F12");
    await shows(code.position, new RegExp(`Ln ${await code.lineOf("%twice = OpIAdd")},`));
    await code.command("SPIR-V: Open This Assembly as a File");
    await shows(code.find(".tab.active"), /kDoubler\.spvasm/);
  });

  code.test("shares a C++ file with clangd", async () => {
    const hover = code.find(".monaco-hover:visible");
    const offers = code.find(".suggest-widget.visible .monaco-list-row");

    async function rename(marked: string, name: string, expected: RegExp): Promise<void> {
      await code.goTo(marked);
      await code.press("F2");
      await code.find(".rename-box input:visible").fill(name);
      await code.press("Enter");
      await shows(code.text, expected);
      await code.press("Control+s");
      await eventually(async () => assert.ok((await code.read("beside.cpp")).includes(name)));
    }

    await code.show("beside.cpp");
    await counts(code.squiggles, 1);
    const use = code.text.locator(".view-line", { hasText: "return" }).getByText("counter");
    await eventually(async () => assert.notEqual(await colourOf("OpIAdd"), await colourOf("%seven")));
    const plainColour = await use.evaluate(colourOfToken);
    await code.command("Start clangd");
    try {
      await counts(code.squiggles, 2);
      // clangd's tokens colour the constant, and leave the string to our grammar.
      await eventually(async () => assert.notEqual(await use.evaluate(colourOfToken), plainColour));
      assert.notEqual(await colourOf("OpIAdd"), await colourOf("%seven"));

      const hovers = { "%uint %se$0ven": /OpConstant %uint 7/, "return coun$0ter": /variable counter/ };
      for (const [marked, expected] of Object.entries(hovers)) {
        await code.goTo(marked);
        await code.command("Show or Focus Hover");
        await shows(hover, expected);
        await code.press("Escape");
      }
      const completions = { "%uint %se$0ven": /^%seven/, "return coun$0ter": /^counter/ };
      for (const [marked, expected] of Object.entries(completions)) {
        await code.goTo(marked);
        await code.press("Control+Space");
        await shows(offers, expected);
        await code.press("Escape");
      }

      // VS Code first asks whichever server started last.
      await rename("%se$0ven =", "%lucky", /%uint %lucky %lucky/);
      await code.command("SPIR-V: Restart the Server");
      await counts(code.squiggles, 2);
      await rename("int coun$0ter", "total", /return total/);
    } finally {
      await code.command("Stop clangd");
    }
  });

  code.test("begins to serve a C++ file when assembly is typed into it", async () => {
    await code.show("plain [1].cpp", 'const char* text = "";\n');
    await code.goTo('"$0"');
    await code.page.keyboard.insertText("OpStroe %a %b\\n");
    await counts(code.squiggles, 1);
  });

  code.test("runs an Amber script from the Testing view", async () => {
    await code.show("doubler.amber");
    await code.goTo("$0EXPECT data IDX 0 LT");
    const gutter = code.editor.locator(".glyph-margin-widgets");
    await gutter.locator(".testing-run-glyph").first().waitFor();
    await code.command("Test: Run Tests in Current File");
    await counts(gutter.locator(".codicon-testing-failed-icon"), 1);
    await counts(gutter.locator(".codicon-testing-passed-icon"), 1);
    await code.command("Test: Clear All Results");
    if (await code.find(".part.panel").isVisible()) await code.command("View: Toggle Panel Visibility");
  });
}
