// Which blocks of a graph each error is about.

import type { Block } from "./protocol";

export interface PlacedError {
  message: string;
  line: number;
  relatedLines: number[];
}

/**
 * The messages for each block. An error belongs to the block that it stands in, and to each block whose branch it
 * points at: a wrong branch is often reported elsewhere, such as at an OpPhi of the block that it no longer reaches.
 */
export function errorsByBlock(blocks: Block[], errors: PlacedError[]): string[][] {
  return blocks.map(({ range: { start, end } }) => {
    const standsIn = ({ line }: PlacedError) => start.line <= line && line <= end.line;
    const pointsAtBranch = ({ relatedLines }: PlacedError) => relatedLines.includes(end.line);
    const own = errors.filter((error) => standsIn(error) || pointsAtBranch(error));
    return [...new Set(own.map(({ message }) => message))];
  });
}
