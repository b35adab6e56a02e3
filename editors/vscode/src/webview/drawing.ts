// Lays a control-flow graph out, and draws it.

import { graphlib, layout } from "@dagrejs/dagre";
import type { Block, Edge, Graph } from "../protocol";
import { svg } from "./dom";

const FONT_SIZE = 12;
const LINE = 16;
const PADDING = 8;
const MARGIN = 16;
const MOST_LINES = 8;
const MOST_CHARACTERS = 48;

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  picture: SVGSVGElement;
  width: number;
  height: number;
  blocks: [Block, SVGElement][];
  edges: [Edge, SVGElement][];
}

function characterWidth(): number {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return FONT_SIZE;
  pen.font = `${FONT_SIZE}px ${getComputedStyle(document.body).getPropertyValue("--vscode-editor-font-family")}`;
  return pen.measureText("0").width;
}

const clip = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text);

/** A block's instructions. A long block loses its middle, since its end says where it goes. */
function excerpt({ lines }: Block, brief: boolean): string[] {
  if (brief) return [];
  const all = lines.map((line) => clip(line.trim())).filter((line) => !/=\s*OpLabel\b/.test(line));
  if (all.length <= MOST_LINES) return all;
  return [...all.slice(0, MOST_LINES - 4), `… ${all.length - MOST_LINES + 1} more`, ...all.slice(-3)];
}

/** A smooth path that bends near each inner point. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

function arrowhead(points: Point[]): SVGElement | undefined {
  const [from, tip] = points.slice(-2);
  if (!from || !tip) return undefined;
  const angle = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return svg("path", { class: "head", d: "M0 0L-8 -4V4Z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` });
}

/** With `brief`, a block shows only its name. */
export function draw(graph: Graph, brief: boolean): Drawing {
  const character = characterWidth();
  const plan = new graphlib.Graph({ multigraph: true });
  const size = { ranksep: 30, nodesep: 24, edgesep: 14, marginx: MARGIN, marginy: MARGIN, width: 0, height: 0 };
  plan.setGraph(size);

  const boxes = graph.blocks.map((block) => {
    const lines = excerpt(block, brief);
    const width = Math.max(...[clip(block.name), ...lines].map((line) => line.length)) * character + 2 * PADDING;
    const box = { width, height: (lines.length + 1) * LINE + (brief ? 1 : 2) * PADDING, x: 0, y: 0 };
    plan.setNode(block.name, box);
    return { block, lines, box };
  });
  const routes = graph.edges
    .filter(({ from, to }) => plan.hasNode(from) && plan.hasNode(to))
    .map((edge, index) => {
      const label = clip(edge.label ?? "");
      const route = {
        width: label.length * character,
        height: label ? LINE : 0,
        labelpos: "c" as const,
        // Real branches are kept short and straight; structural edges go round them.
        weight: edge.kind === "branch" ? 4 : 1,
        points: new Array<Point>(),
        x: 0,
        y: 0,
      };
      plan.setEdge(edge.from, edge.to, route, String(index));
      return { edge, label, route };
    });
  // An unseen edge from a loop's continue target puts its merge block below the loop, not beside it.
  const merges = new Map(routes.flatMap(({ edge }) => (edge.kind === "merge" ? [[edge.from, edge.to]] : [])));
  for (const { edge } of routes) {
    const merge = merges.get(edge.from);
    if (edge.kind === "continue" && merge) plan.setEdge(edge.to, merge, { weight: 1 }, `below ${edge.from}`);
  }
  layout(plan);

  const blocks = boxes.map(({ block, lines, box: { x, y, width, height } }): [Block, SVGElement] => [
    block,
    svg(
      "g",
      { class: "block", role: "button", tabindex: 0, transform: `translate(${x - width / 2} ${y - height / 2})` },
      svg("title", {}, `Go to ${block.name}`),
      svg("rect", { width, height, rx: 4 }),
      svg("text", { class: "name", x: PADDING, y: LINE }, clip(block.name)),
      ...lines.map((line, index) => svg("text", { x: PADDING, y: (index + 2) * LINE + PADDING / 2 }, line)),
    ),
  ]);
  const edges = routes.map(({ edge, label, route: { points, x, y } }): [Edge, SVGElement] => [
    edge,
    svg(
      "g",
      { class: `edge ${edge.kind}` },
      svg("path", { class: "line", d: curve(points) }),
      arrowhead(points),
      label && svg("text", { x, y }, label),
    ),
  ]);
  // The layout's own width leaves out edges that go round the outside.
  const bends = routes.flatMap(({ route }) => route.points.map(({ x }) => x));
  const left = bends.reduce((least, x) => Math.min(least, x - MARGIN), 0);
  const width = bends.reduce((most, x) => Math.max(most, x + MARGIN), size.width) - left;
  const { height } = size;
  const parts = [...edges, ...blocks].map(([, element]) => element);
  const picture = svg("svg", { viewBox: `${left} 0 ${width} ${height}`, "font-size": FONT_SIZE }, ...parts);
  return { picture, width, height, blocks, edges };
}
