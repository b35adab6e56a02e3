// Completion as a person meets it: key by key, with the lists coming and going meanwhile.

import assert from "node:assert/strict";
import { eventually } from "./eventually";
import { shows, type Workbench } from "./workbench";

/** The milliseconds between the keys of a quick typist. */
const KEY_TIMES = [60, 110, 85];

const SUM = "OpFAdd %float %scaled %y_i";

export function completionTests(code: Workbench): void {
  const chosen = () => code.find(".suggest-widget.visible .monaco-list-row.focused");
  const offers = () => code.find(".suggest-widget.visible .monaco-list-row");

  async function typeQuickly(text: string): Promise<void> {
    for (const [index, key] of Array.from(text).entries()) {
      await code.type(key);
      await code.page.waitForTimeout(KEY_TIMES[index % KEY_TIMES.length] ?? 0);
    }
  }

  /** Types only the last word. On a busy machine, VS Code asks for no list while it awaits that of an earlier word. */
  async function typeAfter(start: string, word: string): Promise<void> {
    await code.page.keyboard.insertText(start);
    await typeQuickly(word);
  }

  /** Opens a module that is saxpy or made from it, and starts a line after its sum. */
  async function startLine(name: string, text: string): Promise<void> {
    await code.open(name, text);
    await code.goTo(`${SUM}$0`);
    await code.press("Enter");
  }

  async function savedText(name: string, expected: RegExp): Promise<void> {
    await code.press("Escape", "Control+s");
    await eventually(async () => assert.match(await code.read(name), expected));
  }

  code.test("leaves Tab to a snippet and Enter to a finished line, and completes in a run comment", async () => {
    const saxpy = await code.read("saxpy.spvasm");
    await startLine("keys.spvasm", saxpy.replace(/%sum\b/g, "%s"));
    await typeAfter("%a = OpLoad %float ", "%y_ptr");
    await shows(chosen(), /^%y_ptr/);
    await code.press("Enter");
    await typeAfter("%b = OpFNegate %float ", "%s");
    // `%scale` and `%scaled` are offered too.
    await shows(chosen(), /^%s\b/);
    await code.press("Enter");

    await typeAfter(";! ", "exp");
    await shows(chosen(), /^expect/);
    await code.press("Escape");
    await typeAfter("ect ", "%");
    await shows(offers(), /%y\b/);
    await code.press("Escape", "Shift+Home", "Delete");

    await typeQuickly("OpAcc");
    await shows(chosen(), /^OpAccessChain/);
    await code.press("Enter");
    await shows(code.text, /OpAccessChain %type %base/);
    await typeQuickly("p");
    // A list that wrongly opens needs this long to come.
    await code.page.waitForTimeout(1500);
    await code.press("Tab");
    const lines = /%a = OpLoad %float %y_ptr\n *%b = OpFNegate %float %s\n *%p = OpAccessChain %type %base\n/;
    await savedText("keys.spvasm", lines);
  });

  code.test("offers a loadable type and a new constant at typing speed, just after opening 100,000 lines", async () => {
    const sums = Array.from({ length: 100_000 }, (_, n) => `%s${n} = OpFAdd %float %sum %scale\n`);
    const saxpy = await code.read("saxpy.spvasm");
    await startLine("typed.spvasm", saxpy.replace("OpStore %y_ptr", `${sums.join("")}OpStore %y_ptr`));
    await typeAfter("%a = OpLoad ", "fl");
    await shows(chosen(), /^%float\b/);
    assert.doesNotMatch((await offers().locator(".label-name").allInnerTexts()).join(" "), /%floats/i);
    await code.press("Enter");
    await typeQuickly(" %y_ptr");
    await code.press("Escape", "Enter");

    await typeAfter("%b = OpIAdd %uint %i ", "%uint_1");
    await shows(chosen(), /^%uint_1\b.*declares it/);
    await code.press("Enter");
    await savedText("typed.spvasm", /%uint_1 = OpConstant %uint 1\n[^]*%a = OpLoad %float %y_ptr\n *%b = OpIAdd/);
  });
}
