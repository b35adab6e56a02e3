// The items of the Testing view, kept in step with the open documents and the disk.
//
// A file is an item, and each `;! expect` line or `EXPECT` of an Amber script is its child. The `.spv.run` file of a
// binary is one test, with no children.

import * as vscode from "vscode";
import type { Server } from "./server";
import { withIds } from "./testIds";
import { AMBER, debounced, fileName, LANGUAGE, messageOf } from "./ui";

export const TEST_FILES = "**/*.{spvasm,spvasm32,spvasm64,spv.asm,amber,spv.run}";

export const TEST_LANGUAGES = [LANGUAGE, AMBER];

/** On every test but those of Amber scripts. */
export const DEBUGGABLE = new vscode.TestTag("debuggable");

/** The binary that a file of statements is for. */
export function binaryBeside(uri: vscode.Uri): vscode.Uri | undefined {
  return uri.path.endsWith(".spv.run") ? uri.with({ path: uri.path.slice(0, -".run".length) }) : undefined;
}

/** A cheap look, so that a search of the workspace does not open every module in the server. */
async function mayExpect(uri: vscode.Uri): Promise<boolean> {
  const bytes = Buffer.from(await vscode.workspace.fs.readFile(uri));
  if (binaryBeside(uri)) return bytes.includes("expect");
  if (uri.path.endsWith(".amber")) return bytes.includes("SPIRV-ASM") && bytes.includes("PIPELINE compute");
  return bytes.includes(";!");
}

async function typeOnDisk(uri: vscode.Uri): Promise<vscode.FileType | undefined> {
  try {
    return (await vscode.workspace.fs.stat(uri)).type;
  } catch {
    return undefined;
  }
}

export class TestTree {
  private readonly subscriptions: vscode.Disposable[];
  /** The documents that were opened or edited since their tests were last listed. */
  private readonly unread = new Set(vscode.workspace.textDocuments);
  private readonly readSoon = debounced(() => this.readUnread(), 400);

  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {
    controller.resolveHandler = () => this.search(TEST_FILES);
    controller.refreshHandler = () => this.search(TEST_FILES);
    const files = vscode.workspace.createFileSystemWatcher(TEST_FILES);
    // A folder that comes or goes is one event, with none for the files in it.
    const everything = vscode.workspace.createFileSystemWatcher("**", false, true, false);
    this.subscriptions = [
      files,
      everything,
      files.onDidCreate((uri) => this.readFile(uri)),
      files.onDidChange((uri) => this.noteChangeOnDisk(uri)),
      everything.onDidCreate((uri) => this.searchIfFolder(uri)),
      everything.onDidDelete((uri) => this.removeUnder(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) this.removeUnder(uri);
        for (const { uri } of added) void this.searchIfFolder(uri);
      }),
      vscode.workspace.onDidOpenTextDocument((document) => this.note(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0) return;
        this.outdate(document.uri);
        this.note(document);
      }),
      vscode.workspace.onDidCloseTextDocument(({ isUntitled, uri }) => {
        if (isUntitled) this.removeUnder(uri);
      }),
    ];
    this.readSoon();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** Marks the verdicts of a file as those of an earlier text. */
  outdate(uri: vscode.Uri): void {
    const file = this.controller.items.get(uri.toString());
    if (file) this.controller.invalidateTestResults(file);
  }

  /** Lists the tests of a document's present text. */
  async read({ uri, languageId, isUntitled }: vscode.TextDocument): Promise<void> {
    if (!TEST_LANGUAGES.includes(languageId) || !["file", "untitled"].includes(uri.scheme)) return;
    const expectations = await this.server.poll("expectations", { uri: uri.toString() });
    if (!expectations) return;
    // VS Code keeps the document of a deleted file for a while.
    const isDeleted = !isUntitled && (await typeOnDisk(uri)) === undefined;
    if (isDeleted || expectations.length === 0) {
      this.removeUnder(uri);
      return;
    }
    const file = this.itemOf(uri);
    const children = withIds(expectations).map(({ id, line, text }) => {
      const item = file.children.get(id) ?? this.controller.createTestItem(id, text, uri);
      item.range = new vscode.Range(line, 0, line, 0);
      item.tags = file.tags;
      return item;
    });
    file.children.replace(children);
  }

  private itemOf(uri: vscode.Uri): vscode.TestItem {
    const id = uri.toString();
    const file = this.controller.items.get(id) ?? this.controller.createTestItem(id, fileName(uri), uri);
    file.description = vscode.workspace.asRelativePath(uri).slice(0, -file.label.length);
    file.tags = uri.path.endsWith(".amber") ? [] : [DEBUGGABLE];
    this.controller.items.add(file);
    return file;
  }

  /** Removes the tests of a file, or of all the files in a folder. */
  private removeUnder(uri: vscode.Uri): void {
    const gone = uri.toString();
    for (const [id] of Array.from(this.controller.items)) {
      if (id === gone || id.startsWith(`${gone}/`)) this.controller.items.delete(id);
    }
  }

  private note(document: vscode.TextDocument): void {
    if (!TEST_LANGUAGES.includes(document.languageId)) return;
    this.unread.add(document);
    this.readSoon();
  }

  private async noteChangeOnDisk(uri: vscode.Uri): Promise<void> {
    // A document reports its own changes, and saving it changes nothing that ran.
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
    if (!isOpen) this.outdate(uri);
    await this.readFile(uri);
  }

  private async readUnread(): Promise<void> {
    for (const document of this.unread) {
      this.unread.delete(document);
      if (!document.isClosed) await this.read(document);
    }
  }

  private async readFile(uri: vscode.Uri): Promise<void> {
    try {
      if (!(await mayExpect(uri))) this.removeUnder(uri);
      else if (binaryBeside(uri)) this.itemOf(uri);
      else await this.read(await vscode.workspace.openTextDocument(uri));
    } catch (error) {
      this.server.log.appendLine(`Cannot look for expectations in ${uri.fsPath}: ${messageOf(error)}`);
    }
  }

  private async search(pattern: vscode.GlobPattern): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(pattern)) await this.readFile(uri);
  }

  private async searchIfFolder(uri: vscode.Uri): Promise<void> {
    if ((await typeOnDisk(uri)) !== vscode.FileType.Directory) return;
    await this.search(new vscode.RelativePattern(uri, TEST_FILES));
  }
}
