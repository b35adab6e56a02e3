// A line plot of one column of a buffer.

import type { Series } from "../protocol";
import { count, fill, html, svg } from "./dom";

const WIDTH = 1000;
const HEIGHT = 100;

const short = (value: number) => String(Number(value.toPrecision(6)));

/** Clicking the plot calls `choose` with the row under the pointer. */
export function plot({ values, step }: Series, choose: (row: number) => void): HTMLElement {
  const finite = values.filter((value) => value !== null);
  if (finite.length === 0) return html("p", { className: "muted" }, "This column has no finite number to plot.");
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const last = Math.max(values.length - 1, 1);
  const x = (index: number) => (index / last) * WIDTH;
  // Halving first keeps the span of the largest f64 values finite.
  const y = (value: number) => HEIGHT * (high === low ? 0.5 : (high / 2 - value / 2) / (high / 2 - low / 2));

  // The line breaks at an infinity or a NaN; `h0` makes a dot of a value that stands alone.
  const path = values.map((value, index) => {
    if (value === null) return "";
    const point = `${x(index).toFixed(1)} ${y(value).toFixed(1)}`;
    return typeof values[index - 1] === "number" ? `L${point}` : `M${point}h0`;
  });
  const cursor = svg("path", { class: "cursor" });
  const area = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": "Plot" },
    svg("path", { class: "line", d: path.join("") }),
    cursor,
  );

  const sampling = step > 1 ? `one row in ${count(step)}` : "";
  const reading = html("span", {}, sampling);
  const indexAt = ({ clientX }: MouseEvent) => {
    const { left, width } = area.getBoundingClientRect();
    return Math.max(0, Math.min(values.length - 1, Math.round(((clientX - left) / width) * last)));
  };
  area.onmousemove = (event) => {
    const index = indexAt(event);
    cursor.setAttribute("d", `M${x(index)} 0V${HEIGHT}`);
    const value = values[index];
    fill(reading, `[${index * step}] ${typeof value === "number" ? short(value) : "not finite"}`);
  };
  area.onmouseleave = () => {
    cursor.removeAttribute("d");
    fill(reading, sampling);
  };
  area.onclick = (event) => choose(indexAt(event) * step);

  const label = (text: string) => html("span", {}, text);
  return html(
    "figure",
    { className: "plot" },
    html("div", { className: "y-axis" }, label(short(high)), label(short(low))),
    area,
    html("figcaption", {}, label("0"), reading, label(count((values.length - 1) * step))),
  );
}
