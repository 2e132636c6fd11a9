import type { EdgeList } from "../silenced_pb";

export interface Edge {
  key: string;
  regulator: string;
  target: string;
  score: number;
  weight: number;
}

/** Gene names hold no tabs. */
export const edgeKey = (regulator: string, target: string): string => `${regulator}\t${target}`;

export function edgesOf(list: EdgeList | undefined): Edge[] {
  if (!list) return [];
  return list.regulators.map((gene, row) => {
    const regulator = list.genes[gene] ?? "";
    const target = list.genes[list.targets[row] ?? -1] ?? "";
    const [score, weight] = [list.scores[row] ?? NaN, list.weights[row] ?? NaN];
    return { key: edgeKey(regulator, target), regulator, target, score, weight };
  });
}

export const bestFirst = (a: Edge, b: Edge): number =>
  b.score - a.score || (a.key < b.key ? -1 : 1);
