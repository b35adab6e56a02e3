// The device picker.

import * as vscode from "vscode";
import type { Server } from "./server";
import { changeSetting, messageOf, settings } from "./ui";

interface Choice extends vscode.QuickPickItem {
  /** What `spvasm.run.device` becomes. */
  value: string | undefined;
}

async function vulkanChoices(server: Server): Promise<Choice[]> {
  const devices = await server.call("devices", {});
  return devices.map(({ index, name, kind }) => {
    // A name still means the same device after another is added, but twins differ by index alone.
    const isUnique = devices.filter((other) => other.name.includes(name)).length === 1;
    return { label: name, description: kind, value: isUnique ? name : String(index) };
  });
}

export async function selectDevice(server: Server): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Error("No Vulkan driver is loaded in an untrusted workspace.");
  const choices: Choice[] = [
    { label: "Automatic", description: "spvasm's own choice", value: undefined },
    { label: "Simulator", description: "names races, stray accesses and other faults", value: "sim" },
  ];
  let placeHolder = `Now: ${settings().get<string | null>("run.device") ?? "automatic"}`;
  try {
    choices.push(...(await vulkanChoices(server)));
  } catch (error) {
    // The simulator needs no Vulkan.
    placeHolder += `. ${messageOf(error)}`;
  }
  const picked = await vscode.window.showQuickPick(choices, { title: "Select a Device", placeHolder });
  if (picked) await changeSetting("run.device", picked.value);
}
