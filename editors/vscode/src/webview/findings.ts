// A run's faults and expectations, as lists that lead to their lines.

import type { ResultsMethods } from "../messages";
import type { Fault, Outcome } from "../protocol";
import { button, count, html, type Child } from "./dom";

type GoToLine = ResultsMethods["goToLine"];

const VERDICTS = {
  passed: { sign: "✓", name: "Passed" },
  failed: { sign: "✗", name: "Failed" },
  warning: { sign: "!", name: "Warning" },
};

function item(verdict: keyof typeof VERDICTS, link: HTMLElement, message?: string | null, action?: Child): HTMLElement {
  const { sign, name } = VERDICTS[verdict];
  return html(
    "li",
    { className: verdict },
    html("span", { className: "verdict", ariaLabel: name }, sign),
    link,
    action,
    message && html("pre", {}, message),
  );
}

export function outcomeList(
  outcomes: Outcome[],
  goToLine: GoToLine,
  whoWrote: ResultsMethods["whoWrote"],
): HTMLElement {
  const items = outcomes.map(({ line, uri, text, passed, message }) => {
    const link = button(text, `Go to line ${line + 1}`, () => goToLine({ line, uri }), "link");
    if (passed) return item("passed", link, message);
    const title = "Debug the store of the first wrong value";
    return item(
      "failed",
      link,
      message,
      button("Who wrote this?", title, () => whoWrote({ line }), "debug"),
    );
  });
  return html("ul", { className: "findings expectations" }, ...items);
}

export function faultList(faults: Fault[], goToLine: GoToLine): HTMLElement {
  const items = faults.map((fault) => {
    const { line } = fault.range.start;
    const times = fault.count > 1 ? `, ${count(fault.count)} times` : "";
    const label = `${fault.code} at line ${line + 1}${times}`;
    const link = button(label, `Go to line ${line + 1}`, () => goToLine({ line }), "link");
    return item(fault.isWarning ? "warning" : "failed", link, fault.message);
  });
  return html("ul", { className: "findings faults" }, ...items);
}
