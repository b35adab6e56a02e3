import type { Expectation } from "./protocol";

/**
 * Gives each of a file's expectations an id, under which VS Code keeps its verdict. The id comes from the text, so it
 * stays with an expectation when lines move, and a changed expectation is a new test.
 */
export function withIds(expectations: Expectation[]): (Expectation & { id: string })[] {
  const counts = new Map<string, number>();
  return expectations.map(({ line, text }) => {
    const count = (counts.get(text) ?? 0) + 1;
    counts.set(text, count);
    return { line, text, id: JSON.stringify([text, count]) };
  });
}
