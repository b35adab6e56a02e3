// VS Code's views of a debug session.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually } from "./eventually";
import { counts, textOf, type Workbench } from "./workbench";

export class DebugViews {
  private hasBreakpoints = false;

  constructor(private readonly code: Workbench) {}

  get focus(): Locator {
    return this.code.find('[id="spvasm.spvasm.focus"]');
  }

  get stopFor(): Locator {
    return this.code.find('[id="spvasm.spvasm.stopFor"]');
  }

  get toolbar(): Locator {
    return this.code.find(".debug-toolbar:visible");
  }

  get watches(): Locator {
    return this.code.find(".debug-watch .monaco-list-row");
  }

  /** The box that explains a fault or a failed expectation. */
  get exception(): Locator {
    return this.code.find(".exception-widget");
  }

  /** Declares a test, which leaves no session, no breakpoint and no side bar. */
  test(name: string, body: () => Promise<void>): void {
    this.code.test(name, body, async () => {
      await this.code.press("Escape");
      await this.stop();
      if (this.hasBreakpoints) await this.code.command("Remove All Breakpoints");
      this.hasBreakpoints = false;
      if (await this.code.find(".part.sidebar").isVisible()) await this.code.press("Control+b");
    });
  }

  async showSideBar(): Promise<void> {
    await this.code.press("Control+Shift+d");
  }

  variable(name: string): Locator {
    const label = this.code.page.getByText(new RegExp(`^${name.replace(/\W/g, "\\$&")}( =)?$`));
    return this.code.find(".debug-variables .monaco-list-row").filter({ has: label });
  }

  /** Folds or unfolds a scope or a variable. VS Code itself may have unfolded the first scope. */
  async setUnfolded(name: string, isUnfolded: boolean): Promise<void> {
    const row = this.variable(name);
    await eventually(async () => {
      if ((await row.getAttribute("aria-expanded")) === String(isUnfolded)) return;
      await row.locator(".monaco-tl-twistie").click();
      await row.and(this.code.find(`[aria-expanded="${String(isUnfolded)}"]`)).waitFor({ timeout: 3000 });
    });
  }

  /** Waits until the editor marks a line with this text as the next to run. */
  async stopsAt(text: RegExp): Promise<void> {
    const mark = this.code.editor.locator(".view-overlays > div:has(.debug-top-stack-frame-line)").first();
    await eventually(async () => {
      const top = await mark.evaluate((row) => row.style.top, undefined, { timeout: 1000 });
      const line = this.code.text.locator(`.view-line[style^="top:${top}"], .view-line[style^="top: ${top}"]`);
      assert.match(await textOf(line), text);
    });
  }

  async setBreakpoint(marked: string, text?: string): Promise<void> {
    await this.code.goTo(marked, text);
    await this.code.press("F9");
    this.hasBreakpoints = true;
    await counts(this.code.editor.locator(".glyph-margin-widgets .codicon-debug-breakpoint"), 1);
  }

  private button(action: string): Locator {
    return this.toolbar.locator(`[aria-label*=${JSON.stringify(action)}]`);
  }

  async click(action: string): Promise<void> {
    await this.button(action).click();
  }

  /** Folds a section of the side bar, which leaves more room for the variables. */
  async fold(section: string): Promise<void> {
    await this.code.find(`.pane-header.expanded[aria-label="${section} Section"] .title`).click();
  }

  async stop(): Promise<void> {
    // A session may end by itself before the click, as one that could not start does.
    await eventually(async () => {
      if (await this.toolbar.count()) await this.button("Stop (").click({ timeout: 3000 });
    });
    await counts(this.toolbar, 0);
  }
}
