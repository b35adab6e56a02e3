import type { Graph } from "./protocol";

/** Cuts a graph down to the `limit` blocks that are the fewest edges from `centre`, in either direction. */
export function neighbourhood(graph: Graph, centre: string, limit: number): Graph {
  if (graph.blocks.length <= limit) return graph;
  const neighbours = new Map(graph.blocks.map(({ name }) => [name, new Array<string>()]));
  for (const { from, to } of graph.edges) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  // A set visits what is added to it on the way, so this is a breadth-first search.
  const kept = new Set([centre]);
  for (const name of kept) {
    for (const next of neighbours.get(name) ?? []) if (kept.size < limit) kept.add(next);
  }
  return {
    function: graph.function,
    blocks: graph.blocks.filter(({ name }) => kept.has(name)),
    edges: graph.edges.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  };
}
