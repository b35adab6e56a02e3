// The ways to start a run from an editor.

import { selectDevice } from "./devices";
import { askForInvocation, jobFromLens, jobFromMenu } from "./jobs";
import type { Invocation } from "./protocol";
import type { Job, Runner } from "./runner";
import type { Server } from "./server";
import { registerCommands, type Subscriptions } from "./ui";

const entryKey = ({ document, region, entry }: Job) => JSON.stringify([document.uri.toString(), region, entry]);

export function registerRunCommands(server: Server, runner: Runner): Subscriptions {
  /** The invocation that was last traced in each entry point. It outlasts plain runs, and the file's tab. */
  const invocations = new Map<string, Invocation>();
  const lastInvocation = (job: Job): Invocation => invocations.get(entryKey(job)) ?? [0, 0, 0];

  const traceAgain = (job: Job) => runner.start({ ...job, invocation: lastInvocation(job) });

  async function askAndTrace(job: Job): Promise<void> {
    const invocation = await askForInvocation("Trace an Invocation", lastInvocation(job));
    if (invocation) await runner.start({ ...job, invocation });
  }

  const fromMenu = (action: (job: Job) => Promise<void>) => async (chosen: unknown) => {
    const job = await jobFromMenu(server, chosen);
    if (job) await action(job);
  };

  server.lensCommands.set("spvasm.run", async (argument) => runner.start(await jobFromLens(argument)));
  server.lensCommands.set("spvasm.trace", async (argument) => traceAgain(await jobFromLens(argument)));
  server.lensCommands.set("spvasm.record", async (argument) => runner.record(await jobFromLens(argument)));

  return [
    runner.onDidChange(({ job }) => {
      if (job.invocation) invocations.set(entryKey(job), job.invocation);
    }),
    ...registerCommands({
      runFile: fromMenu((job) => runner.start(job)),
      traceFile: fromMenu(askAndTrace),
      recordFile: fromMenu((job) => runner.record(job)),
      selectDevice: () => selectDevice(server),
    }),
  ];
}
