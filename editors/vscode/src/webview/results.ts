// The results panel.

import { INVOCATION_HELP, parseInvocation } from "../invocation";
import type { ResultsMethods, ResultsState } from "../messages";
import type { ImageInfo, Outcome, RunResult } from "../protocol";
import { bufferView, type Place } from "./buffer";
import { button, fill, html, problem } from "./dom";
import { connect } from "./host";

const call = connect<ResultsMethods>(render);
const source: Pick<ResultsMethods, "rows" | "series"> = {
  rows: (argument) => call("rows", argument),
  series: (argument) => call("series", argument),
};
const places = new Map<string, Place>();
/** The file and the run that `content` shows. */
let shown: { file: string; runId?: number } | undefined;

const title = html("h1");
const facts = html("p", { className: "facts muted" });
const content = html("main");
const invocation = html("input", { value: "0,0,0", size: 7, ariaLabel: "Invocation", title: INVOCATION_HELP });
const onSave = html("input", { type: "checkbox", onchange: () => call("setOnSave", onSave.checked) });
const cancel = button("Cancel", "Stop the run", () => call("cancel", null));

function trace(): void {
  const parsed = parseInvocation(invocation.value);
  invocation.setCustomValidity(parsed ? "" : INVOCATION_HELP);
  if (parsed) void call("run", { invocation: parsed });
  else invocation.reportValidity();
}
invocation.onkeydown = ({ key }) => {
  if (key === "Enter") trace();
};

document.body.append(
  html(
    "header",
    {},
    title,
    facts,
    html(
      "div",
      { className: "bar" },
      button("Run", "Run the editor's current text", () => call("run", {}), "primary"),
      html("span", { className: "joined" }, button("Trace", "Trace this invocation", trace), invocation),
      cancel,
      html("label", { title: "Repeat the last run or trace when the file is saved" }, onSave, "On save"),
    ),
  ),
  content,
);

function duration(ms: number): string {
  const [value, unit] = ms < 1 ? [ms * 1000, "µs"] : ms < 1000 ? [ms, "ms"] : [ms / 1000, "s"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

function outcomeView({ line, text, passed, message }: Outcome): HTMLElement {
  return html(
    "li",
    { className: passed ? "passed" : "failed" },
    html("span", { className: "verdict", ariaLabel: passed ? "Passed" : "Failed" }, passed ? "✓" : "✗"),
    button(text, `Go to line ${line + 1}`, () => call("goToLine", line), "link"),
    message && html("pre", {}, message),
  );
}

function imageView({ slot, name, width, height, png }: ImageInfo): HTMLElement {
  const zoom = Math.max(1, Math.floor(256 / Math.max(width, height)));
  return html(
    "details",
    { className: "image", open: true },
    html(
      "summary",
      {},
      html("code", { className: "name" }, name),
      html("span", { className: "type muted" }, `${width} × ${height}`),
      html("span", { className: "tag", title: "Set and binding" }, slot),
    ),
    html("img", { src: `data:image/png;base64,${png}`, alt: name, width: width * zoom }),
  );
}

function showResult({ runId, expectations, printed, images, buffers, trace }: RunResult): void {
  const bufferViews = buffers
    .toSorted((a, b) => Number(b.written) - Number(a.written))
    .map((buffer) => {
      const pictured = images.some(({ slot }) => slot === buffer.slot);
      const place = places.get(buffer.slot) ?? { open: buffer.written && !pictured, start: 0, column: 0 };
      places.set(buffer.slot, place);
      return bufferView(source, runId, buffer, place);
    });
  fill(
    content,
    trace?.cut && html("p", { className: "notice" }, "The trace's record filled up, so its later values are missing."),
    expectations.length > 0 && html("ul", { className: "expectations" }, ...expectations.map(outcomeView)),
    printed.length > 0 && html("pre", { className: "printed" }, printed.map((line) => line.trimEnd()).join("\n")),
    ...images.map(imageView),
    ...bufferViews,
  );
  if (!content.hasChildNodes()) fill(content, html("p", { className: "muted" }, "The module has no buffer or image."));
}

function render(state: ResultsState): void {
  const { file, status } = state;
  if (shown?.file !== file) {
    shown = { file };
    places.clear();
    fill(content);
  }
  document.body.dataset.state = status.state;
  cancel.hidden = status.state !== "running";
  onSave.checked = state.onSave;
  if (state.invocation && status.state === "running") invocation.value = state.invocation.join(",");
  fill(title, file);

  switch (status.state) {
    case "running":
      fill(facts, state.invocation ? "Tracing…" : "Running…");
      break;
    case "cancelled":
    case "failed":
      shown.runId = undefined;
      fill(facts, status.state === "failed" ? "The run failed." : "The run was cancelled.");
      fill(content, status.state === "failed" && problem(status.message));
      break;
    case "done": {
      const { runId, entry, device, timeMs, trace } = status.result;
      title.append(html("code", { className: "muted" }, entry));
      fill(
        facts,
        button(device, "Select a device", () => call("selectDevice", null), "link"),
        typeof timeMs === "number" && html("span", { title: "Time on the device" }, duration(timeMs)),
        trace && html("span", {}, `traced ${trace.invocation.join(",")}`),
      );
      if (trace && shown.runId !== runId) invocation.value = trace.invocation.join(",");
      if (shown.runId !== runId) showResult(status.result);
      shown.runId = runId;
    }
  }
}
