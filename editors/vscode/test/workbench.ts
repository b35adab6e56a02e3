// Drives VS Code in a browser, with the keyboard and the mouse alone.

import assert from "node:assert/strict";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page, type PageScreenshotOptions } from "playwright-core";
import { CLOSE_KEY, provided, startCodeServer } from "./codeServer";
import { eventually, PATIENCE } from "./eventually";

/** After an editor gets the focus, VS Code renews its lenses in two steps of 250 ms. */
const LENS_RENEWAL = 700;

const WINDOW = { width: 1360, height: 800 };

/** Without a GPU, one moving progress bar keeps a core busy. */
function stopAnimations(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { animation: none !important; }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/** The text of everything that `locator` finds, taken together. Monaco draws spaces as non-breaking ones. */
export async function textOf(locator: Locator): Promise<string> {
  const texts = await locator.allInnerTexts();
  return texts.join(" ").replace(/\s+/g, " ").trim();
}

/** Waits until that text matches. */
export async function shows(locator: Locator, pattern: RegExp): Promise<void> {
  await eventually(async () => assert.match(await textOf(locator), pattern));
}

export async function counts(locator: Locator, expected: number): Promise<void> {
  await eventually(async () => assert.equal(await locator.count(), expected, `the count of ${String(locator)}`));
}

export class Workbench {
  page!: Page;
  folder = "";
  private file = "";
  private readonly cleanups: (() => Promise<void>)[] = [];

  /** Opens a fresh folder that holds the fixtures, the examples, and whatever `prepare` writes. */
  async start(prepare: () => Promise<void>): Promise<void> {
    const home = await mkdtemp(path.join(tmpdir(), "spvasm-vscode-"));
    this.cleanups.push(() => rm(home, { recursive: true, maxRetries: 5 }));
    this.folder = path.join(home, "shaders");
    await cp("test/fixtures", this.folder, { recursive: true });
    await cp("../../examples", this.folder, { recursive: true });
    await mkdir(this.path(".vscode"));
    await prepare();

    const server = await startCodeServer(home);
    this.cleanups.push(() => server.stop());
    const browser = await chromium.launch({ executablePath: provided("CHROMIUM"), args: ["--disable-gpu"] });
    this.cleanups.push(() => browser.close());
    this.page = await browser.newPage({ viewport: WINDOW, colorScheme: "dark" });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.addInitScript(stopAnimations);
    await this.page.goto(`http://${server.host}/?folder=${encodeURIComponent(this.folder)}`);
    await this.page.getByRole("treeitem", { name: "saxpy.spvasm" }).waitFor();
  }

  async stop(): Promise<void> {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
  }

  /** Declares a test. It leaves no editor open and, if it fails, a screenshot in out/failures. */
  test(name: string, body: () => Promise<void>, cleanUp?: () => Promise<void>): void {
    it(name, async () => {
      try {
        await body();
      } catch (error) {
        await mkdir("out/failures", { recursive: true });
        await this.page.screenshot({ path: `out/failures/${name.replace(/\W+/g, "-")}.png` });
        throw error;
      } finally {
        await cleanUp?.();
        await this.closeAll();
      }
    });
  }

  find(selector: string): Locator {
    return this.page.locator(selector);
  }

  get editor(): Locator {
    return this.find(".editor-group-container .editor-instance > .monaco-editor").first();
  }

  private editorOf(name: string): Locator {
    return this.editor.and(this.find(`[data-uri*="${encodeURI(name)}"]:visible`));
  }

  /** The text on screen, with its inlay hints. */
  get text(): Locator {
    return this.editor.locator(".view-lines").first();
  }

  get squiggles(): Locator {
    return this.editor.locator(".squiggly-error");
  }

  get target(): Locator {
    return this.find('[id="spvasm.spvasm.target"]');
  }

  get position(): Locator {
    return this.find('[id="status.editor.selection"]');
  }

  get notifications(): Locator {
    return this.find(".notification-toast");
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  read(name: string): Promise<string> {
    return readFile(this.path(name), "utf8");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text: string): Promise<void> {
    return this.page.keyboard.type(text);
  }

  /** Opens the quick input with `text` in it. It opens as Go to File, since the palette first draws every command. */
  private async quickInput(text: string): Promise<void> {
    const input = this.find(".quick-input-widget input[type=text]");
    await eventually(async () => {
      if (!(await input.isVisible())) await this.press("Control+p");
      await input.fill(text, { timeout: 3000 });
    });
  }

  /** Chooses an entry of the open quick pick by its label. */
  async pick(label: string | RegExp, timeout?: number): Promise<void> {
    const labels = this.find(".quick-input-list .label-name");
    await labels
      .and(this.find(":visible"))
      .filter({ hasText: exactly(label) })
      .first()
      .click({ timeout });
  }

  /** Answers an input box or a file dialog that has this title. A dialog fills in what it offers after it opens. */
  async answer(title: RegExp, offered: string, text: string): Promise<void> {
    const input = this.find(".quick-input-widget input[type=text]");
    await shows(this.find(".quick-input-title"), title);
    await eventually(async () => assert.equal(await input.inputValue(), offered));
    await this.find(".quick-input-widget .quick-input-progress.active").waitFor({ state: "hidden" });
    await input.fill(text);
    await this.press("Enter");
  }

  async command(title: string): Promise<void> {
    // The palette lists what is enabled when it opens, so it is opened again until the command is there.
    await eventually(async () => {
      await this.press("Escape");
      await this.quickInput(`>${title}`);
      await this.pick(title, 5000);
    });
  }

  /** Chooses from the context menu of `target`. An item ignores the mouse for a moment after the menu opens. */
  async menu(target: Locator, title: string): Promise<void> {
    await target.click({ button: "right" });
    const item = this.page.getByRole("menuitem", { name: title });
    await item.hover();
    await this.press("Enter");
  }

  /** Opens a file of the folder, after writing it if `contents` is given, and waits for the server to know it. */
  async open(name: string, contents?: string | Uint8Array): Promise<void> {
    await this.show(name, contents);
    await counts(this.target.filter({ visible: true }), 1);
  }

  /** Like `open`, for a file that has no target in the status bar. */
  async show(name: string, contents?: string | Uint8Array): Promise<void> {
    if (contents !== undefined) await writeFile(this.path(name), contents);
    await eventually(async () => {
      await this.press("Escape");
      await this.quickInput(this.path(name));
      await this.pick(path.basename(name), 5000);
    });
    this.file = name;
    await counts(this.editorOf(name), 1);
  }

  /** The line, from 1, of the first `snippet` in the saved file, or in `text` if the editor shows that instead. */
  async lineOf(snippet: string, text?: string): Promise<number> {
    text ??= await this.read(this.file);
    const index = text.split("\n").findIndex((line) => line.includes(snippet));
    assert.ok(index >= 0, `${this.file} has no ${snippet}`);
    return index + 1;
  }

  /** Puts the cursor at the `$0` of a snippet. A click could miss, since lenses and hints move the text. */
  async goTo(marked: string, text?: string): Promise<void> {
    text ??= await this.read(this.file);
    const snippet = marked.replace("$0", "");
    const line = await this.lineOf(snippet, text);
    const start = text.split("\n")[line - 1]?.indexOf(snippet) ?? 0;
    await this.goToLine(line, start + marked.indexOf("$0") + 1);
  }

  async goToLine(line: number, column = 1): Promise<void> {
    const hasFocus = await this.editorOf(this.file).and(this.find(".focused")).isVisible();
    if (!hasFocus) await this.find(".tab .label-name").filter({ hasText: this.file }).first().click();
    await this.quickInput(`:${line}:${column}`);
    await this.pick(new RegExp(`line ${line}\\b`));
    await shows(this.position, new RegExp(`Ln ${line}, Col ${column}\\b`));
  }

  /** Scrolls to the entry point, and clicks one of its code lenses. */
  async lens(title: "Run" | "Trace" | "Debug"): Promise<void> {
    await this.goTo("$0OpEntryPoint");
    const link = this.editor.locator(".codelens-decoration a").filter({ hasText: title }).first();
    // Each new link has a new id, and a click is lost if its link is replaced meanwhile.
    await eventually(async () => {
      const id = await link.getAttribute("id");
      await sleep(LENS_RENEWAL);
      assert.equal(await link.getAttribute("id"), id, "the lens is still being renewed");
    });
    await link.click();
  }

  /** The body of the extension's results or graph panel. */
  panel(name: "results" | "graph"): Promise<Locator> {
    return eventually(async () => {
      for (const frame of this.page.frames()) {
        const body = frame.locator(`body#${name}`);
        if (await body.locator("h1").isVisible()) return body;
      }
      assert.fail(`the ${name} panel is not open`);
    });
  }

  async userSettings(): Promise<Record<string, unknown>> {
    return JSON.parse(await this.read("../data/User/settings.json")) as Record<string, unknown>;
  }

  /** Runs `body` with these workspace settings. VS Code notices them a moment later. */
  async withSettings(settings: object, body: () => Promise<void>): Promise<void> {
    await this.writeSettings(settings);
    try {
      await body();
    } finally {
      await this.writeSettings({});
    }
  }

  writeSettings(settings: object): Promise<void> {
    return writeFile(this.path(".vscode/settings.json"), JSON.stringify(settings));
  }

  /** Rewrites one of the manual's pictures, if SPVASM_SCREENSHOTS is set. */
  async screenshot(name: string, clip?: PageScreenshotOptions["clip"], width = WINDOW.width): Promise<void> {
    if (!process.env.SPVASM_SCREENSHOTS) return;
    await this.page.setViewportSize({ ...WINDOW, width });
    await this.page.mouse.move(0, 400);
    await this.page.waitForTimeout(1500);
    await this.page.screenshot({ path: `../../docs/images/${name}.png`, clip });
    await this.page.setViewportSize(WINDOW);
  }

  async closeAll(): Promise<void> {
    await this.press("Escape", "Escape");
    await eventually(async () => {
      await this.press(CLOSE_KEY);
      assert.equal(await this.find(".tab, .notification-toast").count(), 0);
    });
    await this.target.waitFor({ state: "hidden" });
  }
}

function exactly(label: string | RegExp): RegExp {
  return typeof label === "string" ? new RegExp(`^${label.replace(/[^\w ]/g, "\\$&")}$`) : label;
}
