import { setTimeout as sleep } from "node:timers/promises";

/** How long anything may take, in milliseconds. It is long because only a failing test waits for it. */
export const PATIENCE = Number(process.env.SPVASM_PATIENCE ?? 90) * 1000;

/** The longest pause between attempts, in milliseconds. Shorter ones would take the CPU from what is awaited. */
const LONGEST_PAUSE = 100;

/** Repeats `attempt` until it stops throwing. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (let pause = 10; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}
