import type { Invocation } from "./protocol";

export const INVOCATION_HELP = "Give a global invocation id, a pixel or a vertex: X, or X,Y, or X,Y,Z.";

/** Reads `X[,Y[,Z]]`. Spaces may stand for the commas. */
export function parseInvocation(text: string): Invocation | undefined {
  const parts = text.trim().split(/\s*,\s*|\s+/);
  if (parts.length > 3 || !parts.every((part) => /^\d+$/.test(part) && Number(part) < 2 ** 32)) return undefined;
  const [x = 0, y = 0, z = 0] = parts.map(Number);
  return [x, y, z];
}
