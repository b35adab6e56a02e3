// Completion of an id that is typed without its `%`.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** VS Code does not match `fl` with `%float`, so where no `%` was typed, ids are filtered by their bare names. */
export const matchBareIds: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const before = document.lineAt(position).text.slice(0, position.character);
  const isBareWord = /(?<![%\w])\w+$/.test(before);
  const answer = await next(document, position, context, token);
  if (isBareWord && answer instanceof vscode.CompletionList) {
    for (const item of answer.items) item.filterText = item.filterText?.replace(/^%/, "");
  }
  return answer;
};
