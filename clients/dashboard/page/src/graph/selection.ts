// Which edges the graph draws. More than a thousand are no longer a picture; the table and the
// search reach the rest.
import type { Edge } from "../data/edges";

const OVERVIEW_EDGES = 50;
const OVERVIEW_TARGETS = 6;

/** The best edges, but so few of each regulator's that one large regulon cannot fill the view. */
function overview(edges: Edge[]): Edge[] {
  const targets = new Map<string, number>();
  const chosen: Edge[] = [];
  for (const edge of edges) {
    const count = (targets.get(edge.regulator) ?? 0) + 1;
    targets.set(edge.regulator, count);
    if (count <= OVERVIEW_TARGETS && chosen.push(edge) === OVERVIEW_EDGES) break;
  }
  return chosen;
}

export const SELECTIONS = [
  { title: `Overview: up to ${OVERVIEW_TARGETS} targets a regulator`, select: overview },
  ...[50, 100, 250, 500, 1000].map((size) => ({
    title: `The best ${size.toLocaleString("en")} edges`,
    select: (edges: Edge[]) => edges.slice(0, size),
  })),
];
