// A real VS Code, as code-server, with the packed extension installed and no spvasm on its PATH.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { eventually } from "./eventually";

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "debug.internalConsoleOptions": "neverOpen",
  "debug.openDebug": "neverOpen",
  "editor.cursorBlinking": "solid",
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  // The search for ports to forward lists every open file of the machine, again and again.
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "testing.automaticallyOpenPeekView": "never",
  "testing.automaticallyOpenTestResults": "neverOpen",
  "window.autoDetectColorScheme": true,
  "workbench.activityBar.location": "hidden",
  "workbench.localHistory.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

/** Closes one editor, saved or not, and every notification. The palette would take far longer. */
export const CLOSE_KEY = "Shift+Alt+F7";

const KEYBINDINGS = [
  {
    key: CLOSE_KEY,
    command: "runCommands",
    args: {
      commands: [
        "notifications.clearAll",
        "workbench.action.focusFirstEditorGroup",
        "workbench.action.revertAndCloseActiveEditor",
      ],
    },
  },
];

/** The built-in extensions that the tests need. Each window would read a hundred, and start several. */
const BUILT_IN = ["cpp", "hlsl", "markdown-basics", "theme-defaults", "theme-seti"];

/** The manifest of clangd.ts. */
const CLANGD = {
  name: "clangd",
  publisher: "tests",
  version: "1.0.0",
  engines: { vscode: "*" },
  main: "clangd.js",
  activationEvents: [],
  capabilities: { untrustedWorkspaces: { supported: true } },
  contributes: {
    commands: [
      { command: "clangd.start", title: "Start clangd" },
      { command: "clangd.stop", title: "Stop clangd" },
    ],
  },
};

/** An environment variable that tests/run sets. */
export function provided(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; use tests/run`);
}

/** Starts code-server with all its state under `home`. A new folder is untrusted in it, as in any VS Code. */
export async function startCodeServer(home: string): Promise<{ host: string; stop(): Promise<void> }> {
  const prefix = provided("CODE_SERVER_PREFIX");
  const node = path.join(prefix, "bin/node");
  const common = [
    path.join(prefix, "share/code-server/out/node/entry.js"),
    `--config=${home}/config.yaml`,
    `--user-data-dir=${home}/data`,
    `--extensions-dir=${home}/extensions`,
    `--builtin-extensions-dir=${home}/built-in`,
  ];
  const folders = provided("PATH").split(path.delimiter);
  const PATH = folders.filter((folder) => !existsSync(path.join(folder, "spvasm"))).join(path.delimiter);
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };

  for (const name of BUILT_IN) {
    const installed = path.join(prefix, "share/code-server/lib/vscode/extensions", name);
    await cp(installed, `${home}/built-in/${name}`, { recursive: true });
  }
  await cp("out/clangd", `${home}/built-in/clangd`, { recursive: true });
  await writeFile(`${home}/built-in/clangd/package.json`, JSON.stringify(CLANGD));
  await mkdir(`${home}/data/User`, { recursive: true });
  await writeFile(`${home}/data/User/settings.json`, JSON.stringify(SETTINGS));
  await writeFile(`${home}/data/User/keybindings.json`, JSON.stringify(KEYBINDINGS));
  await writeFile(`${home}/config.yaml`, "auth: none\nbind-addr: 127.0.0.1:0\n");
  await promisify(execFile)(node, [...common, "--install-extension", provided("SPVASM_VSIX")], { env });

  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const child = spawn(node, [...common, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "exit");
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (log += chunk.toString()));

  // The whole process group goes, with the extension host and the language server.
  const kill = () => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  process.once("exit", kill);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

  const host = await eventually(() => /http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1] ?? assert.fail(log));
  return {
    host,
    async stop() {
      kill();
      await closed;
    },
  };
}
