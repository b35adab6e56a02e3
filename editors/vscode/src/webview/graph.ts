// The control-flow graph's panel: zoom, marks and navigation.

import type { GraphMethods, GraphState } from "../messages";
import { button, count, fill, html } from "./dom";
import { draw, type Drawing } from "./drawing";
import { panOnDrag } from "./drag";
import { connect } from "./host";

const call = connect<GraphMethods>(render);
let state: GraphState = { total: 0, errors: [] };
/** The picture, with a key to what it was laid out from: marks and positions can change without a new layout. */
let drawn: (Drawing & { key: string }) | undefined;
/** Until the user zooms, the picture follows the panel's width. */
let zoom: number | undefined;

const title = html("h1");
const note = html("p", { className: "muted" });
const canvas = html("main");
const instructions = html("input", { type: "checkbox", checked: true, onchange: () => render(state) });

const scale = () => zoom ?? Math.max(0.7, Math.min(1, canvas.clientWidth / (drawn?.width ?? 1)));

function resize(to: number | undefined): void {
  zoom = to && Math.max(0.05, Math.min(3, to));
  if (!drawn) return;
  drawn.picture.setAttribute("width", String(Math.floor(drawn.width * scale())));
  drawn.picture.setAttribute("height", String(Math.floor(drawn.height * scale())));
}

function fit(): void {
  if (drawn) resize(Math.min(1, canvas.offsetWidth / drawn.width, canvas.offsetHeight / drawn.height) * 0.99);
}

const legend = ["merge", "continue", "traced", "error"].map((kind) => html("span", { className: `key ${kind}` }, kind));
document.body.append(
  html(
    "header",
    {},
    title,
    html(
      "div",
      { className: "bar" },
      button("−", "Zoom out", () => resize(scale() / 1.25)),
      button("+", "Zoom in", () => resize(scale() * 1.25)),
      button("Fit", "Show the whole graph", fit),
      html("label", {}, instructions, "Instructions"),
      html("span", { className: "legend muted" }, ...legend),
    ),
    note,
  ),
  canvas,
);
window.onresize = () => resize(zoom);
canvas.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  resize(scale() * 1.002 ** -event.deltaY);
};
panOnDrag(canvas);

function render(next: GraphState): void {
  let moved = next.current !== state.current;
  const { graph, total, current, errors, trace } = (state = next);
  fill(title, html("code", {}, graph?.function ?? "Control flow"));
  if (!graph) {
    drawn = undefined;
    fill(note, "Put the cursor in a function to see its blocks.");
    fill(canvas);
    return;
  }
  const partial = graph.blocks.length < total;
  fill(note, partial && `The ${graph.blocks.length} blocks nearest the cursor, of ${count(total)}.`);

  const key = JSON.stringify([instructions.checked, graph.blocks.map(({ name, lines }) => [name, lines]), graph.edges]);
  if (drawn?.key !== key) {
    drawn = { ...draw(graph, !instructions.checked), key };
    fill(canvas, drawn.picture);
    resize(zoom);
    moved = true;
  }

  const ran = new Set(trace?.blocks);
  const taken = new Set(trace?.edges.map((ends) => ends.join(" ")));
  for (const [{ from, to, kind }, element] of drawn.edges) {
    element.classList.toggle("traced", kind === "branch" && taken.has(`${from} ${to}`));
  }
  drawn.blocks.forEach(([laidOut, element], index) => {
    const { name, range, hasError } = graph.blocks[index] ?? laidOut;
    const messages = errors[index] ?? [];
    const tooltip = element.querySelector("title");
    if (tooltip) fill(tooltip, [`Go to ${name}`, ...messages].join("\n"));
    const marks = { error: hasError || messages.length > 0, current: name === current, traced: ran.has(name) };
    for (const [mark, on] of Object.entries(marks)) element.classList.toggle(mark, on);
    // A record that was cut does not show that a block never ran.
    element.classList.toggle("skipped", trace?.cut === false && !ran.has(name));
    element.onclick = () => call("goToLine", range.start.line);
    element.onkeydown = ({ key }) => (key === "Enter" ? call("goToLine", range.start.line) : undefined);
    if (moved && name === current) element.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
