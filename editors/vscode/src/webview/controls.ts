// The bar of the results panel.

import { INVOCATION_HELP, parseInvocation } from "../invocation";
import type { ResultsMethods, ResultsState } from "../messages";
import { parseTurn, TURN_HELP } from "../turn";
import { button, html } from "./dom";
import type { Call } from "./host";

/** Reads a field, or shows `help` beside it. */
function readField<T>(field: HTMLInputElement, parse: (text: string) => T | undefined, help: string): T | undefined {
  const value = parse(field.value);
  field.setCustomValidity(value ? "" : help);
  field.reportValidity();
  return value;
}

export function controls(call: Call<ResultsMethods>): { bar: HTMLElement; update(state: ResultsState): void } {
  const invocation = html("input", { value: "0,0,0", size: 7, ariaLabel: "Invocation", title: INVOCATION_HELP });
  const trace = () => {
    const parsed = readField(invocation, parseInvocation, INVOCATION_HELP);
    if (parsed) void call("run", { invocation: parsed });
  };
  const debug = () => {
    const parsed = readField(invocation, parseInvocation, INVOCATION_HELP);
    if (parsed) void call("debug", { invocation: parsed });
  };
  invocation.onkeydown = ({ key }) => {
    if (key === "Enter") trace();
  };

  const turn = html("input", { type: "number", min: "1", placeholder: "all" });
  turn.onchange = () => {
    const parsed = readField(turn, parseTurn, TURN_HELP);
    if (parsed) void call("showTurn", parsed);
  };
  const turnLabel = html("label", { className: "turn", title: TURN_HELP }, "Turn", turn);

  const repeatBox = (when: "onSave" | "onEdit") => {
    const box = html("input", { type: "checkbox" });
    box.onchange = () => call("setRepeat", { when, isOn: box.checked });
    return box;
  };
  const onSave = repeatBox("onSave");
  const onEdit = repeatBox("onEdit");
  const cancel = button("Cancel", "Stop the run", () => call("cancel", null));

  const bar = html(
    "div",
    { className: "bar" },
    button("Run", "Run the editor's current text", () => call("run", {}), "primary"),
    html("span", { className: "joined" }, button("Trace", "Trace this invocation", trace), invocation),
    button("Debug", "Debug this invocation", debug, "debug"),
    turnLabel,
    button("Record", "Record the results as expectations", () => call("record", null)),
    html("label", { title: "Repeat the last run or trace when the file is saved" }, onSave, "On save"),
    html("label", { title: "Repeat this run or trace as the file is edited" }, onEdit, "On edit"),
    cancel,
  );

  let serial: number | undefined;
  function update(state: ResultsState): void {
    cancel.hidden = state.status.state !== "running";
    onSave.checked = state.onSave;
    onEdit.checked = state.onEdit;
    turnLabel.hidden = !state.isTraced;
    const isTypingTurn = document.hasFocus() && document.activeElement === turn;
    if (!isTypingTurn) turn.value = state.turn?.toString() ?? "";
    if (state.invocation && state.serial !== serial) invocation.value = state.invocation.join(",");
    serial = state.serial;
  }
  return { bar, update };
}
