export const TURN_HELP = "Give a turn, from 1. Leave it empty to see the first turns and the last.";

/** Reads the number of a loop's turn. An empty text is valid, and names none. */
export function parseTurn(text: string): { turn?: number } | undefined {
  const digits = text.replace(/[\s,_]/g, "");
  if (digits === "") return {};
  const turn = Number(digits);
  if (!/^\d+$/.test(digits) || turn < 1 || turn >= 2 ** 32) return undefined;
  return { turn };
}
