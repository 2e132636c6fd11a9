import { ask } from "./api";
import { type Edge, edgesOf } from "./edges";

const ASKED = 2000;
const REGULATORS = 8;
const TARGETS = 24;

export interface Neighbourhood {
  regulators: Edge[];
  targets: Edge[];
  /** Both, best first. */
  edges: Edge[];
}

/** A gene's best edges, also those outside the top K. */
export async function fetchNeighbourhood(project: string, gene: string): Promise<Neighbourhood> {
  const page = await ask(project, { case: "edges", value: { gene, top: BigInt(ASKED) } }, "edges");
  const all = edgesOf(page.edges);
  const regulators = all.filter((edge) => edge.target === gene).slice(0, REGULATORS);
  const targets = all.filter((edge) => edge.regulator === gene).slice(0, TARGETS);
  const edges = all.filter((edge) => regulators.includes(edge) || targets.includes(edge));
  return { regulators, targets, edges };
}
