// One buffer: a table that holds a page of rows at a time, under a plot of one column.

import type { ResultsMethods } from "../messages";
import type { BufferInfo, Row } from "../protocol";
import { button, count, fill, html, problem } from "./dom";
import { plot } from "./plot";

const PAGE = 100;
const PLOT_POINTS = 1000;
/** Fewer rows than this are more likely a struct's members than an array, and read well enough without a plot. */
const FEWEST_PLOTTED = 8;

/** Where the user is in a buffer. It outlasts a run, so that running again keeps the place. */
export interface Place {
  open: boolean;
  start: number;
  column: number;
}

export function bufferView(
  source: Pick<ResultsMethods, "rows" | "series">,
  runId: number,
  { slot, name, type, written, columns, rowCount }: BufferInfo,
  place: Place,
): HTMLElement {
  const plotted = rowCount >= FEWEST_PLOTTED;
  const lastStart = Math.max(0, Math.ceil(rowCount / PAGE) - 1) * PAGE;
  const figure = html("div");
  const body = html("tbody");
  const position = html("span", { className: "position muted" });
  const failure = html("div");

  const rowView = ({ label, cells, changed }: Row) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      ...cells.map((cell, index) =>
        html("td", changed[index] ? { className: "changed", title: "Changed by the run" } : {}, cell),
      ),
    );

  async function showRow(wanted: number, marked = false): Promise<void> {
    const row = Math.max(0, Math.min(wanted, rowCount - 1));
    const start = (place.start = row - (row % PAGE));
    try {
      const { rows } = await source.rows({ runId, slot, start, count: PAGE });
      if (place.start !== start) return;
      fill(body, ...rows.map(rowView));
      fill(failure);
      fill(position, `${count(start)}–${count(start + rows.length - 1)} of ${count(rowCount)}`);
      first.disabled = previous.disabled = start === 0;
      last.disabled = next.disabled = start === lastStart;
      const target = body.rows[row - start];
      if (marked) target?.classList.add("marked");
      scroller.scrollTop = marked && target ? target.offsetTop - scroller.clientHeight / 2 : 0;
    } catch (error) {
      fill(failure, problem(error));
    }
  }

  async function showColumn(wanted: number): Promise<void> {
    const column = (place.column = wanted < columns.length ? wanted : 0);
    headings.forEach((heading, index) => heading.classList.toggle("plotted", index === column));
    const view = await source
      .series({ runId, slot, column, points: PLOT_POINTS })
      .then((series) => plot(series, (row) => void showRow(row, true)), problem);
    if (place.column === column) fill(figure, view);
  }

  const choosable = plotted && columns.length > 1;
  const headings = columns.map((column, index) =>
    html(
      "th",
      { scope: "col" },
      choosable ? button(column, "Plot this column", () => showColumn(index), "link") : column,
    ),
  );
  const head = html("thead", {}, html("tr", {}, html("th"), ...headings));
  const scroller = html("div", { className: "scroller" }, html("table", {}, head, body));
  const first = button("«", "First page", () => showRow(0));
  const previous = button("‹", "Previous page", () => showRow(place.start - PAGE));
  const next = button("›", "Next page", () => showRow(place.start + PAGE));
  const last = button("»", "Last page", () => showRow(lastStart));
  const jump = html("input", { inputMode: "numeric", placeholder: "Go to row", ariaLabel: "Go to row", size: 9 });
  jump.onchange = () => {
    const row = Number(jump.value.replace(/[\s,_]/g, ""));
    if (Number.isInteger(row)) void showRow(row, true);
  };

  const details = html(
    "details",
    { className: "buffer", open: place.open },
    html(
      "summary",
      {},
      html("code", { className: "name" }, name),
      html("code", { className: "type muted", title: type }, type),
      html("span", { className: "tag", title: "Its slot" }, slot),
      written && html("span", { className: "tag changed" }, "written"),
    ),
    figure,
    scroller,
    failure,
    rowCount > PAGE && html("nav", { className: "bar" }, first, previous, next, last, position, jump),
  );
  // This also fires for an element that starts open.
  details.ontoggle = () => {
    place.open = details.open;
    if (!details.open || body.rows.length > 0) return;
    void showRow(place.start);
    if (plotted) void showColumn(place.column);
  };
  return details;
}
