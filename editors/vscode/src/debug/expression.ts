// Which expression a place in a line stands for.

const STEPS = String.raw`(?:\.\w+|\[[^[\]]*\])*$`;

/** A `;!` path at the end of a text: it starts at an id, or at a slot such as `out:0`. */
const PATH = new RegExp(String.raw`(?:%\w+|\b(?:in|out|arg):\d+)${STEPS}`);

const SOURCE_PATH = new RegExp(String.raw`\b[A-Za-z_]\w*${STEPS}`);

/** The rest of the step that a text starts in: of an index of numbers, or of a name. */
const REST_OF_STEP = /^(?:\[?[\d\s,.]*\]|%?\w*(?::\d+)?)/;

/** The path that ends with the step at `character`, so that `%a.b[2]` is `%a.b` on its `b`. */
export function expressionAt(
  line: string,
  character: number,
  view: "assembly" | "source",
): { start: number; end: number } | undefined {
  const end = character + (REST_OF_STEP.exec(line.slice(character))?.[0].length ?? 0);
  const path = (view === "source" ? SOURCE_PATH : PATH).exec(line.slice(0, end));
  return path ? { start: path.index, end } : undefined;
}
