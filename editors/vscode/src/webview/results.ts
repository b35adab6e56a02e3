// The results panel.

import type { ResultsMethods, ResultsState } from "../messages";
import type { ImageInfo, RunResult } from "../protocol";
import { bufferView, type Place } from "./buffer";
import { controls } from "./controls";
import { button, fill, html, problem, type Child } from "./dom";
import { faultList, outcomeList } from "./findings";
import { connect } from "./host";
import { imageView, isFrame, type Pixels } from "./image";

const call = connect<ResultsMethods>(render);
const source: Pick<ResultsMethods, "rows" | "series"> = {
  rows: (argument) => call("rows", argument),
  series: (argument) => call("series", argument),
};
const goToLine: ResultsMethods["goToLine"] = (argument) => call("goToLine", argument);
const whoWrote: ResultsMethods["whoWrote"] = (argument) => call("whoWrote", argument);
const places = new Map<string, Place>();
/** The file and the run that `content` shows. */
let shown: { file: string; serial?: number } | undefined;

const title = html("h1");
const facts = html("p", { className: "facts muted" });
const header = controls(call);
const banner = html("div", { className: "banner" });
const content = html("main");
document.body.append(html("header", {}, title, facts, header.bar), banner, content);

const notice = (text: string) => html("p", { className: "notice", role: "status" }, text);

function duration(ms: number): string {
  const rounded = (value: number) => Number(value.toPrecision(3));
  if (ms < 1) return `${rounded(ms * 1000)} µs`;
  if (ms < 1000) return `${rounded(ms)} ms`;
  return `${rounded(ms / 1000)} s`;
}

function pixelsOf(image: ImageInfo, { runId, trace }: RunResult): Pixels {
  const pixels: Pixels = {
    async read(index) {
      const { rows } = await source.rows({ runId, slot: image.slot, start: index, count: 1 });
      return rows.flatMap(({ cells }) => cells);
    },
  };
  if (isFrame(image)) {
    pixels.choose = ({ x, y }) => void call("choosePixel", { invocation: [x, y, 0] });
    if (trace) pixels.traced = { x: trace.invocation[0], y: trace.invocation[1] };
  }
  return pixels;
}

function bufferViews({ runId, buffers, images }: RunResult): HTMLElement[] {
  const writtenFirst = buffers.toSorted((a, b) => Number(b.written) - Number(a.written));
  return writtenFirst.map((buffer) => {
    const isPictured = images.some(({ slot }) => slot === buffer.slot);
    const place = places.get(buffer.slot) ?? { open: buffer.written && !isPictured, start: 0, column: 0 };
    places.set(buffer.slot, place);
    return bufferView(source, runId, buffer, place);
  });
}

function showResult(result: RunResult): void {
  const { expectations, printed, images, stopped, trace } = result;
  const faults = result.faults ?? [];
  const framesFirst = images.toSorted((a, b) => Number(isFrame(b)) - Number(isFrame(a)));
  fill(
    content,
    stopped && problem(stopped),
    trace?.cut && !stopped && notice("The trace's record filled up, so its later values are missing."),
    faults.length > 0 && faultList(faults, goToLine),
    expectations.length > 0 && outcomeList(expectations, goToLine, whoWrote),
    printed.length > 0 && html("pre", { className: "printed" }, printed.map((line) => line.trimEnd()).join("\n")),
    ...framesFirst.map((image) => imageView(image, pixelsOf(image, result))),
    ...bufferViews(result),
  );
  if (!content.hasChildNodes()) fill(content, html("p", { className: "muted" }, "The module has no buffer or image."));
}

function factsOf({ device, timeMs, compileMs, faults, trace }: RunResult): Child[] {
  return [
    button(device, "Select a device", () => call("selectDevice", null), "link"),
    typeof compileMs === "number" && html("span", {}, `compiled in ${duration(compileMs)}`),
    faults?.length === 0 && html("span", {}, "no faults"),
    typeof timeMs === "number" && html("span", { title: "Time on the device" }, duration(timeMs)),
    trace && html("span", {}, `traced ${trace.invocation.join(",")}`),
  ];
}

/** Why the results on show are not those of the present text and server. */
function caveat({ isOutdated, isLost }: ResultsState): string | undefined {
  if (isOutdated) return "The file has changed since this run.";
  if (isLost) return "The server has restarted since this run.";
  return undefined;
}

function showBanner(...children: Child[]): void {
  fill(banner, ...children);
  content.classList.toggle("outdated", banner.hasChildNodes());
}

function render(state: ResultsState): void {
  const { file, status, serial } = state;
  if (shown?.file !== file) {
    shown = { file };
    places.clear();
    fill(content);
    showBanner();
  }
  document.body.dataset.state = status.state;
  document.body.classList.toggle("without-debugger", !state.canDebug);
  header.update(state);
  fill(title, file);

  if (status.state === "running") {
    fill(facts, state.invocation ? "Tracing…" : "Running…");
    return;
  }
  const why = caveat(state);
  if (status.state === "done") {
    title.append(html("code", { className: "muted" }, status.result.entry));
    fill(facts, ...factsOf(status.result));
    showBanner(why && notice(why));
    if (shown.serial !== serial) showResult(status.result);
    shown.serial = serial;
    return;
  }
  const failure = status.state === "failed" && problem(status.message);
  fill(facts, failure ? "The run failed." : "The run was cancelled.");
  // Half-typed text seldom runs, so the picture of the last text that did stays in view.
  if (state.isAutomatic && shown.serial !== undefined) {
    showBanner(notice("These are the results of an earlier text."), failure);
    return;
  }
  shown.serial = undefined;
  showBanner(why && notice(why));
  fill(content, failure);
}
