// Values in the editor at a stop: beside their lines, and under the pointer.

import * as vscode from "vscode";
import type { Subscriptions } from "../ui";
import { expressionAt } from "./expression";
import { request, type Sessions } from "./sessions";

export function expressionRange(
  sessions: Sessions,
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
): vscode.Range | undefined {
  const found = expressionAt(document.lineAt(line).text, character, sessions.require().state.view);
  return found && new vscode.Range(line, found.start, line, found.end);
}

async function inlineValues(sessions: Sessions, shown: vscode.Range, frameId: number): Promise<vscode.InlineValue[]> {
  const { values } = await request(sessions.require().session, "inlineValues", { frameId });
  const texts = [];
  for (const { line, name, value } of values) {
    const index = line - 1;
    if (index < shown.start.line || index > shown.end.line) continue;
    texts.push(new vscode.InlineValueText(new vscode.Range(index, 0, index, 0), `${name} = ${value}`));
  }
  return texts;
}

function provide(sessions: Sessions): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerInlineValuesProvider("*", {
      provideInlineValues: (_document, shown, { frameId }) => inlineValues(sessions, shown, frameId),
    }),
    vscode.languages.registerEvaluatableExpressionProvider("*", {
      provideEvaluatableExpression(document, position) {
        const range = expressionRange(sessions, document, position);
        return range && new vscode.EvaluatableExpression(range);
      },
    }),
  );
}

/** A provider turns off VS Code's own way for every debugger, so ours exist only while a shader is debugged. */
export function registerValues(sessions: Sessions): Subscriptions {
  let providers: vscode.Disposable | undefined;
  const remove = () => {
    providers?.dispose();
    providers = undefined;
  };
  return [
    sessions.onDidChange(() => {
      if (sessions.active) providers ??= provide(sessions);
      else remove();
    }),
    new vscode.Disposable(remove),
  ];
}
