// node build.mjs package BINARY VSIX   packs the extension around a spvasm binary for this platform
// node build.mjs tests                 bundles the tests into out/
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { build } from "esbuild";

const node = { bundle: true, platform: "node", target: "node20" };

/** The project's licences, then that of each package which has code among `inputs`. */
async function licences(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  let text = "spvasm is under the MIT licence or the Apache License 2.0, at your choice.\n";
  for (const folder of ["../..", ...packages]) {
    const owner = packages.has(folder) ? folder.split("node_modules/").at(-1) : "spvasm";
    for (const name of (await readdir(folder)).filter((name) => /^licen[cs]e/i.test(name))) {
      text += `\n==== ${owner}: ${name}\n\n${await readFile(path.join(folder, name), "utf8")}`;
    }
  }
  return text;
}

async function pack(binary, vsix) {
  const stage = await mkdtemp(path.join(tmpdir(), "spvasm-vsix-"));
  try {
    const shared = { bundle: true, minify: true, metafile: true, outdir: path.join(stage, "dist") };
    const bundles = await Promise.all([
      build({ ...shared, ...node, entryPoints: ["src/extension.ts"], external: ["vscode"] }),
      build({ ...shared, entryPoints: ["src/webview/results.ts", "src/webview/graph.ts"], target: "es2022" }),
    ]);
    const configurations = ["language-configuration.json", "script-configuration.json"];
    for (const name of ["package.json", "README.md", ...configurations, "media", "syntaxes"]) {
      await cp(name, path.join(stage, name), { recursive: true });
    }
    await cp(binary, path.join(stage, "server", process.platform === "win32" ? "spvasm.exe" : "spvasm"));
    const inputs = bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs));
    await writeFile(path.join(stage, "LICENSE.txt"), await licences(inputs));
    const { createVSIX } = await import("@vscode/vsce");
    await createVSIX({
      cwd: stage,
      packagePath: path.resolve(vsix),
      target: `${process.platform}-${process.arch}`,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    await rm(stage, { recursive: true });
  }
}

const [verb, binary, vsix] = process.argv.slice(2);
if (verb === "package" && vsix) {
  await pack(binary, vsix);
} else if (verb === "tests") {
  await build({ ...node, entryPoints: ["test/all.ts"], outdir: "out", packages: "external", sourcemap: true });
  await build({ ...node, entryPoints: ["test/clangd.ts"], outdir: "out/clangd", external: ["vscode"] });
} else {
  process.stderr.write("usage: node build.mjs package BINARY VSIX | node build.mjs tests\n");
  process.exitCode = 2;
}
