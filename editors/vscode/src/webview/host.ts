// A view's line to the extension.

import type { FromView, ToView } from "../messages";

type AnyMethods<Methods> = Record<keyof Methods, (argument: never) => Promise<unknown>>;

/** Calls one of the extension's methods. */
export type Call<Methods extends AnyMethods<Methods>> = <Name extends keyof Methods & string>(
  method: Name,
  argument: Parameters<Methods[Name]>[0],
) => ReturnType<Methods[Name]>;

/** Calls `render` with each state that the extension sends, and gives the way to call the extension's methods. */
export function connect<Methods extends AnyMethods<Methods>>(render: (state: never) => void): Call<Methods> {
  const api = acquireVsCodeApi();
  const post = (message: FromView) => api.postMessage(message);
  const waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  let lastId = 0;

  window.addEventListener("message", ({ data }: MessageEvent<ToView<never>>) => {
    if ("state" in data) {
      render(data.state);
      return;
    }
    if (data.error === undefined) waiting.get(data.id)?.resolve(data.answer);
    else waiting.get(data.id)?.reject(new Error(data.error));
    waiting.delete(data.id);
  });
  post({ ready: true });

  return <Name extends keyof Methods & string>(method: Name, argument: Parameters<Methods[Name]>[0]) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      post({ id: lastId, method, argument });
    }) as ReturnType<Methods[Name]>;
}
