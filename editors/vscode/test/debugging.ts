import { execFileSync } from "node:child_process";
import { rm, writeFile } from "node:fs/promises";
import { assemble } from "./binaries";
import { DebugViews } from "./debugViews";
import { eventually } from "./eventually";
import { counts, shows, type Workbench } from "./workbench";

const SCALING = `#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Values { float values[]; };
void main() {
  float value = values[gl_LocalInvocationIndex];
  float tripled = value * 3.0;
  values[gl_LocalInvocationIndex] = tripled;
}
`;

export function debuggingTests(code: Workbench): void {
  const debug = new DebugViews(code);

  debug.test("steps both ways from F5, for any invocation, and restarts with unsaved text", async () => {
    await code.open("stepped.spvasm", await code.read("saxpy.spvasm"));
    await debug.setBreakpoint("$0%sum =");
    await code.press("F5");
    await debug.stopsAt(/%sum = OpFAdd/);
    await shows(code.text, /%scale = 2\.0/);
    await code.press("F10");
    await debug.stopsAt(/OpStore/);
    await shows(code.text, /%sum = 1\.0/);
    await debug.click("Step Back");
    await debug.stopsAt(/%sum = OpFAdd/);

    await debug.focus.click();
    await code.answer(/Focus on an Invocation/, "0,0,0", "70");
    await shows(debug.focus, /invocation 70,0,0/);
    await debug.stopsAt(/%id = OpLoad/);
    await code.press("F5");
    await debug.stopsAt(/%sum = OpFAdd/);
    await debug.showSideBar();
    await debug.setUnfolded("Ids", true);
    await shows(debug.variable("%i"), /70$/);
    await code.goTo("%float %sca$0led");
    await code.command("Debug: Show Hover");
    await shows(code.find(".debug-hover-widget:visible"), /^140\.0/);
    await code.command("SPIR-V: Watch Across the Lanes");
    await debug.watches.filter({ hasText: "lanes(%scaled)" }).click();
    await shows(debug.watches, /lane 1\b.*65,0,0.*130\.0/);

    await debug.stopFor.click();
    await shows(debug.stopFor, /stops for any/);
    await debug.click("Continue");
    await shows(debug.variable("%i"), /96$/);
    await code.goTo("scale: $02.0");
    await code.type("1");
    await debug.click("Restart");
    await shows(code.text, /%scale = 12\.0/);
    await counts(code.find(".tab.dirty"), 1);
  });

  debug.test("debugs a text that has no file, and says why one cannot run", async () => {
    await code.command("File: New Untitled Text File");
    await code.command("Change Language Mode");
    await code.type("SPIR");
    await code.pick("SPIR-V");
    await counts(code.target.filter({ visible: true }), 1);
    // The editor would add each line's indentation to that of the one before.
    await code.page.keyboard.insertText((await code.read("collatz.spvasm")).replace(/^ +/gm, ""));
    await code.command("SPIR-V: Debug an Invocation...");
    await code.answer(/Debug an Invocation/, "0,0,0", "7");
    await debug.stopsAt(/%id = OpLoad/);
    await shows(debug.focus, /invocation 7,0,0/);
    await debug.stop();

    await code.open("wrong-type.spvasm", (await code.read("saxpy.spvasm")).replace("OpFAdd", "OpIAdd"));
    await code.press("F5");
    await shows(code.find(".monaco-dialog-box"), /wrong-type\.spvasm:69.*OpIAdd/);
  });

  debug.test("focuses on the pixel that is clicked", async () => {
    await code.open("disc.spvasm");
    await code.lens("Run");
    const results = await code.panel("results");
    await results.getByLabel("Invocation", { exact: true }).fill("5,6");
    await results.getByRole("button", { name: "Debug" }).click();
    await shows(debug.focus, /pixel 5,6/);
    await debug.stopsAt(/%at = OpLoad/);
    await results
      .locator("img")
      .first()
      .click({ position: { x: 4 * 48 + 2, y: 4 * 8 + 2 } });
    await shows(debug.focus, /pixel 48,8/);
  });

  debug.test("debugs a .spv in its GLSL and in its assembly, and goes from either to the other", async () => {
    await writeFile(code.path("scale.comp"), SCALING);
    await writeFile(code.path("scale.spv.run"), ";! 0:0 = [5, 6, 7, 8]\n");
    execFileSync("glslang", ["-V", "-gVS", "scale.comp", "-o", "scale.spv"], { cwd: code.folder });
    await code.show("scale.comp");
    await debug.setBreakpoint("$0float tripled");
    await code.open("scale.spv");
    await shows(code.find(".tab.active"), /^scale\.spv\.asm$/);
    await code.press("F5");
    await debug.stopsAt(/float tripled/);
    await shows(code.text, /value = 5\.0/);

    await debug.click("Switch Between Source and Assembly");
    await shows(code.find(".tab.active"), /^scale\.spv\.asm$/);
    await debug.stopsAt(/ = Op/);
    await code.press("F10");
    await debug.stopsAt(/OpFMul/);
    await code.press("F9");
    await counts(code.editor.locator(".glyph-margin-widgets .codicon-debug-breakpoint"), 1);
    await debug.click("Restart");
    await debug.stopsAt(/float tripled/);
    await debug.click("Continue");
    await debug.stopsAt(/OpFMul/);
    await debug.stop();

    await code.command("SPIR-V: Go to the Source Line");
    await shows(code.find(".tab.active"), /^scale\.comp$/);
    await shows(code.position, /Ln 6,/);
    await code.command("SPIR-V: Go to the Instructions of This Line");
    await shows(code.find(".tab.active"), /^scale\.spv\.asm$/);
  });

  debug.test("takes F5 in a C++ file only inside a module", async () => {
    await code.show("doubler.cpp");
    await shows(code.editor.locator(".codelens-decoration"), /Run/);
    await code.goTo("$0#include");
    await code.press("F5");
    // This VS Code has no debugger for C++, so it asks for one.
    await shows(code.find(".quick-input-list:visible"), /^Install an extension for C\+\+/);
    await code.press("Escape");

    await debug.setBreakpoint("$0OpStore %place");
    await eventually(async () => {
      await code.press("Escape", "F5");
      await debug.toolbar.waitFor({ timeout: 10_000 });
    });
    await debug.stopsAt(/OpStore %place/);
    await shows(code.text, /%twice = 42/);
    await code.press("F5");
    await counts(debug.toolbar, 0);

    await code.lens("Debug");
    await debug.stopsAt(/OpStore %place/);
    await counts(code.notifications, 0);
  });

  debug.test("debugs the shader of an Amber script with the script's buffers", async () => {
    await code.show("doubler.amber");
    await debug.setBreakpoint("$0OpStore %place");
    await code.press("F5");
    await debug.stopsAt(/OpStore %place/);
    await shows(code.text, /%twice = 42/);
    await code.press("F5");
    await counts(debug.toolbar, 0);

    await code.lens("Debug");
    await debug.stopsAt(/OpStore %place/);
  });

  // This comes last, since F5 would start its configuration.
  debug.test("debugs the program of a launch.json", async () => {
    await writeFile(code.path("listed.spv"), assemble(await code.read("collatz.spvasm")));
    const given = { program: "${workspaceFolder}/listed.spv", inputs: ["0:0 = fill(0, 32)"], who: "0:0[9]" };
    const configurations = [{ type: "spvasm", request: "launch", name: "Listed", ...given }];
    await writeFile(code.path(".vscode/launch.json"), JSON.stringify({ configurations }));
    try {
      await eventually(async () => {
        await code.command("Debug: Select and Start Debugging");
        await code.pick("Listed", 2000);
      });
      await shows(code.find(".tab.active"), /^listed\.spv\.asm$/);
      await debug.stopsAt(/OpStore/);
      await shows(debug.focus, /invocation 9,0,0/);
    } finally {
      await rm(code.path(".vscode/launch.json"));
    }
  });
}
