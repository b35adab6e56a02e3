// The read-only assembly view of a `.spv` file.
//
// The views are files of a file system of ours. So VS Code treats them as it does any file: it opens their tabs again
// after a reload, and marks one whose binary is deleted.

import * as vscode from "vscode";
import type { Server } from "./server";
import { messageOf, type Subscriptions } from "./ui";

const SCHEME = "spvasm-binary";
const EDITOR = "spvasm.binary";
/** Makes `a.spv` into `a.spv.asm`, which has our language and is not opened as a binary again. */
const SUFFIX = ".asm";
const READ_ONLY = "This view of a binary is read-only. **SPIR-V: Disassemble to a File...** makes a copy to edit.";

export const isView = (uri: vscode.Uri) => uri.scheme === SCHEME;

export function viewOf(binary: vscode.Uri): vscode.Uri {
  return binary.with({ scheme: SCHEME, path: binary.path + SUFFIX, fragment: binary.scheme });
}

export function binaryOf(view: vscode.Uri): vscode.Uri {
  // VS Code also asks about the folders above a view.
  if (!view.path.endsWith(SUFFIX) || !view.fragment) throw vscode.FileSystemError.FileNotFound(view);
  return view.with({ scheme: view.fragment, path: view.path.slice(0, -SUFFIX.length), fragment: "" });
}

function refuseChange(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

class Views implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** The watcher of each open view's binary, by the view's URI. */
  private readonly watchers = new Map<string, vscode.Disposable>();
  /** Is added to each time stamp, since VS Code reads a file again only if that or its size has changed. */
  private renewals = 0;

  constructor(private readonly server: Server) {}

  async stat(view: vscode.Uri): Promise<vscode.FileStat> {
    const { type, ctime, mtime, size } = await vscode.workspace.fs.stat(binaryOf(view));
    return { type, ctime, mtime: mtime + this.renewals, size };
  }

  async readFile(view: vscode.Uri): Promise<Uint8Array> {
    const binary = binaryOf(view);
    const base64 = Buffer.from(await vscode.workspace.fs.readFile(binary)).toString("base64");
    try {
      const { text } = await this.server.call("disassemble", { base64, uri: binary.toString(), forView: true });
      return Buffer.from(text);
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(messageOf(error));
    }
  }

  /** VS Code would watch only the views on screen, so `follow` does it for all that are open. */
  watch = () => new vscode.Disposable(() => undefined);
  readDirectory = () => [];
  createDirectory = refuseChange;
  writeFile = refuseChange;
  delete = refuseChange;
  rename = refuseChange;

  /** Passes on each change of a view's binary. */
  follow(view: vscode.Uri): void {
    if (!isView(view) || this.watchers.has(view.toString())) return;
    const binary = binaryOf(view);
    // The file's name may hold glob characters, so watch its folder.
    const folder = new vscode.RelativePattern(vscode.Uri.joinPath(binary, ".."), "*");
    const watcher = vscode.workspace.createFileSystemWatcher(folder);
    const passOn = (type: vscode.FileChangeType) => (file: vscode.Uri) => {
      if (file.path === binary.path) this.changed.fire([{ type, uri: view }]);
    };
    watcher.onDidChange(passOn(vscode.FileChangeType.Changed));
    watcher.onDidCreate(passOn(vscode.FileChangeType.Created));
    watcher.onDidDelete(passOn(vscode.FileChangeType.Deleted));
    this.watchers.set(view.toString(), watcher);
  }

  forget(view: vscode.Uri): void {
    this.watchers.get(view.toString())?.dispose();
    this.watchers.delete(view.toString());
  }

  /** Disassembles each open view again: a grammar file may have changed, and a new server knows no binary's damage. */
  renewAll(): void {
    if (this.server.stopped) return;
    this.renewals += 1;
    const views = vscode.workspace.textDocuments.map(({ uri }) => uri).filter(isView);
    this.changed.fire(views.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

/** Only a custom editor can claim a binary file, so this one gives way at once to a text editor on the view. */
const opener: vscode.CustomReadonlyEditorProvider = {
  openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
  resolveCustomEditor({ uri }, panel) {
    // A panel that is closed before this method returns makes VS Code report a failure.
    void vscode.window.showTextDocument(viewOf(uri), { viewColumn: panel.viewColumn, preview: false }).then(() => {
      panel.dispose();
    });
  },
};

export function registerBinaryViews(server: Server): Subscriptions {
  const views = new Views(server);
  const options = { isCaseSensitive: true, isReadonly: new vscode.MarkdownString(READ_ONLY) };
  for (const { uri } of vscode.workspace.textDocuments) views.follow(uri);
  return [
    vscode.workspace.registerFileSystemProvider(SCHEME, views, options),
    vscode.window.registerCustomEditorProvider(EDITOR, opener),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => views.follow(uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => views.forget(uri)),
    server.onDidChange(() => views.renewAll()),
  ];
}
