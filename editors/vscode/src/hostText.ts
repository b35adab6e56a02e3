// What can be told of a host file without the server.

/** An opcode with a result, or before an id, a line's end or an escaped line break. */
const INSTRUCTION = /\s=\s+Op[A-Z]|(?:^|[\s"(]|\\[nt])Op[A-Z]\w*(?:[ \t]+%|[ \w|]*\\n)|\bOpCapability [A-Z]/;

const FENCE = /(?:```|~~~)[ \t]*spvasm\b/;

/** A quick look, which errs towards yes. The server finds the regions. */
export function mayHoldAssembly(language: string, text: string): boolean {
  return (language === "markdown" ? FENCE : INSTRUCTION).test(text);
}

/** A glob for one path. A character that globs give a meaning to matches any. */
export function onlyPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/[*?[\]{}]/g, "?");
}
