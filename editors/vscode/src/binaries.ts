// `.spv` files: the read-only assembly view, and the commands that convert between the two forms.

import * as vscode from "vscode";
import type { Server } from "./server";
import { chosenDocument, fileName, messageOf, registerCommands, unlinked, type Subscriptions } from "./ui";

const SCHEME = "spvasm-binary";
const EDITOR = "spvasm.binary";
/** Makes `a.spv` into `a.spv.asm`, which has our language and is not opened as a binary again. */
const SUFFIX = ".asm";

const viewOf = (binary: vscode.Uri) =>
  binary.with({ scheme: SCHEME, path: binary.path + SUFFIX, fragment: binary.scheme });

const binaryOf = (view: vscode.Uri) =>
  view.with({ scheme: view.fragment, path: view.path.slice(0, -SUFFIX.length), fragment: "" });

async function disassemble(server: Server, binary: vscode.Uri): Promise<string> {
  const base64 = Buffer.from(await vscode.workspace.fs.readFile(binary)).toString("base64");
  return (await server.call("disassemble", { base64, uri: binary.toString() })).text;
}

/** Asks where to save the other form of `source`. The dialog confirms before it overwrites. */
function askWhere(source: vscode.Uri, title: string, extension: string): Thenable<vscode.Uri | undefined> {
  const file = source.scheme === SCHEME ? binaryOf(source) : source;
  const path = `${file.path.replace(/\.(spv\.asm|[^./]*)$/, "")}.${extension}`;
  const defaultUri = file.scheme === "untitled" ? undefined : file.with({ path });
  return vscode.window.showSaveDialog({ title, defaultUri, filters: { "SPIR-V": [extension] } });
}

async function assembleFile(server: Server, chosen: unknown): Promise<void> {
  const { uri } = await chosenDocument(chosen);
  const bytes = Buffer.from((await server.call("assemble", { uri: uri.toString() })).base64, "base64");
  const output = await askWhere(uri, "Assemble to", "spv");
  if (!output) return;
  await vscode.workspace.fs.writeFile(output, bytes);
  void vscode.window.showInformationMessage(unlinked(`Wrote ${bytes.length} bytes to ${fileName(output)}.`));
}

async function disassembleFile(server: Server, chosen: unknown): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  let binary = chosen instanceof vscode.Uri ? chosen : active?.scheme === SCHEME ? binaryOf(active) : undefined;
  binary ??= (await vscode.window.showOpenDialog({ title: "Disassemble", filters: { "SPIR-V": ["spv"] } }))?.[0];
  if (!binary) return;
  const text = await disassemble(server, binary);
  const output = await askWhere(binary, "Disassemble to", "spvasm");
  if (!output) return;
  await vscode.workspace.fs.writeFile(output, Buffer.from(text));
  await vscode.window.showTextDocument(output);
}

/** Gives the text of each view, and renews it when a build rewrites the binary. */
function registerViews(server: Server): Subscriptions {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const watchers = new Map<string, vscode.Disposable>();
  const watch = (view: vscode.Uri) => {
    const binary = binaryOf(view);
    // The file's name may hold glob characters, so watch its folder.
    const folder = new vscode.RelativePattern(vscode.Uri.joinPath(binary, ".."), "*");
    const watcher = vscode.workspace.createFileSystemWatcher(folder);
    const renew = (file: vscode.Uri) => {
      if (file.path === binary.path) changed.fire(view);
    };
    return vscode.Disposable.from(watcher, watcher.onDidChange(renew), watcher.onDidCreate(renew));
  };
  return [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent(view) {
        if (!watchers.has(view.toString())) watchers.set(view.toString(), watch(view));
        return disassemble(server, binaryOf(view)).catch((error: unknown) =>
          messageOf(error).replace(/^/gm, "; Cannot disassemble this file: "),
        );
      },
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      watchers.get(uri.toString())?.dispose();
      watchers.delete(uri.toString());
    }),
  ];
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

export function registerBinaries(server: Server): Subscriptions {
  return [
    ...registerViews(server),
    vscode.window.registerCustomEditorProvider(EDITOR, opener),
    ...registerCommands({
      assembleFile: (chosen) => assembleFile(server, chosen),
      disassembleFile: (chosen) => disassembleFile(server, chosen),
    }),
  ];
}
